// Reading a Blob, which fails when it is a file that has changed on disk.
import { type BlobReader, FILE_CHANGED } from '../../src/model/engine.ts';
import { Refusal } from './refusal.ts';

/** The most that is handed on at once, so that whoever takes it can pause often enough. */
export const BLOCK_BYTES = 1 << 21;

export function refuseChanged(): never {
  throw new Refusal(FILE_CHANGED);
}

let pageReader: BlobReader | undefined;

/** From file://, WebKit lets a worker read no Blob, not even its own. There the page reads for it. */
export async function chooseReader(page: BlobReader): Promise<void> {
  await new Blob(['?']).arrayBuffer().catch(() => {
    pageReader = page;
  });
}

export const bufferOf: BlobReader = (blob) => (pageReader ? pageReader(blob) : blob.arrayBuffer());

export async function bytesOf(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await bufferOf(blob).catch(refuseChanged));
}

/** All of it, in order. One stream costs the browser half as much as a read for each block. */
export async function* blocksOf(blob: Blob): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  if (pageReader) {
    for (let at = 0; at < blob.size; at += BLOCK_BYTES) yield await bytesOf(blob.slice(at, at + BLOCK_BYTES));
    return;
  }
  const reader = blob.stream().getReader();
  for (let left = blob.size; left > 0; ) {
    const { value = refuseChanged() } = await reader.read().catch(refuseChanged);
    const bytes = value.subarray(0, left);
    left -= bytes.length;
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) yield bytes.subarray(at, at + BLOCK_BYTES);
  }
}
