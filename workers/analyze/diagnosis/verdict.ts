// A run's outcome and diagnosis as sentences.
import { type Diagnosis, OUTCOME_HEADLINES, type Phrase, type Verdict } from '../../../src/model/diagnosis.ts';
import { formatDuration, plural } from '../../../src/model/format.ts';
import {
  durationOf,
  Flag,
  isFailure,
  isFailureOrigin,
  Kind,
  NO_STEP,
  Result,
  STATUS_WORDS,
  STATUSES,
  Status,
  type StepIndex,
} from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { isRejection } from './classify.ts';
import { diagnose } from './diagnose.ts';
import { findHints } from './hints.ts';
import { findRetries, isCall, lastStep, stepsOf } from './origin.ts';
import { actionFor, errorGist, link, nameOf, opening, quoted, subjectOf, times, whatHappened } from './words.ts';

type Wording = Pick<Verdict, 'headline' | 'detail' | 'action'>;

/** '' until the secret scan has ended, so that the verdict never waits for it. */
async function recordedError(view: TraceView, run: Run, step: StepIndex): Promise<string> {
  if (!view.settled || view.mode === 'structure') return '';
  return errorGist((await (step === NO_STEP ? view.runContent(run) : view.content(step))).error);
}

async function detailOf(view: TraceView, run: Run, diagnosis: Diagnosis): Promise<Phrase> {
  const { steps } = view.trace;
  const { cause, step, attempts, identical, httpStatus, evidence, contributing } = diagnosis;
  const limit = contributing.find((blame) => blame.cause === 'step-limit');
  const then = limit ? [', then the agent ', link(limit.step, 'ran out of turns')] : [];
  const often = attempts.length > 1 ? ` ${times(attempts.length)}${identical ? ' with the same input' : ''}` : '';
  if (cause === 'loop') {
    const ending = limit ? [', then ', link(limit.step, 'ran out of turns')] : [', and then the record stops'];
    return [
      'It ',
      link(step, identical ? 'made the same call' : 'called it'),
      ` ${times(attempts.length)}`,
      ...ending,
      '.',
    ];
  }
  if (cause === 'cut-off') return [link(step, 'It began'), ', but the file has no end for it.'];

  const check = evidence.find((shown) => isRejection(view.trace, shown));
  if (check !== undefined && diagnosis.basis === 'verdict') {
    if (check === step && cause === 'guardrail') return [link(check, 'The guardrail'), ' stopped the run on purpose.'];
    const said = await recordedError(view, run, check);
    const empty = evidence.find((shown) => steps.result[shown] === Result.empty);
    const before = empty === undefined ? [] : [opening(view, empty), ' had returned nothing. '];
    return [...before, link(check, 'A check'), said ? ` found: ${quoted(said)}` : ' rejected it.'];
  }
  if (cause === 'output-cut-off' && steps.flags[step] & Flag.outputCutOff) {
    return [link(step, 'The reply'), ' stops partway, and the run failed after it.'];
  }
  if (diagnosis.basis === 'silent') return ['It ', link(step, 'failed'), often, ', and the file gives no reason.'];

  const said = await recordedError(view, run, step);
  const took = cause.endsWith('timeout') && !often ? durationOf(steps, step) : 0;
  const how = httpStatus ? `got ${httpStatus}` : took ? `timed out after ${formatDuration(took)}` : 'failed';
  if (said && !often && !took) return [link(step, 'The error'), ` was ${quoted(said)}`];
  if (cause === 'checkpoint-rollback' || cause === 'step-limit') return [link(step, 'The file'), ' records it.'];
  const ending = said && !limit ? `: ${quoted(said)}` : '.';
  return ['It ', link(step, how), often, ...then, ending];
}

function blamedSubject(view: TraceView, { cause, step, basis }: Diagnosis): string {
  if (basis === 'verdict' && view.trace.steps.kind[step] === Kind.model) return 'the answer';
  return cause === 'checkpoint-rollback' ? 'the work' : subjectOf(view, step);
}

async function diagnosed(view: TraceView, run: Run, diagnosis: Diagnosis): Promise<Wording> {
  const { cause } = diagnosis;
  const subject = blamedSubject(view, diagnosis);
  const what =
    cause === 'loop' ? `the agent got stuck calling ${subject}` : `${subject} ${whatHappened(view, diagnosis)}`;
  return {
    headline: `The run ${run.outcome === 'failed' ? 'failed' : 'did not finish'}: ${what}.`,
    detail: await detailOf(view, run, diagnosis),
    action: actionFor(cause),
  };
}

function unexplained(run: Run, failures: StepIndex[]): Wording {
  const marked = link(failures.at(-1) ?? NO_STEP, 'marked as failed');
  return {
    headline: 'The run failed, and the file does not say why.',
    detail: ['It is ', marked, run.partial ? ', and part of the file is lost.' : ', but nothing shows a cause.'],
    action: 'Look in the application’s own log.',
  };
}

function unfinished(view: TraceView, run: Run): Wording {
  const lastWith = (status: number) => lastStep(run, (step) => view.trace.steps.status[step] === status);
  const paused = lastWith(Status.paused);
  const cancelled = lastWith(Status.cancelled);
  if (paused !== NO_STEP || run.status === 'paused') {
    return {
      headline: 'The run is paused, which is not a failure.',
      detail: [opening(view, paused), ' is waiting for an approval or a reply.'],
      action: '',
    };
  }
  if (cancelled !== NO_STEP || run.status === 'cancelled') {
    const detail = [opening(view, cancelled), ' was stopped before it had finished.'];
    return { headline: 'The run was cancelled.', detail, action: '' };
  }
  const orphans = lastStep(run, (step) => view.trace.steps.flags[step] & Flag.orphan) !== NO_STEP;
  const lack = orphans ? 'Some steps belong to a parent that is not in it.' : 'The run’s end is not in it.';
  return {
    headline: 'The file holds only part of this run.',
    detail: [run.stepCount === 0 ? 'None of the run’s steps is in it.' : lack],
    action: 'Export the trace again once the run has ended.',
  };
}

