import { bufferOf, bytesOf } from '../../read/blocks.ts';
import type { Source } from '../../read/source.ts';
import type { Tick } from '../../session/context.ts';
import type { Holes } from './holes.ts';

const COPY_BLOCK = 2 << 20;
/** Below this many new bytes a Blob is safe in every browser. */
const SAFE_BYTES = 300 << 20;
/** A part costs about as much as copying this many bytes. */
const PART_COST = 16 << 10;
/** Firefox would fill a reference with whatever the file holds by the time it is saved, so it gets checked bytes only. */
const READS_CHANGED_FILES = globalThis.navigator?.userAgent.includes('Firefox');

/** Sparse holes cost no bytes: the copy refers to the source between them. Dense stretches are written out. */
export async function composeCopy(source: Source, holes: Holes, tick: Tick): Promise<Blob> {
  const { blob } = source;
  const { size } = holes;
  const { starts, ends } = holes.hidden;
  // A copy too large to write out pays for more parts instead.
  const partCost = size > SAFE_BYTES ? PART_COST / 8 : PART_COST;
  const blocks: Blob[] = [];
  // A Blob copies what it is given, so these serve every block.
  const input = new Uint8Array(Math.min(size, COPY_BLOCK));
  const output = new Uint8Array(input.length * 2);
  for (let start = 0; start < size; start += COPY_BLOCK) {
    const end = Math.min(size, start + COPY_BLOCK);
    const [first, last] = holes.within(start, end);
    // A snapshot must not refer to the file, which may have changed since.
    if (source.snapshot || READS_CHANGED_FILES || (last - first) * partCost > end - start) {
      const spliced = holes.splice(start, await source.readInto(input.subarray(0, end - start), start), output);
      const block = new Blob([spliced as Uint8Array<ArrayBuffer>]);
      // Waiting for each block lets the browser move earlier ones to disk instead of refusing the next.
      if (!source.snapshot) await bufferOf(block.slice(-1));
      blocks.push(block);
    } else {
      const parts: BlobPart[] = [];
      let from = start;
      for (let hole = first; hole < last; hole++) {
        if (starts[hole] >= start) parts.push(blob.slice(from, starts[hole]), holes.fillOf(hole));
        from = Math.min(ends[hole], end);
      }
      blocks.push(new Blob([...parts, blob.slice(from, end)]));
    }
    await tick(end / size);
  }
  const copy = new Blob(blocks);
  try {
    await bufferOf(copy.slice(-1));
  } catch {
    // The copy refers to the file, so a file that has changed fails here too, and is told apart by reading it.
    if (!source.snapshot) await bytesOf(blob.slice(-1));
    throw new Error(
      'The browser could not hold the redacted copy. Free some disk space or close other tabs, then try again.',
    );
  }
  return copy;
}
