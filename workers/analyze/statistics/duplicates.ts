import { addTo } from '../../../src/model/maps.ts';
import type { StepIndex } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { stepsOf } from '../diagnosis/origin.ts';
import { hashText, inputKey } from '../input-key.ts';
import { isToolLike } from './calls.ts';

export interface DuplicateSets {
  /** Each in the order of the trace, and at least two long. */
  sets: StepIndex[][];
  withoutInput: number;
}

/** Calls of one run with the same name and input, whatever the order of its keys. */
export async function findDuplicates(view: TraceView, runs: Run[], tick: Tick): Promise<DuplicateSets> {
  const { steps } = view.trace;
  const found: DuplicateSets = { sets: [], withoutInput: 0 };
  const first = runs[0]?.firstStep ?? 0;
  const total = runs.reduce((sum, run) => sum + run.stepCount, 0);
  for (const run of runs) {
    const calls = stepsOf(run, (step) => isToolLike(steps, step));
    const uses = new Map<number, number>();
    for (const step of calls) uses.set(steps.nameId[step], (uses.get(steps.nameId[step]) ?? 0) + 1);
    const alike = new Map<string, StepIndex[]>();
    for (const step of calls) {
      if (uses.get(steps.nameId[step]) === 1) continue;
      await tick((step - first) / total);
      const input = inputKey(await view.content(step));
      if (input === undefined) found.withoutInput++;
      else addTo(alike, `${steps.nameId[step]},${hashText(input)}`, step);
    }
    for (const set of alike.values()) if (set.length > 1) found.sets.push(set);
  }
  found.sets.sort((a, b) => b.length - a.length || a[0] - b[0]);
  return found;
}
