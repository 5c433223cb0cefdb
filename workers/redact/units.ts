// The stretches of a source that are scanned one by one, and remember what was found in them.

import { kept } from '../../src/model/maps.ts';
import type { ByteRange, Source } from '../read/source.ts';
import type { HitList } from './cut/holes.ts';
import type { Role } from './judge/names.ts';
import type { PointedValue } from './redaction.ts';
import type { Outline, PointedRange, Scope } from './scanner.ts';
import { countBelow } from './text.ts';

/** A stretch of a source, with what each pass found in it. */
export interface Unit extends ByteRange {
  source: Source;
  scope: Scope;
  outline?: Outline;
  /** What the chunk before it ends by asking for. */
  asked: Role;
  found?: Uint32Array;
  echoed?: Uint32Array;
  /** The id of the needles that `echoed` answers. */
  echoedFor?: number;
  pointed?: Uint32Array;
  /** The ranges that `pointed` answers, as JSON. */
  pointedFor?: string;
}

const STREAM_WINDOW = 8 << 20;
/** Room for the deltas of the longest secret, so that one window holds them all. */
const STREAM_OVERLAP = 512 << 10;

const keyOf = ({ start, end }: ByteRange) => `${start} ${end}`;

/** Gives a source's unit for each range: the one that it had there last time, with its results, or a new one. */
export function createUnits(scope: Scope): (source: Source, ranges: ByteRange[]) => Unit[] {
  const latest = new WeakMap<Source, Map<string, Unit>>();
  return (source, ranges) => {
    const known = latest.get(source);
    const units = ranges.map((range): Unit => known?.get(keyOf(range)) ?? { ...range, source, scope, asked: 'none' });
    latest.set(source, new Map(units.map((unit) => [keyOf(unit), unit])));
    return units;
  };
}

/** Overlapping stretches that cover the chunks with streamed deltas. */
export function streamWindows(chunks: Unit[]): ByteRange[] {
  const streamed = chunks.filter((chunk) => chunk.outline?.hasDeltas);
  const windows: ByteRange[] = [];
  for (let first = 0, last = -1; last < streamed.length - 1; ) {
    last++;
    while (last + 1 < streamed.length && streamed[last + 1].end - streamed[first].start <= STREAM_WINDOW) last++;
    windows.push({ start: streamed[first].start, end: streamed[last].end });
    const gap = (streamed[last + 1]?.start ?? 0) - streamed[last].end;
    const earliest = first + 1;
    first = gap > STREAM_WINDOW ? last + 1 : last;
    while (first > earliest && first <= last && streamed[last].end - streamed[first].start < STREAM_OVERLAP) first--;
  }
  return windows;
}

/** Chunks are searched side by side, so one that follows a question must be searched again. True if there is one. */
export function passQuestionsOn(chunksOfSources: Unit[][]): boolean {
  let passed = false;
  for (const chunks of chunksOfSources) {
    for (const [index, chunk] of chunks.entries()) {
      const asked = chunks[index - 1]?.outline?.asked ?? 'none';
      if (asked !== chunk.asked) Object.assign(chunk, { asked, found: undefined });
      passed ||= !chunk.found;
    }
  }
  return passed;
}

/** For each chunk, the parts of records in it that hold pointed values, counted from its start. */
export function pointedRanges(pointed: PointedValue[], chunksOf: Map<Source, Unit[]>): (chunk: Unit) => PointedRange[] {
  const wanted = new Map<Unit, Map<string, PointedRange>>();
  for (const { source, ranges, value } of pointed) {
    const chunks = chunksOf.get(source) ?? [];
    for (const range of ranges) {
      for (let index = countBelow(source.cuts, range.start + 1) - 1; chunks[index]?.start < range.end; index++) {
        const chunk = chunks[index];
        const start = Math.max(range.start, chunk.start) - chunk.start;
        const end = Math.min(range.end, chunk.end) - chunk.start;
        const part = { start, end, values: [value] };
        const inChunk = kept(wanted, chunk, () => new Map());
        if (!inChunk.get(keyOf(part))?.values.push(value)) inChunk.set(keyOf(part), part);
      }
    }
  }
  return (chunk) => [...(wanted.get(chunk)?.values() ?? [])];
}

export function hitListsOf({ start, found, echoed, pointed }: Unit): HitList[] {
  return [found, echoed, pointed].flatMap((hits) => (hits ? [{ base: start, hits }] : []));
}
