import { describe, expect, it } from 'vitest';
import { FILE_CHANGED } from '../../src/model/engine.ts';
import { Source } from '../../workers/read/source.ts';

const original = Uint8Array.from({ length: 5_000_003 }, (_, at) => (at * 7) % 251);
const noProgress = () => undefined;

/** A source whose file is edited after it was read, in a browser that does not notice. */
async function editedAt(offset: number, snapshot: boolean): Promise<Source> {
  const source = new Source('trace.json', new Blob([original]), snapshot);
  for await (const block of source.stream()) expect(block.length).toBeGreaterThan(0);
  await source.verify(noProgress);
  source.blob = new Blob([original.with(offset, 255)]);
  return source;
}

describe('a source', () => {
  it('reads any range, across pages and blocks', async () => {
    const source = new Source('trace.json', new Blob([original]));
    for (const [start, end] of [
      [65_530, 65_550],
      [2_097_100, 2_097_200],
      [4_999_990, 5_000_003],
    ]) {
      expect(await source.read(start, end)).toEqual(original.slice(start, end));
    }
  });

  it.each([0, 3_000_001, 5_000_002])('notices that byte %i changed on disk', async (offset) => {
    const source = await editedAt(offset, false);
    await expect(source.verify(noProgress)).rejects.toThrow(FILE_CHANGED);
    await expect(source.read(offset, offset + 1)).rejects.toThrow(FILE_CHANGED);
  });

  it('grows while a read is under way', async () => {
    const source = new Source('trace.json', new Blob([original]));
    const earlier = source.read(original.length - 1, original.length);
    source.append(Uint8Array.of(1, 2));
    await earlier;
    expect([...(await source.read(original.length, source.size))]).toEqual([1, 2]);
  });

  it('keeps giving the bytes of its snapshot', async () => {
    expect(await (await editedAt(9, true)).read(9, 10)).toEqual(original.slice(9, 10));
  });
});

describe('a snapshot', () => {
  it('reads across blocks in any order, and what is appended', async () => {
    const source = new Source('trace.json', new Blob([original]), true);
    const ranges = [4_999_990, 2_097_100, 0].map((start) => [start, start + 100]);
    const parts = await Promise.all(ranges.map(([start, end]) => source.read(start, end)));
    expect(parts).toEqual(ranges.map(([start, end]) => original.slice(start, end)));
    source.append(Uint8Array.of(1, 2));
    expect([...(await source.read(original.length - 1, source.size))]).toEqual([original.at(-1), 1, 2]);
  });

  it('refuses a file that ends sooner than it did when it was chosen', async () => {
    const shrunk = Object.defineProperty(new Blob([original]), 'size', { value: original.length + 1 });
    await expect(new Source('trace.json', shrunk, true).read(0, shrunk.size)).rejects.toThrow(FILE_CHANGED);
  });
});
