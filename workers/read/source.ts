import { FILE_CHANGED } from '../../src/model/engine.ts';
import { Refusal } from './refusal.ts';

const BLOCK_BYTES = 1 << 21;
const CACHED_BLOCKS = 12;
const BLOCKS_AHEAD = 3;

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

/** Bytes that never change once they are here, though a followed file gains more. Everything reads through one. */
export class Source {
  /**
   * Ascending offsets between records, about a megabyte apart, from 0 to the size. The stretch between two of
   * them can be decoded and scanned on its own. The reader sets them; earlier ones stay when the source grows.
   */
  cuts: number[] = [0];
  private readonly blocks = new Map<number, Promise<Uint8Array<ArrayBuffer>>>();
  private lastMiss = -1;
  private detached = false;

  constructor(
    /** The path as given, unredacted. */
    readonly name: string,
    public blob: Blob,
    /** Keep every block that is read, so that the file on disk is not needed again. */
    private readonly snapshot = false,
  ) {}

  get size(): number {
    return this.blob.size;
  }

  get chunks(): ByteRange[] {
    return this.cuts.slice(1).map((end, index) => ({ start: this.cuts[index], end }));
  }

  /** Makes `blob` a copy of the snapshot. This is off the open path because the copy takes time. */
  async detach(): Promise<void> {
    if (!this.snapshot || this.detached) return;
    const blocks = Array.from({ length: Math.ceil(this.size / BLOCK_BYTES) }, (_, block) => this.block(block));
    this.blob = new Blob(await Promise.all(blocks));
    this.detached = true;
  }

  append(segment: Blob): void {
    this.blocks.delete(Math.floor(this.size / BLOCK_BYTES));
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
      if (!near) return bytesOf(this.blob.slice(start, end));
      this.readAhead(first);
    }
    if (end <= base + BLOCK_BYTES) return (await this.block(first)).subarray(start - base, end - base);
    const joined = new Uint8Array(Math.min(end, this.size) - start);
    for (let at = start; at < start + joined.length; ) {
      const part = (await this.block(Math.floor(at / BLOCK_BYTES))).subarray(at % BLOCK_BYTES).subarray(0, end - at);
      joined.set(part, at - start);
      at += part.length;
    }
    return joined;
  }

  private readAhead(block: number): void {
    for (let next = block + 1; next <= block + BLOCKS_AHEAD && next * BLOCK_BYTES < this.size; next++) this.block(next);
  }

  private block(block: number): Promise<Uint8Array<ArrayBuffer>> {
    let bytes = this.blocks.get(block);
    if (bytes) return bytes;
    const part = this.blob.slice(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES);
    bytes = bytesOf(part).then((read) =>
      read.length === part.size ? read : Promise.reject(new Refusal(FILE_CHANGED)),
    );
    // A read ahead may never be awaited.
    bytes.catch(() => this.blocks.delete(block));
    this.blocks.set(block, bytes);
    if (!this.snapshot && this.blocks.size > CACHED_BLOCKS)
      this.blocks.delete(this.blocks.keys().next().value as number);
    return bytes;
  }
}
