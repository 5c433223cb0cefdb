// Brings any number of moves down to a number of beats that someone would watch.

export const MOST_BEATS = 400;
const LONGEST_ROUND = 24;
const FEWEST_ROUNDS = 3;
const MOST_STRETCHES = 64;

export interface Folding {
  /** By beat: the first move that it stands for, how many there are, and the number of its loop or 0. */
  groups: { first: number; count: number; loop: number }[];
  beatOfMove: Uint16Array;
  stretches: number;
}

export function foldMoves(routes: Uint32Array, foldLoops: boolean): Folding {
  let folding = inOrder(routes, foldLoops ? LONGEST_ROUND : 0);
  for (let stretches = MOST_STRETCHES; !folding; stretches >>= 1) folding = inStretches(routes, stretches);
  return folding;
}

/** A beat for each move, but the rounds of a loop share theirs. Undefined when that makes too many. */
function inOrder(routes: Uint32Array, longestRound: number): Folding | undefined {
  const groups: Folding['groups'] = [];
  const beatOfMove = new Uint16Array(routes.length);
  for (let at = 0; at < routes.length; ) {
    const { length, rounds } = loopAt(routes, at, longestRound);
    const beat = groups.length;
    const loop = rounds > 1 && length > 1 ? beat + 1 : 0;
    for (let offset = 0; offset < length; offset++) groups.push({ first: at + offset, count: rounds, loop });
    if (groups.length > MOST_BEATS) return undefined;
    for (let offset = 0; offset < length * rounds; offset++) beatOfMove[at++] = beat + (offset % length);
  }
  return { groups, beatOfMove, stretches: 0 };
}

/** The repetition from `at` that covers most moves. A failure has a route of its own, so no loop swallows one. */
function loopAt(routes: Uint32Array, at: number, longestRound: number): { length: number; rounds: number } {
  let best = { length: 1, rounds: 1 };
  for (let length = 1; length <= longestRound; length++) {
    let end = at + length;
    while (end < routes.length && routes[end] === routes[end - length]) end++;
    const rounds = Math.floor((end - at) / length);
    if (rounds >= FEWEST_ROUNDS && rounds * length > best.rounds * best.length) best = { length, rounds };
  }
  return best;
}

/** Cuts the moves into equal stretches, each with one beat for a route. A single stretch always fits. */
function inStretches(routes: Uint32Array, stretches: number): Folding | undefined {
  const groups: Folding['groups'] = [];
  const beatOfMove = new Uint16Array(routes.length);
  const beatOfRoute = new Map<number, number>();
  const length = Math.ceil(routes.length / stretches);
  for (let at = 0; at < routes.length; at++) {
    if (at % length === 0) beatOfRoute.clear();
    let beat = beatOfRoute.get(routes[at]);
    if (beat === undefined) {
      beat = groups.push({ first: at, count: 0, loop: 0 }) - 1;
      if (beat >= MOST_BEATS && stretches > 1) return undefined;
      beatOfRoute.set(routes[at], beat);
    }
    groups[beat].count++;
    beatOfMove[at] = beat;
  }
  return { groups, beatOfMove, stretches: Math.ceil(routes.length / length) };
}
