import { MARKER } from '../../src/model/redaction.ts';
import type { ByteRange } from '../read/source.ts';
import { createEchoReader, createPointedReader, type Needles } from './echo.ts';
import { FINDER } from './find.ts';
import { eachMatch, type Hit, hasMarker, moveHits, type Rule } from './hit.ts';
import { byteOffsets } from './layers.ts';
import { beginPass, NO_FIELD, type Pass, type Reader, SEEN_SLOTS, Walk } from './walk.ts';

/** Numbers in `Scan.hits` for each hit: start and end in bytes, the index of its value, and its fill. */
export const HIT_WIDTH = 4;

export interface Scan {
  hits: Uint32Array;
  /** The distinct values, joined: one string crosses between workers far faster than many. */
  values: string;
  valueEnds: Uint32Array;
  rules: Rule[];
  /** Markers that the input already has. */
  markers: string[];
  hasDeltas: boolean;
  /** Where the text has to be decoded or joined before it is searched. Only `echo` can use these offsets. */
  encoded: number[];
}

/** `records` reads each string by itself; `streams` reads only the texts that streamed deltas spell together. */
export type Scope = 'records' | 'streams';

export interface PointedRange extends ByteRange {
  values: string[];
}

/** The work on one stretch of a source, which begins and ends between records. */
export interface Scanner {
  find(bytes: Uint8Array, scope: Scope): Promise<Scan>;
  /** Keeps needles under `id` until `forget`. */
  learn(id: number, needles: Needles): Promise<void>;
  echo(bytes: Uint8Array, scope: Scope, id: number, encoded: number[]): Promise<Scan>;
  forget(id: number): Promise<void>;
  point(bytes: Uint8Array, ranges: PointedRange[]): Promise<Scan>;
}

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** What each reader saw in its last chunk. */
const lastSeen = new WeakMap<Reader, Pass['seen']>();

function readBytes(bytes: Uint8Array, reader: Reader, scope: Scope, encoded: number[] = []) {
  const text = UTF8.decode(bytes);
  const hits: Hit[] = [];
  const pass = beginPass(
    reader,
    lastSeen.get(reader) ?? new Array(reader.shortest > 1 ? SEEN_SLOTS : 0).fill(undefined),
  );
  const suspects = scope === 'records' ? reader.suspects?.(text).concat(encoded, text.length) : undefined;
  const walk = new Walk(text, pass, 0, hits, scope === 'streams', suspects && Uint32Array.from(suspects).sort());
  if (suspects?.length !== 1) walk.read(NO_FIELD, true);
  if (scope === 'streams') walk.readStreams();
  if (text.length !== bytes.length)
    moveHits(
      hits.toSorted((a, b) => a.start - b.start),
      byteOffsets(text),
    );
  lastSeen.set(reader, pass.seen);
  return { text, hits, hasDeltas: walk.streams.found, encoded: pass.encoded };
}

function pack(hits: Hit[], markers: string[] = [], hasDeltas = false, encoded: number[] = []): Scan {
  const indexes = new Map<string, number>();
  const rules: Rule[] = [];
  const packed = new Uint32Array(hits.length * HIT_WIDTH);
  hits.forEach(({ start, end, value, rule, fill }, position) => {
    const index = indexes.get(value) ?? indexes.size;
    if (index === indexes.size) indexes.set(value, index);
    if (index === rules.length || rule.rank > rules[index].rank) rules[index] = rule;
    const at = position * HIT_WIDTH;
    packed[at] = start;
    packed[at + 1] = end;
    packed[at + 2] = index;
    packed[at + 3] = fill;
  });
  const values = [...indexes.keys()];
  let length = 0;
  const valueEnds = Uint32Array.from(values, (value) => (length += value.length));
  // The extra part makes even a lone value a copy, which lets go of the chunk that it was cut from.
  return { hits: packed, values: [...values, ' '].join(''), valueEnds, rules, markers, hasDeltas, encoded };
}

export function createScanner(): Scanner {
  const readers = new Map<number, Reader>();
  return {
    async find(bytes, scope) {
      const { text, hits, hasDeltas, encoded } = readBytes(bytes, FINDER, scope);
      const markers = new Set<string>();
      if (hasMarker(text)) eachMatch(new RegExp(MARKER), text, (match) => markers.add(match[1]));
      return pack(hits, structuredClone([...markers]), hasDeltas, encoded);
    },
    async learn(id, needles) {
      readers.set(id, createEchoReader(needles));
    },
    async echo(bytes, scope, id, encoded) {
      const reader = readers.get(id);
      if (!reader) throw new Error('The scanner was not told what to look for.');
      return pack(readBytes(bytes, reader, scope, encoded).hits);
    },
    async forget(id) {
      readers.delete(id);
    },
    async point(bytes, ranges) {
      return pack(
        ranges.flatMap(({ start, end, values }) =>
          readBytes(bytes.subarray(start, end), createPointedReader(values), 'records').hits.map((hit) => ({
            ...hit,
            start: start + hit.start,
            end: start + hit.end,
          })),
        ),
      );
    },
  };
}
