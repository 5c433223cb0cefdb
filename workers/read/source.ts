import { FILE_CHANGED } from '../../src/model/engine.ts';
import type { Tick } from '../session/context.ts';
import { Refusal } from './refusal.ts';

const BLOCK_BYTES = 1 << 21;
const CACHED_BLOCKS = 12;
const BLOCKS_AHEAD = 3;
/** The unit that is checksummed, and so the least that is read from disk. */
const PAGE_BYTES = 1 << 16;

export interface ByteRange {
  start: number;
  end: number;
}

export async function bytesOf(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch {
    throw new Refusal(FILE_CHANGED);
  }
}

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

/** Bytes that never change once they are here, though a followed file gains more. Everything reads through one. */
export class Source {
  /**
   * Ascending offsets between records, about a megabyte apart, from 0 to the size. The stretch between two of
   * them can be decoded and scanned on its own. The reader sets them; earlier ones stay when the source grows.
   */
  cuts: number[] = [0];
  private readonly blocks = new Map<number, Promise<Uint8Array<ArrayBuffer>>>();
  private readonly checksums = new Map<number, number>();
  private lastMiss = -1;
  private detached = false;

  constructor(
    /** The path as given, unredacted. */
    readonly name: string,
    public blob: Blob,
    /** Keep every block that is read, so that the file on disk is not needed again. */
    readonly snapshot = false,
  ) {}

  get size(): number {
    return this.blob.size;
  }

  get chunks(): ByteRange[] {
    return this.cuts.slice(1).map((end, index) => ({ start: this.cuts[index], end }));
  }

  async append(segment: Blob): Promise<void> {
    if (this.snapshot && !this.detached) {
      // The file has grown, so its own blob can no longer be read.
      const parts: Blob[] = [];
      for await (const block of this.stream()) parts.push(new Blob([block as Uint8Array<ArrayBuffer>]));
      this.blob = new Blob(parts);
      this.detached = true;
    }
    this.blocks.delete(Math.floor(this.size / BLOCK_BYTES));
    this.checksums.delete(Math.floor(this.size / PAGE_BYTES));
    this.blob = new Blob([this.blob, segment]);
  }

  /** Everything from `start`, in order, with the next reads already under way. */
  async *stream(start = 0): AsyncGenerator<Uint8Array> {
    for (let block = Math.floor(start / BLOCK_BYTES); block * BLOCK_BYTES < this.size; block++) {
      const bytes = this.block(block);
      this.readAhead(block);
      yield (await bytes).subarray(Math.max(0, start - block * BLOCK_BYTES));
    }
  }

  /** Neighbouring small reads share one read of the blob. Do not write to the result. */
  async read(start: number, end: number): Promise<Uint8Array> {
    const first = Math.floor(start / BLOCK_BYTES);
    const base = first * BLOCK_BYTES;
    if (!this.snapshot && !this.blocks.has(first)) {
      // A lone read is not worth a block; a second one nearby suggests a pass over the file.
      const near = this.lastMiss >= 0 && Math.abs(first - this.lastMiss) <= BLOCKS_AHEAD + 1;
      this.lastMiss = first;
      if (!near) {
        const skipped = start % PAGE_BYTES;
        const pages = await this.readPages(start - skipped, Math.ceil(end / PAGE_BYTES) * PAGE_BYTES);
        return pages.subarray(skipped, skipped + end - start);
      }
      this.readAhead(first);
    }
    if (end <= base + BLOCK_BYTES) return (await this.block(first)).subarray(start - base, end - base);
    return this.readInto(new Uint8Array(Math.min(end, this.size) - start), start);
  }

  /** Fills `target` with the bytes from `start` on. */
  async readInto(target: Uint8Array, start: number): Promise<Uint8Array> {
    for (let filled = 0; filled < target.length; ) {
      const block = Math.floor((start + filled) / BLOCK_BYTES);
      const bytes = this.block(block);
      this.readAhead(block);
      const part = (await bytes).subarray((start + filled) % BLOCK_BYTES).subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
    }
    return target;
  }

  /** Rejects unless the file on disk still holds the bytes that were first read. */
  async verify(tick: Tick): Promise<void> {
    if (this.snapshot) return;
    this.blocks.clear();
    let done = 0;
    for await (const block of this.stream()) {
      done += block.length;
      await tick(done / this.size);
    }
  }

  /** Chromium refuses to read a file that has changed. Firefox reads the new bytes, so they are checked here. */
  private async readPages(start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
    const part = this.blob.slice(start, end);
    const bytes = await bytesOf(part);
    if (bytes.length !== part.size) throw new Refusal(FILE_CHANGED);
    for (let at = 0; at < bytes.length && !this.snapshot; at += PAGE_BYTES) {
      const page = (start + at) / PAGE_BYTES;
      const sum = checksum(bytes.subarray(at, at + PAGE_BYTES));
      if ((this.checksums.get(page) ?? sum) !== sum) throw new Refusal(FILE_CHANGED);
      this.checksums.set(page, sum);
    }
    return bytes;
  }

  private readAhead(block: number): void {
    for (let next = block + 1; next <= block + BLOCKS_AHEAD && next * BLOCK_BYTES < this.size; next++) this.block(next);
  }

  private block(block: number): Promise<Uint8Array<ArrayBuffer>> {
    let bytes = this.blocks.get(block);
    if (bytes) return bytes;
    bytes = this.readPages(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES);
    // A read ahead may never be awaited.
    bytes.catch(() => this.blocks.delete(block));
    this.blocks.set(block, bytes);
    if (!this.snapshot && this.blocks.size > CACHED_BLOCKS)
      this.blocks.delete(this.blocks.keys().next().value as number);
    return bytes;
  }
}
