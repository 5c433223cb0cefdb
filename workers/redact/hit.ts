import { isDigit } from '../../src/model/characters.ts';
import type { Category } from '../../src/model/redaction.ts';
import { countFitting } from '../../src/model/sorted.ts';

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

/** How many of the ascending `values` are less than `limit`. */
export const countBelow = (values: ArrayLike<number>, limit: number): number =>
  countFitting(values.length, (index) => values[index] < limit);

/** The match of a sticky pattern at `at`, or of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export const lastGroup = (match: RegExpExecArray): string => match.findLast((group) => group !== undefined) ?? '';

/** Like `matchAll`, without the copy of the pattern that makes it slow on short texts. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void, from = 0): void {
  let match = matchAt(pattern, text, from);
  while (match) {
    visit(match);
    match = matchAt(pattern, text, match.index + (match[0].length || 1));
  }
}

/** A copy to keep, since a slice would keep the whole chunk that it was cut from alive. */
export const detached = (text: string): string => JSON.parse(JSON.stringify(text));

/** Remembers answers, and starts afresh before it grows large. */
export function remembering<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let answer = known.get(key);
    if (answer === undefined) {
      if (known.size > 20_000) known.clear();
      answer = compute(key);
      known.set(detached(key), answer);
    }
    return answer;
  };
}

export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

export const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
export const isAlphanumeric = (code: number): boolean => isLetter(code) || isDigit(code);

export const charactersBefore = (text: string, at: number, count: number): string =>
  text.slice(Math.max(0, at - count), at);
