// Calls that were made again and again.

import { kept } from '../../../src/model/maps.ts';
import { isFailure, type StepIndex } from '../../../src/model/step.ts';
import type { Run, Trace } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { inputKey } from '../input-key.ts';
import { causeNamedBy } from './classify.ts';
import { isCall, stepsOf, worked } from './origin.ts';

export interface Attempts {
  attempts: StepIndex[];
  identical: boolean;
}

/** A loop must reach into this many last calls: repeats that the agent moved on from did not stop it. */
const LAST_CALLS = 4;
const SHORTEST_LOOP = 3;
/** Reading stops once this many calls in a row are like none of the last. */
const LONGEST_PAUSE = 5000;

/** The failures of one name and kind that lead up to `last` with no success between them. */
export function failureStreak({ steps }: Trace, run: Run, last: StepIndex): StepIndex[] {
  const streak = [last];
  const cause = causeNamedBy(steps.error[last]);
  for (let step = last - 1; step >= run.firstStep; step--) {
    const alike = steps.nameId[step] === steps.nameId[last] && steps.kind[step] === steps.kind[last];
    if (!alike || step + steps.size[step] > last) continue;
    const sameError = steps.error[step] === steps.error[last] || causeNamedBy(steps.error[step]) === cause;
    if (worked(steps, step) || !sameError) break;
    if (isFailure(steps, step) || steps.error[step]) streak.push(step);
  }
  return streak.reverse();
}

export async function compareInputs(raw: TraceView, attempts: StepIndex[]): Promise<Attempts> {
  const first = attempts.length > 1 ? inputKey(await raw.content(attempts[0])) : undefined;
  let identical = first !== undefined;
  for (const step of attempts.slice(1)) identical &&= inputKey(await raw.content(step)) === first;
  return { attempts, identical };
}

/** The call that the steps before `end` kept making. Where inputs were not recorded, only names can be compared. */
export async function findLoop(raw: TraceView, run: Run, end: StepIndex): Promise<Attempts | null> {
  const { steps } = raw.trace;
  const calls = stepsOf(run, (step) => step < end && isCall(steps, step));
  if (calls.length < SHORTEST_LOOP) return null;
  const tail = calls.slice(-LAST_CALLS);
  const names = new Set(tail.map((step) => steps.nameId[step]));
  const groups = new Map<string, Attempts>();
  let pause = 0;
  for (const step of calls.reverse()) {
    if (!names.has(steps.nameId[step])) continue;
    const input = inputKey(await raw.content(step));
    const key = `${steps.nameId[step]} ${input}`;
    if (step >= tail[0]) kept(groups, key, () => ({ attempts: [], identical: input !== undefined }));
    if (groups.get(key)?.attempts.push(step)) pause = 0;
    else if (++pause === LONGEST_PAUSE) break;
  }
  for (const { attempts } of groups.values()) attempts.reverse();
  const [loop] = [...groups.values()].sort(
    (a, b) => b.attempts.length - a.attempts.length || a.attempts[0] - b.attempts[0],
  );
  return loop.attempts.length >= SHORTEST_LOOP ? loop : null;
}
