import type { Tick } from '../session/context.ts';
import { BLOCK_BYTES } from './blocks.ts';
import { Disk } from './disk.ts';
import { Snapshot } from './snapshot.ts';

export interface ByteRange {
  start: number;
  end: number;
}

/** Where a source's bytes are kept. */
export interface Store {
  /** One byte or more, beginning at `start`. They may stop short of `end`, or go past it. */
  from(start: number, end: number): Promise<Uint8Array>;
  append(bytes: Uint8Array): void;
}

/** Bytes that never change once they are here, though a followed file gains more. Everything reads through one. */
export class Source {
  /**
   * Ascending offsets between records, about a megabyte apart, from 0 to the size. The stretch between two of
   * them can be decoded and scanned on its own. The reader sets them; earlier ones stay when the source grows.
   */
  cuts: number[] = [0];
  /** Kept here, since asking the blob is a call into the browser. */
  size: number;
  private readonly store: Store;

  constructor(
    /** The path as given, unredacted. */
    readonly name: string,
    /** Only a source that is no snapshot can count on it. */
    public blob: Blob,
    readonly snapshot = false,
  ) {
    this.size = blob.size;
    this.store = snapshot ? new Snapshot(blob) : new Disk(this);
  }

  get chunks(): ByteRange[] {
    return this.cuts.slice(1).map((end, index) => ({ start: this.cuts[index], end }));
  }

  /** Everything before must have been read. */
  append(bytes: Uint8Array<ArrayBuffer>): void {
    this.store.append(bytes);
    this.size += bytes.length;
    if (!this.snapshot) this.blob = new Blob([this.blob, bytes]);
  }

  async *stream(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < this.size; ) {
      const block = (await this.store.from(at, this.size)).subarray(0, BLOCK_BYTES);
      at += block.length;
      yield block;
    }
  }

  /** Do not write to the result. */
  async read(start: number, end: number): Promise<Uint8Array> {
    const length = Math.min(end, this.size) - start;
    if (length <= 0) return new Uint8Array(0);
    const bytes = await this.store.from(start, end);
    return bytes.length >= length ? bytes.subarray(0, length) : this.readInto(new Uint8Array(length), start);
  }

  /** Fills `target` with the bytes from `start` on. */
  async readInto(target: Uint8Array, start: number): Promise<Uint8Array> {
    for (let filled = 0; filled < target.length; ) {
      const bytes = await this.store.from(start + filled, start + target.length);
      target.set(bytes.subarray(0, target.length - filled), filled);
      filled += bytes.length;
    }
    return target;
  }

  /** Rejects unless the file on disk still holds the bytes that were first read. */
  async verify(tick: Tick): Promise<void> {
    if (!(this.store instanceof Disk)) return;
    this.store.forget();
    let done = 0;
    for await (const block of this.stream()) {
      done += block.length;
      await tick(done / this.size);
    }
  }
}
