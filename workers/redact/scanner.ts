import { MARKER } from '../../src/model/redaction.ts';
import type { ByteRange } from '../read/source.ts';
import { createEchoReader, createPointedReader, type Needles } from './echo.ts';
import { FINDER } from './find.ts';
import { eachMatch, type Hit, hasMarker, moveHits, type Rule } from './hit.ts';
import { byteOffsets } from './layers.ts';
import { beginPass, NO_FIELD, type Reader, Walk } from './walk.ts';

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
}

/** `records` reads each string by itself; `streams` reads only the texts that streamed deltas spell together. */
export type Scope = 'records' | 'streams';

export interface PointedRange extends ByteRange {
  values: string[];
}

/** The work on one stretch of a source, which begins and ends between records. */
export interface Scanner {
  find(blob: Blob, scope: Scope): Promise<Scan>;
  /** Keeps needles under `id` until `forget`. */
  learn(id: number, needles: Needles): Promise<void>;
  echo(blob: Blob, scope: Scope, id: number): Promise<Scan>;
  forget(id: number): Promise<void>;
  point(blob: Blob, ranges: PointedRange[]): Promise<Scan>;
}

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

function readBytes(bytes: Uint8Array, reader: Reader, scope: Scope): { text: string; hits: Hit[]; hasDeltas: boolean } {
  const text = UTF8.decode(bytes);
  const hits: Hit[] = [];
  const walk = new Walk(text, beginPass(reader), 0, hits, scope === 'streams');
  walk.read(NO_FIELD, true);
  if (scope === 'streams') walk.readStreams();
  if (text.length !== bytes.length) moveHits(hits, byteOffsets(text));
  return { text, hits, hasDeltas: walk.streams.found };
}

function pack(hits: Hit[], markers: string[] = [], hasDeltas = false): Scan {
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
  return { hits: packed, values: [...values, ' '].join(''), valueEnds, rules, markers, hasDeltas };
}

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

export function createScanner(): Scanner {
  const readers = new Map<number, Reader>();
  return {
    async find(blob, scope) {
      const { text, hits, hasDeltas } = readBytes(await bytesOf(blob), FINDER, scope);
      const markers = new Set<string>();
      if (hasMarker(text)) eachMatch(new RegExp(MARKER), text, (match) => markers.add(match[1]));
      return pack(hits, structuredClone([...markers]), hasDeltas);
    },
    async learn(id, needles) {
      readers.set(id, createEchoReader(needles));
    },
    async echo(blob, scope, id) {
      const reader = readers.get(id);
      if (!reader) throw new Error('The scanner was not told what to look for.');
      return pack(readBytes(await bytesOf(blob), reader, scope).hits);
    },
    async forget(id) {
      readers.delete(id);
    },
    async point(blob, ranges) {
      const bytes = await bytesOf(blob);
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
