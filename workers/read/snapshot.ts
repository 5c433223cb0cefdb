import { countFitting } from '../../src/model/sorted.ts';
import { blocksOf, refuseChanged } from './blocks.ts';
import type { Store } from './source.ts';

/** Keeps every block that it reads, so that the file on disk is not needed again. */
export class Snapshot implements Store {
  private readonly blocks: Uint8Array[] = [];
  /** Where each block starts, and then where the last ends. */
  private readonly starts = [0];
  private readonly unread: ReturnType<typeof blocksOf>;

  constructor(blob: Blob) {
    this.unread = blocksOf(blob);
  }

  async from(start: number): Promise<Uint8Array> {
    const { blocks, starts } = this;
    while (start >= starts[blocks.length]) {
      const { value } = await this.unread.next();
      if (value) this.append(value);
      else if (start >= starts[blocks.length]) refuseChanged();
    }
    const block = countFitting(blocks.length, (index) => starts[index] <= start) - 1;
    return blocks[block].subarray(start - starts[block]);
  }

  append(bytes: Uint8Array): void {
    this.starts.push(this.starts[this.blocks.length] + bytes.length);
    this.blocks.push(bytes);
  }
}
