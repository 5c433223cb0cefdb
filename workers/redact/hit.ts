import type { Category } from '../../src/model/redaction.ts';

/** Why a value goes. Plain data, since it crosses between workers. */
export interface Rule {
  /** The marker's stem. */
  kind: string;
  category: Category;
  reason: string;
  /** When several rules find one value, the surest names it. */
  rank: number;
  /** Written instead of a marker. */
  placeholder?: string;
}

/** From least to most sure. */
export const RANK = { doubt: 0, context: 1, label: 2, shape: 3 } as const;

export const credential = (kind: string, reason: string, rank: number = RANK.label): Rule => ({
  kind,
  category: 'credential',
  reason,
  rank,
});

export const doubtful = (reason: string): Rule => ({
  kind: 'possible-secret',
  category: 'doubtful',
  reason,
  rank: RANK.doubt,
});

/** How a hole is filled. From QUOTED up, the marker needs quotes, escaped once for each step above QUOTED. */
export const FILL = {
  marker: 0,
  /** A later piece of a value that was split: the first piece holds the marker. */
  nothing: 1,
  /** A marker, in a place that is the whole of an id field. */
  id: 2,
  quoted: 3,
} as const;

/** One place that must go. Its offsets are moved outward, layer by layer, until they are bytes of the chunk. */
export interface Hit {
  start: number;
  end: number;
  /** Decoded, so the same in every encoding. */
  value: string;
  rule: Rule;
  fill: number;
}

export function hitAt(text: string, start: number, end: number, rule: Rule, value = text.slice(start, end)): Hit {
  return { start, end, value, rule, fill: FILL.marker };
}

/** Stands in for each character of a marker that the input already has. */
export const MASK = '\x1a';

export const hasMarker = (text: string): boolean => text.includes('[REDACTED:');

export const byStart = (a: Hit, b: Hit): number => a.start - b.start;

/** Moves hits from a decoded text to its source. */
export function moveHits(hits: Hit[], toSource: (offset: number) => number): void {
  for (const hit of hits) {
    hit.start = toSource(hit.start);
    hit.end = toSource(hit.end);
  }
}
