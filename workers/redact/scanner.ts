import { transfer } from 'comlink';
import { MARKER } from '../../src/model/redaction.ts';
import type { ByteRange } from '../read/source.ts';
import { createEchoReader, createPointedReader, type Needles } from './echo/echo.ts';
import { FINDER } from './find/find.ts';
import type { Hit, Rule } from './hit.ts';
import type { Role } from './judge/names.ts';
import { countBelow, eachMatch } from './text.ts';
import { beginPass, type Pass, type Reader } from './walk/pass.ts';
import { Stretch } from './walk/stretch.ts';
import { carriedOver } from './walk/strings.ts';
import { Walk } from './walk/walk.ts';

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
  /** Those that were scanned, to hold the next chunk. New memory costs more than the copy into it. */
  bytes: Uint8Array;
}

/** What the first pass learns of a chunk, so that the second need not read all of it. Offsets are in bytes. */
export interface Outline {
  hasDeltas: boolean;
  /** What its last message asks for, which the next chunk may answer. */
  asked: Role;
  /** Where the text has to be decoded or joined before it is searched. */
  encoded: Uint32Array;
  /** Where a part that can be read by itself begins. The first is 0. */
  breaks: Uint32Array;
}

/** `records` reads each string by itself; `streams` reads only the texts that streamed deltas spell together. */
export type Scope = 'records' | 'streams';

export interface PointedRange extends ByteRange {
  values: string[];
}

/** The work on one stretch of a source, which begins and ends between records. */
export interface Scanner {
  /** `asked` is what the last message before these bytes asks for. */
  find(bytes: Uint8Array, scope: Scope, asked: Role): Promise<Scan & { outline: Outline }>;
  /** Keeps needles under their id until `forget`. */
  learn(needles: Needles): Promise<void>;
  echo(bytes: Uint8Array, scope: Scope, id: number, outline: Outline): Promise<Scan>;
  forget(id: number): Promise<void>;
  point(bytes: Uint8Array, ranges: PointedRange[]): Promise<Scan>;
}

/** Reading anew has its cost, so the second pass skips nothing smaller. */
const SHORTEST_PART = 1 << 10;

/** What each reader saw in its last chunk. */
const lastSeen = new WeakMap<Reader, Pass['seen']>();

function nextPass(reader: Reader): Pass {
  const pass = beginPass(reader, carriedOver(lastSeen.get(reader)));
  lastSeen.set(reader, pass.seen);
  return pass;
}

/** Adds the hits in `bytes`, counted from `base`. Given `suspects`, it passes over what holds none of them. */
function readBytes(bytes: Uint8Array, base: number, pass: Pass, scope: Scope, hits: Hit[], suspects?: Uint32Array) {
  const stretch = Stretch.of(bytes);
  const first = hits.length;
  const walk = new Walk(stretch, pass, 0, hits, scope === 'streams', suspects);
  walk.read('none', false, true);
  if (scope === 'streams') walk.readStreams();
  for (let index = first; index < hits.length; index++) {
    hits[index].start += base;
    hits[index].end += base;
  }
  return { text: stretch.text, walk };
}

/** Reads each run of neighbouring parts that have a suspect. */
function readSuspects(bytes: Uint8Array, suspects: Uint32Array, breaks: Uint32Array, pass: Pass, hits: Hit[]): void {
  const endOf = (part: number) => breaks[part + 1] ?? bytes.length;
  for (let first = 0, next = 0; first < suspects.length; first = next) {
    let part = countBelow(breaks, suspects[first] + 1) - 1;
    const start = breaks[part];
    for (next = first + 1; suspects[next] < endOf(part + 1); next++) if (suspects[next] >= endOf(part)) part++;
    const within = suspects.subarray(first, next).map((offset) => offset - start);
    readBytes(bytes.subarray(start, endOf(part)), start, pass, 'records', hits, within);
  }
}

/** Hits as numbers, with each value once and under its surest rule. */
function pack(bytes: Uint8Array, hits: Hit[], markers: string[] = []): Scan {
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
  const scan = { hits: packed, values: [...values, ' '].join(''), valueEnds, rules, markers, bytes };
  return transfer(scan, [bytes.buffer]);
}

export function createScanner(): Scanner {
  const readers = new Map<number, Reader>();
  return {
    async find(bytes, scope, asked) {
      const hits: Hit[] = [];
      const pass = nextPass(FINDER);
      pass.asked = asked;
      const { text, walk } = readBytes(bytes, 0, pass, scope, hits);
      const markers = new Set<string>();
      eachMatch(new RegExp(MARKER), text, (match) => markers.add(match[1]));
      const breaks = Uint32Array.from(walk.tape.breaks(SHORTEST_PART));
      const outline = {
        hasDeltas: walk.streams.found,
        asked: pass.asked,
        encoded: Uint32Array.from(pass.encoded),
        breaks,
      };
      // Cloned, the markers are no longer slices of the chunk.
      return Object.assign(pack(bytes, hits, structuredClone([...markers])), { outline });
    },
    async learn(needles) {
      readers.set(needles.id, createEchoReader(needles));
    },
    async echo(bytes, scope, id, { encoded, breaks }) {
      const reader = readers.get(id);
      if (!reader) throw new Error('The scanner was not told what to look for.');
      const hits: Hit[] = [];
      const sifted = scope === 'records' && reader.suspects?.(bytes);
      if (sifted) readSuspects(bytes, Uint32Array.from([...sifted, ...encoded]).sort(), breaks, nextPass(reader), hits);
      else readBytes(bytes, 0, nextPass(reader), scope, hits);
      return pack(bytes, hits);
    },
    async forget(id) {
      readers.delete(id);
    },
    async point(bytes, ranges) {
      const hits: Hit[] = [];
      for (const { start, end, values } of ranges)
        readBytes(bytes.subarray(start, end), start, beginPass(createPointedReader(values)), 'records', hits);
      return pack(bytes, hits);
    },
  };
}
