// The first rule that finds something gives the diagnosis. docs/diagnosis.md describes them in the same order.
import type { Basis, Blame, Diagnosis } from '../../../src/model/diagnosis.ts';
import { Flag, Kind, NO_STEP, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { causeNamedBy, causeOf, httpStatusIn, isRejection, ROLLBACK, readRejection } from './classify.ts';
import { type Descent, isCall, lastStep, worked } from './origin.ts';
import { compareInputs, failureStreak, findLoop } from './repeats.ts';

export interface Case extends Descent {
  raw: TraceView;
  run: Run;
  /** The end of `path`, or NO_STEP. */
  origin: StepIndex;
  /** The origin's error, or the run's when there is no origin. */
  error: string | undefined;
}

export type Finding = Blame & { basis: Basis } & Partial<Omit<Diagnosis, 'confidence'>>;
type Rule = (facts: Case) => Promise<Finding | null> | Finding | null;

/** Blames the first of the failed attempts that ended with `last`. */
async function blameStreak({ raw, run }: Case, last: StepIndex, error = raw.trace.steps.error[last]): Promise<Finding> {
  const streak = failureStreak(raw.trace, run, last);
  return {
    cause: causeOf(raw.trace, last, error),
    step: streak[0],
    basis: error ? 'recorded' : 'silent',
    httpStatus: httpStatusIn(error ?? ''),
    ...(await compareInputs(raw, streak)),
  };
}

const rejectedByCheck: Rule = async (facts) => {
  const { raw, run, origin } = facts;
  // A tripped guardrail often lies beside the step that raises the error for it.
  const raised = causeNamedBy(facts.error) === 'guardrail' && !isRejection(raw.trace, origin);
  const check = raised ? lastStep(run, (step) => isRejection(raw.trace, step)) : origin;
  if (check === NO_STEP || !isRejection(raw.trace, check)) return null;
  const { steps } = raw.trace;
  const cause = await readRejection(raw, check);
  const judged = steps.judges[check];
  if (cause === 'guardrail' || judged === NO_STEP) return { cause, step: check, basis: 'verdict', evidence: [judged] };
  const source = lastStep(run, (step) => step < judged && isCall(steps, step));
  return { cause, step: judged, basis: 'verdict', evidence: cause === 'validation' ? [check] : [check, source] };
};

const ranOutOfTurns: Rule = async (facts) => {
  const { raw, run, origin, path } = facts;
  const { steps } = raw.trace;
  const limit = [origin, ...path, NO_STEP].find(
    (step) => causeNamedBy(step === NO_STEP ? run.error : steps.error[step]) === 'step-limit',
  );
  if (limit === undefined) return null;
  const end = limit === NO_STEP ? run.firstStep + run.stepCount : limit + steps.size[limit];
  const contributing: Blame[] = [{ cause: 'step-limit', step: limit }];
  const loop = await findLoop(raw, run, end);
  const last = loop?.attempts.at(-1) ?? lastStep(run, (step) => step < end && step !== limit && isCall(steps, step));
  if (last !== NO_STEP && !worked(steps, last) && steps.error[last]) {
    const failing = await blameStreak(facts, last);
    if (failing.attempts && failing.attempts.length > 1) return { ...failing, contributing };
  }
  if (!loop) return { cause: 'step-limit', step: limit, basis: 'outer' };
  const basis = loop.identical ? 'repetition' : 'pattern';
  return { cause: 'loop', step: loop.attempts[0], basis, contributing, ...loop };
};

/** A reply that stops halfway breaks whatever reads it next, with an error that says nothing of the limit. */
const brokenByCutOffOutput: Rule = (facts) => {
  const { raw, run, origin, error } = facts;
  const { steps } = raw.trace;
  const reply = lastStep(run, (step) => steps.kind[step] === Kind.model && !(steps.flags[step] & Flag.plumbing));
  if (reply === NO_STEP || !(steps.flags[reply] & Flag.outputCutOff)) return null;
  const named = causeNamedBy(error);
  const unreadable = named === 'bad-arguments' || named === 'output-cut-off' || /json|pars/i.test(error ?? '');
  const unexplained = !named && (origin === NO_STEP ? run.outcome === 'failed' : !isCall(steps, origin));
  if (!unreadable && !unexplained) return null;
  return { cause: 'output-cut-off', step: reply, basis: named === 'output-cut-off' ? 'recorded' : 'pattern' };
};

const failedStep: Rule = async (facts) => {
  const { raw, run, origin, path, error } = facts;
  const { steps } = raw.trace;
  if (origin === NO_STEP) return null;
  // Work that was still going on shows that this failure did not end the run.
  const goingOn = (step: StepIndex) => step > origin && steps.status[step] !== Status.error;
  if (run.outcome === 'incomplete' && lastStep(run, goingOn) >= origin + steps.size[origin]) return null;
  const above = [run.error, ...path.map((step) => steps.error[step])];
  // A wrapper's or a model call's own message is often less telling than the one raised from it.
  const vague = !error || (!causeNamedBy(error) && !isCall(steps, origin));
  const clearer = vague ? (above.findLast(causeNamedBy) ?? above.findLast(Boolean)) : error;
  const finding = await blameStreak(facts, origin, clearer);
  const ownWork = finding.cause !== 'agent-error' && (steps.size[origin] === 1 || steps.kind[origin] !== Kind.agent);
  if (finding.basis === 'silent' && finding.cause === 'agent-error') return null;
  if (finding.cause === 'subagent-timeout' || finding.cause === 'timeout') {
    const inside = (step: StepIndex) => step > origin && step < origin + steps.size[origin];
    return { ...finding, evidence: [lastStep(run, (step) => inside(step) && steps.status[step] !== Status.ok)] };
  }
  return ownWork || finding.basis === 'silent' ? finding : { ...finding, basis: 'outer' };
};

const rolledBack: Rule = ({ raw, run }) => {
  const { steps, strings } = raw.trace;
  const step = lastStep(run, (step) => steps.kind[step] === Kind.other && ROLLBACK.test(strings[steps.nameId[step]]));
  return step === NO_STEP ? null : { cause: 'checkpoint-rollback', step, basis: 'pattern' };
};

const failedAsAWhole: Rule = ({ run }) => {
  if (run.outcome !== 'failed' || !run.error) return null;
  const cause = causeNamedBy(run.error) ?? 'agent-error';
  return { cause, step: NO_STEP, basis: 'outer', httpStatus: httpStatusIn(run.error) };
};

const neverEnded: Rule = async (facts) => {
  const { raw, run } = facts;
  const { steps } = raw.trace;
  const any = (fits: (step: StepIndex) => unknown) => lastStep(run, fits) !== NO_STEP;
  if (run.outcome !== 'incomplete' || run.status === 'paused' || run.status === 'cancelled') return null;
  if (any((step) => steps.status[step] === Status.paused)) return null;
  const open = lastStep(run, (step) => steps.status[step] === Status.pending && steps.kind[step] !== Kind.handoff);
  if (open === NO_STEP && !any((step) => steps.flags[step] & Flag.orphan)) return null;
  const loop = await findLoop(raw, run, run.firstStep + run.stepCount);
  if (loop?.identical && !loop.attempts.some((step) => steps.result[step] === Result.invalid)) {
    const contributing: Blame[] = [{ cause: 'cut-off', step: open }];
    return { cause: 'loop', step: loop.attempts[0], basis: 'pattern', contributing, ...loop };
  }
  return open === NO_STEP ? null : { cause: 'cut-off', step: open, basis: 'absence' };
};

export const RULES: Rule[] = [
  rejectedByCheck,
  ranOutOfTurns,
  brokenByCutOffOutput,
  failedStep,
  rolledBack,
  failedAsAWhole,
  neverEnded,
];
