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

  it('keeps giving the bytes of its snapshot', async () => {
    expect(await (await editedAt(9, true)).read(9, 10)).toEqual(original.slice(9, 10));
  });
});
