import { kept } from '../../src/model/maps.ts';
import type { Beat } from '../../src/model/replay.ts';
import type { StepIndex } from '../../src/model/step.ts';

const MOST_FAILURES = 4;

/**
 * The beats that a short loop has room for, in order. A call and its return stay together. First come the start, the
 * end and the last failure, then a few other failures, then whatever has not been seen yet.
 */
export function pickHighlights(beats: Beat[], most: number): number[] {
  const lastFailure = beats.findLastIndex(({ move }) => move === 'failure');
  const seen = new Set<string>();
  let failures = 0;
  const calls = new Map<StepIndex, { worth: number; beats: number[] }>();
  beats.forEach(({ move, callee, step, loop }, index) => {
    const route = `${move} ${callee}`;
    const isNew = !seen.has(route);
    seen.add(route);
    const isLandmark = index === 0 || index >= beats.length - 2 || index === lastFailure;
    const call = kept(calls, step, () => ({ worth: 0, beats: [] }));
    call.beats.push(index);
    const isTelling = isNew && move === 'failure' && ++failures <= MOST_FAILURES;
    const worth = isLandmark ? 8 : isTelling ? 6 : (isNew && move !== 'failure' ? 3 : 0) + (loop ? 1 : 0);
    call.worth = Math.max(call.worth, worth);
  });
  const picked: number[] = [];
  for (const call of [...calls.values()].sort((a, b) => b.worth - a.worth)) {
    if (picked.length + call.beats.length <= most) picked.push(...call.beats);
  }
  return picked.sort((a, b) => a - b);
}
