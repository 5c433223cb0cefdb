const BLOCK_BYTES = 1 << 19;
const CACHED_BLOCKS = 32;

export interface ByteRange {
  start: number;
  end: number;
}

/** Bytes that never change once they are here, though a followed file gains more. Everything reads through one. */
export class Source {
  /**
   * Ascending offsets between records, about a megabyte apart, from 0 to the size. The stretch between two of
   * them can be decoded and scanned on its own. The reader sets them; earlier ones stay when the source grows.
   */
  cuts: number[] = [0];
  private readonly blocks = new Map<number, Promise<Uint8Array>>();

  constructor(
    /** The path as given, unredacted. */
    readonly name: string,
    public blob: Blob,
  ) {}

  get size(): number {
    return this.blob.size;
  }

  get chunks(): ByteRange[] {
    return this.cuts.slice(1).map((end, index) => ({ start: this.cuts[index], end }));
  }

  append(segment: Blob): void {
    this.blocks.delete(Math.floor(this.size / BLOCK_BYTES));
    this.blob = new Blob([this.blob, segment]);
  }

  /** Neighbouring small reads share one read of the blob. Do not write to the result. */
  async read(start: number, end: number): Promise<Uint8Array> {
    const block = Math.floor(start / BLOCK_BYTES);
    const base = block * BLOCK_BYTES;
    if (end > base + BLOCK_BYTES) return this.readUncached(start, end);
    const bytes = this.blocks.get(block) ?? this.readUncached(base, base + BLOCK_BYTES);
    this.blocks.delete(block);
    this.blocks.set(block, bytes);
    if (this.blocks.size > CACHED_BLOCKS) this.blocks.delete(this.blocks.keys().next().value as number);
    return (await bytes).subarray(start - base, end - base);
  }

  private async readUncached(start: number, end: number): Promise<Uint8Array> {
    return new Uint8Array(await this.blob.slice(start, end).arrayBuffer());
  }
}
