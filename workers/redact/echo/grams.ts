// Quick ways to rule text out before it is compared with a value.

export const step = (hash: number, code: number): number => (Math.imul(hash, 0x01000193) + code) | 0;

export function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = step(hash, text.charCodeAt(at));
  return hash;
}

/** The shortest value that is looked for. */
export const GRAM = 6;

/** A set of hashes that may say yes wrongly, and never no. */
export type Filter = Int32Array;

export const createFilter = (entries: number): Filter => new Int32Array(2 ** Math.max(11, 32 - Math.clz32(entries)));

const mix = (hash: number) => Math.imul(hash, 0x9e3779b1);
const slotIn = (filter: Filter, mixed: number) => mixed >>> (Math.clz32(filter.length) + 1);
const bitsOf = (mixed: number) => (1 << mixed) | (1 << (mixed >> 7));

export function note(filter: Filter, hash: number): void {
  filter[slotIn(filter, mix(hash))] |= bitsOf(mix(hash));
}

export const mayHave = (filter: Filter, hash: number): boolean =>
  (~filter[slotIn(filter, mix(hash))] & bitsOf(mix(hash))) === 0;

const pairAt = (text: string, end: number) => ((text.charCodeAt(end - 1) & 127) << 7) | (text.charCodeAt(end) & 127);

/** The first six characters of many strings: each pair of neighbours in them, and their hashes. */
export type Grams = { pairs: Uint8Array; hashes: Filter };

export const createGrams = (entries: number): Grams => ({
  pairs: new Uint8Array(1 << 14),
  hashes: createFilter(entries),
});

export function noteGram({ pairs, hashes }: Grams, text: string): void {
  for (let at = 1; at < GRAM; at++) pairs[pairAt(text, at)] = 1;
  note(hashes, hashOf(text, 0, GRAM));
}

/** The first place from `start` on where one of them may stand, or -1. Most other text is passed over unread. */
export function nextGram({ pairs, hashes }: Grams, text: string, start: number): number {
  // Each window is read from its far end, back to a pair that no string has or to what was read before.
  for (let read = start; start + GRAM <= text.length; ) {
    const last = start + GRAM - 1;
    let at = last;
    while (at > read && pairs[pairAt(text, at)]) at--;
    if (at > read) start = at;
    else if (mayHave(hashes, hashOf(text, start, last + 1))) return start;
    else start++;
    read = last;
  }
  return -1;
}