function recovered(view: TraceView, run: Run, failures: StepIndex[]): Wording {
  const retries = findRetries(view.trace, run);
  const left = failures.filter((step) => !retries.has(step));
  const step = left.findLast((failure) => isCall(view.trace.steps, failure)) ?? left.at(-1) ?? failures[0] ?? NO_STEP;
  const errors = failures.length > 1 ? plural(failures.length, 'error') : 'an error';
  const { nameId } = view.trace.steps;
  const alike = (left.length > 0 ? left : failures).filter((failure) => nameId[failure] === nameId[step]).length;
  const subject = alike < failures.length ? ['For one, ', link(step, subjectOf(view, step))] : [opening(view, step)];
  const failed = [...subject, ` failed ${times(alike || 1)}`];
  const retry = retries.get(step);
  if (retry === undefined) {
    return {
      headline: `The run finished despite ${errors}.`,
      detail: [...failed, ', and the run went on.'],
      action: '',
    };
  }
  return {
    headline: `The run finished after recovering from ${errors}.`,
    detail: [...failed, ', and ', link(retry, 'a later try'), ' worked.'],
    action: '',
  };
}

function undiagnosed(view: TraceView, run: Run): Wording {
  if (run.outcome === 'ok') {
    const detail = ['A trace shows whether each step ran, not whether the answer is right.'];
    return { headline: OUTCOME_HEADLINES.ok, detail, action: '' };
  }

  if (run.outcome === 'incomplete') return unfinished(view, run);
  const failures = stepsOf(run, (step) => isFailureOrigin(view.trace.steps, step));
  return run.outcome === 'failed' ? unexplained(run, failures) : recovered(view, run, failures);
}

function joined(parts: Phrase): Phrase {
  return parts.flatMap((part, index) => (index === 0 ? [part] : [index === parts.length - 1 ? ' and ' : ', ', part]));
}

/** One sentence for the blamed step, one for its repeats, one for each witness and one for the steps that echo it. */
function evidenceOf(view: TraceView, run: Run, diagnosis: Diagnosis): Phrase[] {
  const { steps } = view.trace;
  const { step: blamed, attempts, cause, contributing, evidence } = diagnosis;
  const offsetOf = (step: StepIndex) => steps.startMs[step] - run.startMs;
  const named = (step: StepIndex) => link(step, nameOf(view, step));
  const lines: Phrase[] = [];
  if (blamed !== NO_STEP) {
    const at = offsetOf(blamed) >= 1 ? ` at ${formatDuration(offsetOf(blamed))}` : '';
    const what =
      cause === 'loop' ? `was first called${at}` : `${at && `started${at} and `}${whatHappened(view, diagnosis)}`;
    lines.push([opening(view, blamed, blamedSubject(view, diagnosis)), ` ${what}.`]);
  }
  const repeats = evidence.filter((step) => attempts.indexOf(step) > 0);
  if (repeats.length > 0) {
    const moments: Phrase = repeats.map((step) =>
      link(step, offsetOf(step) >= 0 ? formatDuration(offsetOf(step)) : `step ${step - run.firstStep + 1}`),
    );
    const more = attempts.length - 1 - repeats.length;
    if (more > 0) moments.push(plural(more, 'more time'));
    lines.push([cause === 'loop' ? 'It was called again at ' : 'It failed again at ', ...joined(moments), '.']);
  }
  const echoes: Phrase = [];
  for (const step of evidence) {
    if (attempts.includes(step) || contributing.some((blame) => blame.step === step)) continue;
    let what = `was ${STATUS_WORDS[STATUSES[steps.status[step]]]}`;
    if (isRejection(view.trace, step)) what = 'rejected it';
    else if (steps.result[step] === Result.empty) what = 'had returned nothing';
    else if (steps.status[step] === Status.ok) what = isCall(steps, step) ? 'gave the results' : 'is what it checked';
    if (isFailure(steps, step) && !isRejection(view.trace, step)) echoes.push(named(step));
    else lines.push([opening(view, step), ` ${what}.`]);
  }
  return echoes.length > 0 ? [...lines, ['As a result, ', ...joined(echoes), ' failed too.']] : lines;
}

/** `raw` decides; all text comes from `view`. */
export async function verdictOf(raw: TraceView, view: TraceView, run: Run): Promise<Verdict> {
  const diagnosis = await diagnose(raw, run);
  return {
    outcome: run.outcome,
    ...(diagnosis ? await diagnosed(view, run, diagnosis) : undiagnosed(view, run)),
    diagnosis,
    evidence: diagnosis ? evidenceOf(view, run, diagnosis) : [],
    contributing: (diagnosis?.contributing ?? []).map((blame) =>
      blame.cause === 'cut-off' && blame.step === NO_STEP
        ? ['The run’s end is not in the file.']
        : [opening(view, blame.step), ` ${whatHappened(view, blame)}.`],
    ),
    hints: await findHints(raw, view, run, diagnosis),
  };
}
