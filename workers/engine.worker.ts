// One script plays both parts, so that the page carries the code once: the engine, or one of its scanners.
import { expose, wrap } from 'comlink';
import type { BlobReader, WorkerStart } from '../src/model/engine.ts';
import { chooseReader } from './read/blocks.ts';
import { createScanner, type Scanner } from './redact/scanner.ts';
import { createEngine, createSession } from './session/engine.ts';

self.onmessage = async ({ data }: MessageEvent<WorkerStart>) => {
  if (data.part === 'scanner') return expose(createScanner(), data.calls);
  await chooseReader(wrap<BlobReader>(data.reader));
  const scanners = data.scanners.map((port) => wrap(port) as unknown as Scanner);
  expose(createEngine(createSession(scanners, (event) => self.postMessage(event))), data.calls);
};
