import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { type TraceSpec, tracePieces, traceText } from './trace.ts';

export const CACHE_DIRECTORY = join(tmpdir(), 'tracefall-bench');

export type FileSpec = TraceSpec & { gzip?: boolean };

function* megabytes(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < 1 << 20) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** The path of this trace in the cache, written first if need be. */
export async function traceFile(spec: FileSpec): Promise<string> {
  // A miniature of the trace names the file, so a change to its generator makes a new one.
  const version = createHash('sha1')
    .update(traceText({ ...spec, steps: 200, runs: 1 }))
    .digest('hex');
  const name = [spec.format, spec.shape ?? 'plain', spec.steps, spec.runs, version.slice(0, 6)].filter(Boolean);
  const extension = (spec.container === 'document' ? '.json' : '.jsonl') + (spec.gzip ? '.gz' : '');
  const path = join(CACHE_DIRECTORY, name.join('-') + extension);
  if (existsSync(path)) return path;

  mkdirSync(CACHE_DIRECTORY, { recursive: true });
  const unfinished = `${path}.${process.pid}.part`;
  const chunks = megabytes(tracePieces(spec));
  if (spec.gzip) await pipeline(chunks, createGzip(), createWriteStream(unfinished));
  else await pipeline(chunks, createWriteStream(unfinished));
  renameSync(unfinished, path);
  return path;
}
