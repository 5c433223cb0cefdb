import { bytesOf } from '../read/blocks.ts';
import type { Source } from '../read/source.ts';
import type { Tick } from '../session/context.ts';
import { countBelow, FILL } from './hit.ts';
import { type Entry, fillText, type Ledger } from './ledger.ts';
import { HIT_WIDTH } from './scanner.ts';

/** Hits whose offsets count from `base`. */
export interface HitList {
  base: number;
  hits: Uint32Array;
}

/** Places in ascending order. Offsets stay below 2^32, as the limit on a file's size ensures. */
class Places {
  length = 0;
  starts = new Uint32Array(16);
  ends = new Uint32Array(16);
  entries = new Uint32Array(16);
  fills = new Uint32Array(16);

  add(start: number, end: number, entry: number, fill: number): void {
    if (this.length === this.starts.length) {
      for (const column of ['starts', 'ends', 'entries', 'fills'] as const) {
        const larger = new Uint32Array(this.length * 2);
        larger.set(this[column]);
        this[column] = larger;
      }
    }
    this.starts[this.length] = start;
    this.ends[this.length] = end;
    this.entries[this.length] = entry;
    this.fills[this.length++] = fill;
  }
}

/** What is cut out of one text, and what the user chose to leave in it. */
export class Holes {
  readonly hidden = new Places();
  readonly shown = new Places();
  private reached = 0;

  constructor(private readonly ledger: Ledger) {}

  /** Settles the hits that begin from `from` up to `to`. Of hits that overlap, the outer one wins. Call in order. */
  settle(lists: HitList[], from: number, to: number): void {
    const { ledger } = this;
    const all = new Places();
    for (const { base, hits } of lists) {
      for (let at = 0; at < hits.length; at += HIT_WIDTH) {
        const start = base + hits[at];
        if (start >= from && start < to) all.add(start, base + hits[at + 1], hits[at + 2], hits[at + 3]);
      }
    }
    const { starts, ends, entries, fills } = all;
    const rank = (hit: number) => ledger.entries[entries[hit]].found?.rank ?? 0;
    const size = (hit: number) => ledger.entries[entries[hit]].value.length;
    const isPiece = (hit: number) => Number(fills[hit] === FILL.nothing);
    const order = Array.from({ length: all.length }, (_, hit) => hit).sort(
      (a, b) =>
        starts[a] - starts[b] ||
        ends[b] - ends[a] ||
        isPiece(b) - isPiece(a) ||
        rank(b) - rank(a) ||
        size(b) - size(a) ||
        fills[b] - fills[a],
    );
    let shownTo = 0;
    let shownStart = -1;
    for (const hit of order) {
      const entry = ledger.entries[entries[hit]];
      const rule = ends[hit] > this.reached && ledger.ruleOf(entry);
      // A place that the user kept is not taken again by another reading of the very same bytes.
      if (
        !rule ||
        (starts[hit] === shownStart &&
          ends[hit] === shownTo &&
          (rule.category === 'doubtful' || entries[hit] === this.shown.entries[this.shown.length - 1]))
      )
        continue;
      if (ledger.hides(rule, entry.marker)) {
        ledger.mark(entry, rule);
        this.hidden.add(Math.max(starts[hit], this.reached), ends[hit], entry.index, fills[hit]);
        this.reached = ends[hit];
      } else if (ends[hit] > shownTo) {
        ledger.mark(entry, rule);
        this.shown.add(starts[hit], ends[hit], entry.index, fills[hit]);
        shownStart = starts[hit];
        shownTo = ends[hit];
      }
    }
  }

  /** Each place that counts as one, hidden or not. */
  eachPlace(visit: (entry: number, offset: number) => void): void {
    for (const { length, entries, starts, fills } of [this.hidden, this.shown]) {
      for (let at = 0; at < length; at++) if (fills[at] !== FILL.nothing) visit(entries[at], starts[at]);
    }
  }

  fillOf(hole: number): string {
    const entry: Entry = this.ledger.entries[this.hidden.entries[hole]];
    const rule = entry.found ?? entry.asked ?? { kind: '', category: 'custom', reason: '', rank: 0 };
    return fillText(rule, entry.marker, this.hidden.fills[hole]);
  }

  /** The first hole that touches the range, and the one after the last. */
  within(start: number, end: number): [number, number] {
    const { starts, ends, length } = this.hidden;
    return [countBelow(ends.subarray(0, length), start + 1), countBelow(starts.subarray(0, length), end)];
  }

  /** Writes to `room` when that is large enough. */
  splice(start: number, bytes: Uint8Array, room?: Uint8Array): Uint8Array {
    const [first, last] = this.within(start, start + bytes.length);
    if (first >= last) return bytes;
    const { starts, ends } = this.hidden;
    // A hole that began before these bytes has its marker there.
    const fills = Array.from({ length: last - first }, (_, index) =>
      starts[first + index] < start ? '' : this.fillOf(first + index),
    );
    const longest = fills.reduce((sum, fill) => sum + fill.length, bytes.length);
    const out = room && room.length >= longest ? room : new Uint8Array(longest);
    let read = 0;
    let written = 0;
    const copyTo = (offset: number) => {
      if (offset <= read) return;
      out.set(bytes.subarray(read, offset), written);
      written += offset - read;
    };
    fills.forEach((fill, index) => {
      copyTo(starts[first + index] - start);
      for (let at = 0; at < fill.length; at++) out[written++] = fill.charCodeAt(at);
      read = ends[first + index] - start;
    });
    copyTo(bytes.length);
    return out.subarray(0, written);
  }
}

const COPY_BLOCK = 2 << 20;
/** Below this many new bytes a Blob is safe in every browser. */
const SAFE_BYTES = 300 << 20;
/** A part costs about as much as copying this many bytes. */
const PART_COST = 16 << 10;

/** Sparse holes cost no bytes: the copy refers to the source between them. Dense stretches are written out. */
export async function composeCopy(source: Source, size: number, holes: Holes, tick: Tick): Promise<Blob> {
  const { blob } = source;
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
    if (source.snapshot || (last - first) * partCost > end - start) {
      const spliced = holes.splice(start, await source.readInto(input.subarray(0, end - start), start), output);
      const block = new Blob([spliced as Uint8Array<ArrayBuffer>]);
      // Waiting for each block lets the browser move earlier ones to disk instead of refusing the next.
      if (!source.snapshot) await block.slice(-1).arrayBuffer();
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
    await copy.slice(-1).arrayBuffer();
  } catch {
    // The copy refers to the file, so a file that has changed fails here too, and is told apart by reading it.
    if (!source.snapshot) await bytesOf(blob.slice(-1));
    throw new Error(
      'The browser could not hold the redacted copy. Free some disk space or close other tabs, then try again.',
    );
  }
  return copy;
}
