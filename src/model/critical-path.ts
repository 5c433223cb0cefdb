import type { RunSummary } from './run.ts';
import { Status, type StepColumns } from './step.ts';

/** Neighbours overlap by this much when a clock rounds starts and ends differently. */
const SLACK_MS = 1;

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
  // What is still running was waited for until the end. Any other step without an end is just a moment.
  const unknownEnd = (step: number) => (status[step] === Status.pending ? Number.MAX_VALUE : startMs[step]);
  const endOf = (step: number) => (Number.isNaN(endMs[step]) ? unknownEnd(step) : endMs[step]);
  const markAmong = (first: number, end: number) => {
    const siblings: number[] = [];
    for (let step = first; step < end; step += size[step]) if (!Number.isNaN(startMs[step])) siblings.push(step);
    siblings.sort((a, b) => endOf(a) - endOf(b));
    let waitedUntil = Number.POSITIVE_INFINITY;
    for (const step of siblings.reverse()) {
      if (endOf(step) > waitedUntil + SLACK_MS) continue;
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
