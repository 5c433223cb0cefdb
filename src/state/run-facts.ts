// What takes a pass over all of a run's steps to work out, kept for as long as the run is.
import { kept } from '../model/maps.ts';
import { isHideable, statusOf } from '../model/rows.ts';
import type { RunSummary } from '../model/run.ts';
import { KINDS, PHASES, STATUSES, type StepColumns } from '../model/step.ts';
import { timeScaleOf } from '../model/time-scale.ts';

/** From here on, working the facts out together with the rows would hold the page too long. */
const MANY_STEPS = 200_000;

function oncePerRun<T>(compute: (steps: StepColumns, run: RunSummary) => T): typeof compute {
  const known = new WeakMap<RunSummary, T>();
  return (steps, run) => kept(known, run, () => compute(steps, run));
}

export const emptyCounts = () => ({
  kinds: KINDS.map(() => 0),
  phases: PHASES.map(() => 0),
  statuses: STATUSES.map(() => 0),
  plumbing: 0,
});

export const countsOf = oncePerRun((steps, run) => {
  const tally = emptyCounts();
  for (let step = run.firstStep; step < run.firstStep + run.stepCount; step++) {
    tally.kinds[steps.kind[step]]++;
    tally.phases[steps.phase[step]]++;
    tally.statuses[statusOf(steps, step)]++;
    if (isHideable(steps, step)) tally.plumbing++;
  }
  return tally;
});

export const scaleOf = oncePerRun(timeScaleOf);

/** Works out the facts of very long runs ahead of their rows, each in a task of its own. */
export async function prepareLongRuns(steps: StepColumns, runs: RunSummary[]): Promise<void> {
  for (const run of runs.filter(({ stepCount }) => stepCount >= MANY_STEPS)) {
    for (const factOf of [countsOf, scaleOf]) {
      factOf(steps, run);
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}
