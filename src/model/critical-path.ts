import type { RunSummary } from './run.ts';
import { Status, type StepColumns } from './step.ts';

/** Neighbours overlap by this much when a clock rounds starts and ends differently. */
const SLACK_MS = 1;
const MOVES_PER_STEP = 8;

/**
 * A 1, by step index, at each step that the run's end waited for: the child that ended last, then the one that ended
 * last before that began, and so on, inside every step on the path.
 */
export function criticalPath(
  steps: StepColumns,
  { firstStep, stepCount }: Pick<RunSummary, 'firstStep' | 'stepCount'>,
) {
  const { startMs, endMs, size, status } = steps;
  const onPath = new Uint8Array(steps.count);
  const ends = endMs.slice();
  for (let step = firstStep; step < firstStep + stepCount; step++) {
    // What is still running was waited for until the end. Any other step without an end is just a moment.
    if (Number.isNaN(ends[step])) ends[step] = status[step] === Status.pending ? Number.MAX_VALUE : startMs[step];
  }
  const byEnd = new Uint32Array(stepCount);
  const markAmong = (first: number, end: number) => {
    let count = 0;
    let movesLeft = MOVES_PER_STEP * (end - first);
    for (let step = first; step < end; step += size[step]) {
      if (Number.isNaN(startMs[step])) continue;
      // Siblings come by start, which is nearly by end, so insertion does it unless many overlap.
      let at = count++;
      for (; at > 0 && ends[byEnd[at - 1]] > ends[step] && movesLeft > 0; at--, movesLeft--) byEnd[at] = byEnd[at - 1];
      byEnd[at] = step;
    }
    if (movesLeft === 0) byEnd.subarray(0, count).sort((a, b) => ends[a] - ends[b]);
    let waitedUntil = Number.POSITIVE_INFINITY;
    while (count > 0) {
      const step = byEnd[--count];
      if (ends[step] > waitedUntil + SLACK_MS) continue;
      onPath[step] = 1;
      waitedUntil = startMs[step];
    }
  };
  markAmong(firstStep, firstStep + stepCount);
  for (let step = firstStep; step < firstStep + stepCount; step += onPath[step] ? 1 : size[step]) {
    if (onPath[step] && size[step] > 1) markAmong(step + 1, step + size[step]);
  }
  return onPath;
}
