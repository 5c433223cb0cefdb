// Small helpers for reading text, shared by every rule.

import { isDigit } from '../../src/model/characters.ts';
import { matchAt } from '../../src/model/search.ts';
import { countFitting } from '../../src/model/sorted.ts';

/** How many of the ascending `values` are less than `limit`. */
export const countBelow = (values: ArrayLike<number>, limit: number): number =>
  countFitting(values.length, (index) => values[index] < limit);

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

/** Without the punctuation of the sentence, list or call around it. */
export function trimmed(value: string): string {
  let end = value.length;
  for (; end > 0; end--) {
    const opener = '([{<'[')]}>'.indexOf(value[end - 1])];
    if (opener ? value.lastIndexOf(opener, end) >= 0 : !',;.:'.includes(value[end - 1])) break;
  }
  return value.endsWith('...') ? value : value.slice(0, end);
}
