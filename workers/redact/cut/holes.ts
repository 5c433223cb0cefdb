import type { Finding } from '../../../src/model/redaction.ts';
import { FILL } from '../hit.ts';
import { HIT_WIDTH } from '../scanner.ts';
import { countBelow } from '../text.ts';
import { fillText, type Ledger } from './ledger.ts';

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
  /** How much of the text has been settled. */
  size = 0;
  private reached = 0;

  constructor(private readonly ledger: Ledger) {}

  /** Settles the hits that begin from `from` up to `to`. Of hits that overlap, the outer one wins. Call in order. */
  settle(lists: HitList[], from: number, to: number): void {
    const { ledger } = this;
    this.size = to;
    const all = new Places();
    for (const { base, hits } of lists) {
      for (let at = 0; at < hits.length; at += HIT_WIDTH) {
        const start = base + hits[at];
        if (start >= from && start < to) all.add(start, base + hits[at + 1], hits[at + 2], hits[at + 3]);
      }
    }
    const { starts, ends, entries, fills } = all;
    const rank = (hit: number) => ledger.entries[entries[hit]].found?.rank ?? 0;
    const length = (hit: number) => ledger.entries[entries[hit]].value.length;
    const isPiece = (hit: number) => Number(fills[hit] === FILL.nothing);
    const order = Array.from({ length: all.length }, (_, hit) => hit).sort(
      (a, b) =>
        starts[a] - starts[b] ||
        ends[b] - ends[a] ||
        isPiece(b) - isPiece(a) ||
        rank(b) - rank(a) ||
        length(b) - length(a) ||
        fills[b] - fills[a],
    );
    let shownTo = 0;
    let shownStart = -1;
    for (const hit of order) {
      const entry = ledger.entries[entries[hit]];
      const rule = ends[hit] > this.reached && ledger.ruleOf(entry);
      if (!rule) continue;
      // A place that the user kept is not taken again by another reading of the very same bytes.
      const isKeptPlace = starts[hit] === shownStart && ends[hit] === shownTo;
      if (isKeptPlace && (rule.category === 'doubtful' || entries[hit] === this.shown.entries[this.shown.length - 1]))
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
    const { found, marker } = this.ledger.entries[this.hidden.entries[hole]];
    return fillText(found, marker, this.hidden.fills[hole]);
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
    // The bytes go in at the far end and move forward piece by piece, which needs no view for each piece.
    const shift = longest - bytes.length;
    out.set(bytes, shift);
    let read = 0;
    let written = 0;
    const copyTo = (offset: number) => {
      if (offset <= read) return;
      out.copyWithin(written, shift + read, shift + offset);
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

/** The values that have a place in these texts, in order of the first. */
export function listFindings(ledger: Ledger, texts: Iterable<Holes>): Finding[] {
  const { entries } = ledger;
  const counts = new Uint32Array(entries.length);
  const firsts = new Float64Array(entries.length);
  const placed: number[] = [];
  let base = 0;
  for (const holes of texts) {
    holes.eachPlace((entry, offset) => {
      if (counts[entry]++ > 0) return;
      firsts[entry] = base + offset;
      placed.push(entry);
    });
    base += holes.size;
  }
  return placed
    .sort((a, b) => firsts[a] - firsts[b])
    .flatMap((index) => ledger.describe(entries[index], counts[index]));
}
