// Follows a failure down the tree to the step where it began.
import { Flag, isFailure, Kind, NO_STEP, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable, Trace } from '../../assemble/trace.ts';
import { causeNamedBy, isRejection, withoutStack } from './classify.ts';

export function* stepsOf(run: Run): Generator<StepIndex> {
  for (let step = run.firstStep; step < run.firstStep + run.stepCount; step++) yield step;
}

export function isCall(steps: StepTable, step: StepIndex): boolean {
  const kind = steps.kind[step];
  return (kind === Kind.tool || kind === Kind.retrieval) && !(steps.flags[step] & Flag.plumbing);
}

/** It ran, and did not answer with an error message. */
export function worked(steps: StepTable, step: StepIndex): boolean {
  return steps.status[step] === Status.ok && steps.result[step] !== Result.invalid;
}

/** For each failure that a later call of the same name made good, that call. */
export function findRetries({ steps }: Trace, run: Run): Map<StepIndex, StepIndex> {
  const retries = new Map<StepIndex, StepIndex>();
  const nextSuccess = new Map<number, StepIndex>();
  for (let step = run.firstStep + run.stepCount - 1; step >= run.firstStep; step--) {
    if (worked(steps, step)) nextSuccess.set(steps.nameId[step], step);
    else {
      const retry = nextSuccess.get(steps.nameId[step]) ?? NO_STEP;
      // A call that ran beside it, or inside it, is no retry.
      if (retry >= step + steps.size[step] && !(steps.startMs[retry] < steps.endMs[step])) retries.set(step, retry);
    }
  }
  return retries;
}

const ECHO_CHARACTERS = 80;
const SHORTEST_ECHO = 8;

function repeats(outer: string | undefined, inner: string | undefined): boolean {
  if (!outer || !inner) return false;
  const [message] = withoutStack(inner).split('\n', 1);
  const core = message.replace(/^(?:[\w.]+: )+/, '').slice(0, ECHO_CHARACTERS);
  return core.length >= SHORTEST_ECHO && outer.includes(core);
}

/** What a step reports when it is stopped from outside, because something else failed. */
const STOPPED = /^\W*(?:[\w.]*(?:Cancell?ed|Abort)\w*|GeneratorExit)\b|\bwas (?:aborted|cancell?ed)\b/i;

export interface Descent {
  /** The failures that pass the error up, outermost first. The last is its origin. */
  path: StepIndex[];
  /** Other failures that nothing dealt with. */
  beside: StepIndex[];
}

/** For each step, the last of its children under which the model answered. The run's own is at `stepCount`. */
function lastAnsweringBranches(steps: StepTable, { firstStep, stepCount }: Run): Int32Array {
  const last = new Int32Array(stepCount + 1).fill(NO_STEP);
  for (let step = firstStep + stepCount - 1; step >= firstStep; step--) {
    const answered = last[step - firstStep] !== NO_STEP || (steps.kind[step] === Kind.model && worked(steps, step));
    const parent = steps.parent[step] === NO_STEP ? stepCount : steps.parent[step] - firstStep;
    if (answered && last[parent] === NO_STEP) last[parent] = step;
  }
  return last;
}

/**
 * A failure explains the one above it when that one repeats its text, or when nothing dealt with it: no retry worked,
 * and the model was not asked again afterwards. Each step is looked at once.
 */
export function descend(trace: Trace, run: Run): Descent {
  const { steps } = trace;
  const { firstStep, stepCount } = run;
  const retries = findRetries(trace, run);
  const lastBranch = lastAnsweringBranches(steps, run);
  const resumedMs = new Float64Array(stepCount);
  const descent: Descent = { path: [], beside: [] };

  for (let scope = NO_STEP; ; ) {
    const error = scope === NO_STEP ? run.error : steps.error[scope];
    const end = scope === NO_STEP ? firstStep + stepCount : scope + steps.size[scope];
    const open: StepIndex[] = [];
    let best = { step: NO_STEP, rank: 0 };
    for (let step = scope === NO_STEP ? firstStep : scope + 1; step < end; step++) {
      const parent = steps.parent[step];
      const branch = lastBranch[parent === NO_STEP ? stepCount : parent - firstStep];
      const branchMs = Number.isNaN(steps.startMs[branch]) ? Infinity : steps.startMs[branch];
      const resumed = Math.max(
        parent === scope ? -Infinity : resumedMs[parent - firstStep],
        branch > step ? branchMs : -Infinity,
      );
      resumedMs[step - firstStep] = resumed;
      if (!isFailure(steps, step)) continue;

      const rejection = isRejection(trace, step);
      const wentOn = resumed > -Infinity && !(resumed < steps.endMs[step]);
      const dealtWith = retries.has(step) || (wentOn && !rejection);
      const stopped = parent !== NO_STEP && STOPPED.test(steps.error[step] ?? '');
      const telling = steps.kind[step] !== Kind.other || steps.size[step] > 1 || parent === NO_STEP;
      let rank = 0;
      if (repeats(error, steps.error[step])) rank = dealtWith ? 3 : 5;
      else if (!dealtWith && !stopped) {
        if (telling) rank = rejection || parent === NO_STEP ? 4 : 2;
        // A stray request or log line does not outweigh an error that names its own cause.
        else if (!causeNamedBy(error)) rank = 1;
      }
      if (rank > 0 && rank >= best.rank) best = { step, rank };
      if (rank > 0 && !dealtWith && telling) open.push(step);
      step += steps.size[step] - 1;
    }
    if (best.step === NO_STEP) return descent;
    for (const step of open) if (step !== best.step) descent.beside.push(step);
    descent.path.push(best.step);
    scope = best.step;
  }
}
