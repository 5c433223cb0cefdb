import type { Beat } from '../../src/model/replay.ts';
import type { StepIndex } from '../../src/model/step.ts';

/**
 * The beats that a short loop has room for, in order. A call and its return stay together. First come the start, the
 * end and the last failure, then other failures, then whatever has not been seen yet.
 */
export function pickHighlights(beats: Beat[], most: number): number[] {
  const lastFailure = beats.findLastIndex(({ move }) => move === 'failure');
  const seen = new Set<string>();
  const calls = new Map<StepIndex, { worth: number; beats: number[] }>();
  beats.forEach(({ move, caller, callee, step, loop }, index) => {
    const route = `${move} ${caller} ${callee}`;
    const isNew = !seen.has(route);
    seen.add(route);
    const isLandmark = index === 0 || index >= beats.length - 2 || index === lastFailure;
    const call = calls.get(step) ?? { worth: 0, beats: [] };
    calls.set(step, call);
    call.beats.push(index);
    const worth = isLandmark ? 8 : (isNew ? 3 : 0) + (move === 'failure' ? 2 : 0) + (loop ? 1 : 0);
    call.worth = Math.max(call.worth, worth);
  });
  const picked: number[] = [];
  for (const call of [...calls.values()].sort((a, b) => b.worth - a.worth)) {
    if (picked.length + call.beats.length <= most) picked.push(...call.beats);
  }
  return picked.sort((a, b) => a - b);
}
