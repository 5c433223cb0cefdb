// Pairs the items of two sequences, in order, preferring pairs that also agree in content.

import { diffArrays } from 'diff/lib/diff/array.js';
import { countFitting } from '../../../src/model/sorted.ts';

export interface Token {
  /** Only tokens of equal shape are paired. */
  shape: number;
  input: number;
  output: number;
}

/** The side of the square within which the best alignment is worked out in full. */
const WINDOW = 1500;
const MOST_EDITS = 1000;

/** For each token of `a`, the index of its partner in `b`, or -1. Partners ascend. */
export async function align(
  a: Token[],
  b: Token[],
  onProgress: (done: number) => Promise<void> | undefined,
): Promise<Int32Array> {
  const partners = new Int32Array(a.length).fill(-1);
  const anchors = a.length * b.length > WINDOW ** 2 ? findAnchors(a, b) : [];
  anchors.push([a.length, b.length]);
  let [i, j] = [0, 0];
  for (const [anchorA, anchorB] of anchors) {
    while (i < anchorA && j < anchorB) {
      const fits = (anchorA - i) * (anchorB - j) <= WINDOW ** 2;
      const [endA, endB] = fits ? [anchorA, anchorB] : [Math.min(anchorA, i + WINDOW), Math.min(anchorB, j + WINDOW)];
      const pairs = bestPairs(a.slice(i, endA), b.slice(j, endB));
      // The far half of a window is aligned without knowing what follows, so the next window does it again.
      const isLast = endA === anchorA && endB === anchorB;
      const sure = isLast ? pairs : pairs.filter(([x, y], index) => index === 0 || Math.max(x, y) < WINDOW / 2);
      for (const [x, y] of sure) partners[i + x] = j + y;
      if (isLast) break;
      const [x, y] = sure.at(-1) ?? (anchorA - i > anchorB - j ? [WINDOW / 2, -1] : [-1, WINDOW / 2]);
      i += x + 1;
      j += y + 1;
      await onProgress(i / a.length);
    }
    if (anchorA < a.length) partners[anchorA] = anchorB;
    [i, j] = [anchorA + 1, anchorB + 1];
  }
  return partners;
}

type Pair = [number, number];

/** A pair with the same input outweighs two that only share a shape, so a retry is not taken for a change. */
function worth(x: Token, y: Token): number {
  return x.shape === y.shape ? 2 + (x.input === y.input ? 3 : 0) + (x.output === y.output ? 1 : 0) : 0;
}

/** The pairs of greatest total worth; of equals, the earliest. */
function bestPairs(a: Token[], b: Token[]): Pair[] {
  const stride = b.length + 1;
  const best = new Uint16Array((a.length + 1) * stride);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1, cell = i * stride + j; j >= 0; j--, cell--) {
      best[cell] = Math.max(best[cell + 1], best[cell + stride], best[cell + stride + 1] + worth(a[i], b[j]));
    }
  }
  const pairs: Pair[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const cell = i * stride + j;
    const gain = worth(a[i], b[j]);
    if (gain > 0 && best[cell] === best[cell + stride + 1] + gain) pairs.push([i++, j++]);
    else if (best[cell] === best[cell + stride]) i++;
    else j++;
  }
  return pairs;
}

/** Pairs that cut long runs into pieces: all that are equal if the runs are close, or else those that are unique. */
function findAnchors(a: Token[], b: Token[]): Pair[] {
  const [keysA, keysB] = [a, b].map((tokens) => tokens.map(({ shape, input }) => Math.floor(input / 2) + shape));
  const changes = diffArrays(keysA, keysB, { maxEditLength: MOST_EDITS });
  const anchors: Pair[] = changes ? [] : uniqueAnchors(keysA, keysB);
  let [i, j] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) for (let at = 0; at < count; at++) anchors.push([i + at, j + at]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return anchors.filter(([x, y]) => a[x].shape === b[y].shape);
}

/** The longest ascending chain of the keys that occur once on each side, as in a patience diff. */
function uniqueAnchors(keysA: number[], keysB: number[]): Pair[] {
  const [onceInA, onceInB] = [keysA, keysB].map((keys) => {
    const places = new Map<number, number>();
    for (const [at, key] of keys.entries()) places.set(key, places.has(key) ? -1 : at);
    return places;
  });
  interface Link {
    pair: Pair;
    before: Link | undefined;
  }
  const ends: Link[] = [];
  for (const [key, i] of onceInA) {
    const j = onceInB.get(key) ?? -1;
    if (i < 0 || j < 0) continue;
    const length = countFitting(ends.length, (index) => ends[index].pair[1] < j);
    ends[length] = { pair: [i, j], before: ends[length - 1] };
  }
  const chain: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.before) chain.push(link.pair);
  // A few chance matches would pull everything around them out of line.
  return chain.length * WINDOW >= 10 * Math.min(keysA.length, keysB.length) ? chain.reverse() : [];
}
