// Follows a failure down the tree to the step where it began.
import { Flag, isFailure, Kind, NO_STEP, Phase, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable, Trace } from '../../assemble/trace.ts';
import { isToolLike } from '../statistics/calls.ts';
import { causeNamedBy, isRejection, withoutStack } from './classify.ts';

/** A run's steps in tree order: all, or those that fit. */
export function stepsOf({ firstStep, stepCount }: Run, fits: (step: StepIndex) => unknown = () => true): StepIndex[] {
  const found: StepIndex[] = [];
  for (let step = firstStep; step < firstStep + stepCount; step++) if (fits(step)) found.push(step);
  return found;
}

/** NO_STEP when none fits. */
export function lastStep({ firstStep, stepCount }: Run, fits: (step: StepIndex) => unknown): StepIndex {
  for (let step = firstStep + stepCount - 1; step >= firstStep; step--) if (fits(step)) return step;
  return NO_STEP;
}

export function isCall(steps: StepTable, step: StepIndex): boolean {
  return isToolLike(steps, step) && !(steps.flags[step] & Flag.plumbing);
}

/** It ran, and did not answer with an error message. */
export function worked(steps: StepTable, step: StepIndex): boolean {
  return steps.status[step] === Status.ok && steps.result[step] !== Result.invalid;
}

const knownRetries = new WeakMap<Run, Map<StepIndex, StepIndex>>();

/** For each failure that a later call of the same name made good, that call. */
export function findRetries({ steps }: Trace, run: Run): Map<StepIndex, StepIndex> {
  const known = knownRetries.get(run);
  if (known) return known;
  const retries = new Map<StepIndex, StepIndex>();
  knownRetries.set(run, retries);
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

/** How well a failure explains the one above it. Of equals, the last wins. */
const Rank = { none: 0, stray: 1, open: 2, quotedButDealtWith: 3, decisive: 4, quoted: 5 };

function wasStopped(steps: StepTable, step: StepIndex): boolean {
  return steps.parent[step] !== NO_STEP && STOPPED.test(steps.error[step] ?? '');
}

/** More than a stray request or log line. */
function isTelling(steps: StepTable, step: StepIndex): boolean {
  return (
    steps.kind[step] !== Kind.other ||
    steps.phase[step] !== Phase.none ||
    steps.size[step] > 1 ||
    steps.parent[step] === NO_STEP
  );
}

function rankOf(trace: Trace, step: StepIndex, outerError: string | undefined, dealtWith: boolean): number {
  const { steps } = trace;
  const error = steps.error[step];
  if (repeats(outerError, error)) return dealtWith ? Rank.quotedButDealtWith : Rank.quoted;
  if (dealtWith || wasStopped(steps, step)) return Rank.none;
  if (steps.parent[step] === NO_STEP || isRejection(trace, step)) return Rank.decisive;
  // An outer error that names a cause of its own is not explained by a call that tells of something else.
  const named = causeNamedBy(outerError);
  const differs = named !== undefined && named !== 'step-limit' && causeNamedBy(error) !== named;
  if (!isTelling(steps, step)) return differs ? Rank.none : Rank.stray;
  return differs && error && isCall(steps, step) && steps.size[step] === 1 ? Rank.none : Rank.open;
}

export interface Descent {
  /** The failures that pass the error up, outermost first. The last is its origin. */
  path: StepIndex[];
  /** Other failures that nothing dealt with. */
  beside: StepIndex[];
}

/** For each step, the last of its children under which the model was asked. The run's own is at `stepCount`. */
function lastAskingBranches(steps: StepTable, { firstStep, stepCount }: Run): Int32Array {
  const last = new Int32Array(stepCount + 1).fill(NO_STEP);
  for (let step = firstStep + stepCount - 1; step >= firstStep; step--) {
    const asked = last[step - firstStep] !== NO_STEP || steps.kind[step] === Kind.model;
    const parent = steps.parent[step] === NO_STEP ? stepCount : steps.parent[step] - firstStep;
    if (asked && last[parent] === NO_STEP) last[parent] = step;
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
  const lastBranch = lastAskingBranches(steps, run);
  const resumedMs = new Float64Array(stepCount);
  const descent: Descent = { path: [], beside: [] };

  for (let scope = NO_STEP; ; ) {
    const error = scope === NO_STEP ? run.error : steps.error[scope];
    const end = scope === NO_STEP ? firstStep + stepCount : scope + steps.size[scope];
    const open: StepIndex[] = [];
    let best = { step: NO_STEP, rank: 0 };
    // Up to here the steps lie beneath a failure that was dealt with, where only a rejection still counts.
    let harmlessEnd = 0;
    for (let step = scope === NO_STEP ? firstStep : scope + 1; step < end; step++) {
      const parent = steps.parent[step];
      const branch = lastBranch[parent === NO_STEP ? stepCount : parent - firstStep];
      const branchMs = Number.isNaN(steps.startMs[branch]) ? Infinity : steps.startMs[branch];
      const resumed = Math.max(
        parent === scope ? -Infinity : resumedMs[parent - firstStep],
        branch > step ? branchMs : -Infinity,
      );
      resumedMs[step - firstStep] = resumed;
      if (step < harmlessEnd ? !isRejection(trace, step) : !isFailure(steps, step)) continue;

      const wentOn = resumed > -Infinity && !(resumed < steps.endMs[step]);
      // A rejection that was never repaired fails the run by itself, however the agent went on.
      const dealtWith = retries.has(step) || (wentOn && !(scope === NO_STEP && isRejection(trace, step)));
      const rank = rankOf(trace, step, error, dealtWith);
      if (rank > Rank.none && rank >= best.rank) best = { step, rank };
      if (!dealtWith && isTelling(steps, step) && !wasStopped(steps, step)) open.push(step);
      if (scope === NO_STEP && (dealtWith || rank === Rank.none))
        harmlessEnd = Math.max(harmlessEnd, step + steps.size[step]);
      else step += steps.size[step] - 1;
    }
    for (const step of open) if (step !== best.step) descent.beside.push(step);
    if (best.step === NO_STEP) return descent;
    descent.path.push(best.step);
    scope = best.step;
  }
}
