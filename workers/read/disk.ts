import { bytesOf, refuseChanged } from './blocks.ts';
import type { Store } from './source.ts';

/** What a pass over the file reads at once. */
const SPAN_BYTES = 1 << 23;
const SPANS_AHEAD = 2;
const CACHED_SPANS = 5;
/** The unit that is checksummed, and so the least that is read. */
const PAGE_BYTES = 1 << 16;

/** Fletcher's two sums, over words, since this runs over every byte of the largest files. */
function checksum(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let plain = 0;
  let weighted = 0;
  for (let at = 0; at < words.length; at++) {
    plain = (plain + words[at]) | 0;
    weighted = (weighted + plain) | 0;
  }
  for (const byte of bytes.subarray(words.length * 4)) weighted = (weighted * 31 + byte) | 0;
  return plain ^ Math.imul(weighted, 31);
}

/** For a file too large to keep: reads it again whenever asked, and refuses bytes that are no longer the same. */
export class Disk implements Store {
  private readonly spans = new Map<number, Promise<Uint8Array>>();
  private readonly checksums = new Map<number, number>();
  private lastMiss = -1;

  constructor(private readonly file: { blob: Blob }) {}

  async from(start: number, end: number): Promise<Uint8Array> {
    const span = Math.floor(start / SPAN_BYTES);
    if (!this.spans.has(span)) {
      // A lone read is not worth a span; a second one nearby suggests a pass over the file.
      const isLone = Math.abs(span - this.lastMiss) > 1 && end - start < SPAN_BYTES;
      this.lastMiss = span;
      const skipped = start % PAGE_BYTES;
      if (isLone)
        return (await this.readPages(start - skipped, Math.ceil(end / PAGE_BYTES) * PAGE_BYTES)).subarray(skipped);
    }
    const bytes = this.span(span);
    for (let next = span + 1; next <= span + SPANS_AHEAD && next * SPAN_BYTES < this.file.blob.size; next++)
      this.span(next);
    return (await bytes).subarray(start % SPAN_BYTES);
  }

  /** Call it before the blob grows. */
  append(): void {
    this.spans.delete(Math.floor(this.file.blob.size / SPAN_BYTES));
  }

  forget(): void {
    this.spans.clear();
  }

  /** Chromium refuses to read a file that has changed. Firefox reads the new bytes, so they are checked here. */
  private async readPages(start: number, end: number): Promise<Uint8Array> {
    const part = this.file.blob.slice(start, end);
    const bytes = await bytesOf(part);
    if (bytes.length !== part.size) refuseChanged();
    for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
      // Known by its end, so that the last page is another one once the file has grown.
      const page = start + Math.min(at + PAGE_BYTES, bytes.length);
      const sum = checksum(bytes.subarray(at, at + PAGE_BYTES));
      if ((this.checksums.get(page) ?? sum) !== sum) refuseChanged();
      this.checksums.set(page, sum);
    }
    return bytes;
  }

  private span(span: number): Promise<Uint8Array> {
    let bytes = this.spans.get(span);
    if (bytes) return bytes;
    bytes = this.readPages(span * SPAN_BYTES, (span + 1) * SPAN_BYTES);
    // A read ahead may never be awaited.
    bytes.catch(() => this.spans.delete(span));
    this.spans.set(span, bytes);
    if (this.spans.size > CACHED_SPANS) this.spans.delete(this.spans.keys().next().value as number);
    return bytes;
  }
}
