// What one step has to do with the way its run ended.
import type { Diagnosis, Phrase, StepRole } from '../../../src/model/diagnosis.ts';
import { formatCount } from '../../../src/model/format.ts';
import { Flag, isFailure, isFailureOrigin, NO_STEP, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { isRejection } from './classify.ts';
import { diagnose } from './diagnose.ts';
import { findRetries, isCall } from './origin.ts';
import { errorGist, link, nameOf, times, whatHappened } from './words.ts';

const MESSAGE_CHARACTERS = 600;

function attemptNote({ attempts, identical, confidence, step: first }: Diagnosis, step: StepIndex): Phrase {
  const all = `${formatCount(attempts.length)} ${identical ? 'identical ' : ''}attempts`;
  const place = attempts.indexOf(step) + 1;
  if (place > 1) return [`Number ${formatCount(place)} of ${all}. `, link(first, 'The first'), ' is the root cause.'];
  return [attempts.length > 1 ? `First of ${all}. ` : '', `Root cause, ${confidence} confidence.`];
}

function failureNote(view: TraceView, run: Run, diagnosis: Diagnosis | null, step: StepIndex): Phrase {
  const { steps } = view.trace;
  const blames = diagnosis && diagnosis.step !== NO_STEP && diagnosis.basis !== 'absence';
  const cause = blames ? link(diagnosis.step, nameOf(view, diagnosis.step)) : null;
  if (diagnosis?.contributing.some((blame) => blame.step === step)) {
    return cause ? ['A contributing cause. The root cause is ', cause, '.'] : ['A contributing cause.'];
  }
  if (cause && diagnosis?.evidence.includes(step)) {
    return [
      isRejection(view.trace, step) ? 'It rejected the root cause, ' : 'It follows from the root cause, ',
      cause,
      '.',
    ];
  }
  const retry = findRetries(view.trace, run).get(step);
  if (retry !== undefined) return ['Recovered: ', link(retry, 'a later try'), ' worked.'];
  if (!isFailureOrigin(steps, step)) return ['A step inside it failed too.'];
  if (cause) return ['Not what ended the run: that was ', cause, '.'];
  return run.outcome === 'recovered' ? ['The run finished all the same.'] : [];
}

export async function roleOf(raw: TraceView, view: TraceView, run: Run, step: StepIndex): Promise<StepRole | null> {
  const { steps } = view.trace;
  const diagnosis = await diagnose(raw, run);
  const errorOf = async (at: StepIndex) => errorGist((await view.content(at)).error, MESSAGE_CHARACTERS);
  const failed = isFailure(steps, step);

  if (diagnosis?.attempts.includes(step)) {
    const check = diagnosis.evidence.find((shown) => isRejection(view.trace, shown));
    const stuck = `The agent made this call ${times(diagnosis.attempts.length)} instead of moving on.`;
    const isBad = run.outcome === 'failed' || failed;
    const said = await errorOf(diagnosis.basis === 'verdict' ? (check ?? step) : step);
    return {
      tone: isBad ? 'bad' : 'warn',
      title: isBad ? 'Why this failed' : 'Where the run stopped',
      message: said || (diagnosis.cause === 'loop' ? stuck : `It ${whatHappened(view, diagnosis)}.`),
      note: attemptNote(diagnosis, step),
    };
  }
  if (failed) {
    const message = (await errorOf(step)) || 'The file gives no reason.';
    return { tone: 'bad', title: 'Why this failed', message, note: failureNote(view, run, diagnosis, step) };
  }
  const warning = (title: string, note: string): StepRole => ({ tone: 'warn', title, message: '', note: [note] });
  if (steps.status[step] === Status.ok && steps.result[step] === Result.invalid) {
    const why = isCall(steps, step) ? 'its result reads as an error' : 'its result was judged invalid';
    const retried = findRetries(view.trace, run).has(step) ? ' A later try worked.' : '';
    return warning('This may have failed', `It is marked as fine, but ${why}.${retried}`);
  }
  if (steps.flags[step] & Flag.outputCutOff) return warning('Cut off', 'The reply stops at the model’s output limit.');
  return null;
}
