import { expect, test, vi } from 'vitest';
import { chooseReader } from '../../workers/read/blocks.ts';
import { openPath, outline } from './support/open.ts';

test('a worker that may read no Blob, as in WebKit from file://, opens and copies a trace through the page', async () => {
  const path = 'fixtures/samples/support-bot.jsonl';
  const usual = await openPath(path);
  const usualCopy = await (await usual.engine.core.redactedCopy()).blob.arrayBuffer();

  const { arrayBuffer } = Blob.prototype;
  const read = (blob: Blob) => arrayBuffer.call(blob);
  vi.spyOn(Blob.prototype, 'arrayBuffer').mockRejectedValue(new Error('Not allowed'));
  vi.spyOn(Blob.prototype, 'stream').mockImplementation(() => expect.unreachable());
  await chooseReader(read);

  const opened = await openPath(path);
  expect(outline(opened)).toEqual(outline(usual));
  const copy = await read((await opened.engine.core.redactedCopy()).blob);
  expect(Buffer.from(copy).equals(Buffer.from(usualCopy))).toBe(true);
  expect((await opened.engine.core.timelineJson()).blob.size).toBeGreaterThan(0);
});
