// Signs that something may be wrong in a run, too weak to change its outcome.
import type { Diagnosis, Phrase } from '../../../src/model/diagnosis.ts';
import { Flag, NO_STEP, Result, Status } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { findAnswer } from '../story/exchange.ts';
import { findRetries, isCall, lastStep, stepsOf } from './origin.ts';
import { link, opening, times } from './words.ts';

const ADMITS_NOTHING =
  /\b(?:no|none|nothing|cannot|unable|sorry|unfortunately|empty|zero|not (?:find|found|able|sure|have|available|know|contain))\b|n['’]t\b/i;

const ENGLISH = /\b(?:the|and|you|your|is|are|for|has|be|at|it|this|that|with|from|have|here|there|found|costs?)\b/i;

/** Only in English can an admission be recognised, so other prose gets the benefit of the doubt. */
function mayAdmitNothing(answer: string): boolean {
  const isProse = /\p{L}{2} \p{L}{2}|[^\P{L}a-z]/iu.test(answer);
  return ADMITS_NOTHING.test(answer) || (isProse && !ENGLISH.test(answer));
}

async function answeredFromNothing(raw: TraceView, view: TraceView, run: Run) {
  const { steps, strings } = raw.trace;
  const last = lastStep(run, (step) => isCall(steps, step));
  if (last === NO_STEP || steps.result[last] !== Result.empty || steps.status[last] !== Status.ok) return null;
  // A tool that acts, such as one that saves a file, has nothing to return.
  const acts =
    /^(?:write|save|send|set|delete|update|create|post|edit|add|remove|run|exec|bash|shell|code)|write$/i.test(
      strings[steps.nameId[last]],
    );
  const answer = acts ? null : await findAnswer(raw, run);
  if (!answer || mayAdmitNothing(answer.text)) return null;
  return [
    opening(view, last),
    ' returned nothing, yet ',
    link(answer.step, 'the answer'),
    ' does not say so. It may be made up.',
  ];
}

export async function findHints(raw: TraceView, view: TraceView, run: Run, diagnosis: Diagnosis | null) {
  const { steps } = raw.trace;
  const blamed = new Set([...(diagnosis?.attempts ?? []), ...(diagnosis?.evidence ?? [])]);
  const hints: Phrase[] = [];

  const unfounded = diagnosis ? null : await answeredFromNothing(raw, view, run);
  if (unfounded) hints.push(unfounded);

  const disguised = stepsOf(
    run,
    (step) =>
      steps.result[step] === Result.invalid &&
      steps.status[step] === Status.ok &&
      isCall(steps, step) &&
      !blamed.has(step),
  );
  if (disguised.length > 0) {
    const [first] = disguised;
    hints.push([
      opening(view, first),
      ' is marked as fine, but its result reads as an error.',
      findRetries(raw.trace, run).has(first) ? ' A later try worked.' : '',
      disguised.length > 1 ? ` This happened ${times(disguised.length)} in the run.` : '',
    ]);
  }

  const cutOff = lastStep(run, (step) => steps.flags[step] & Flag.outputCutOff && !blamed.has(step));
  if (cutOff !== NO_STEP) hints.push([link(cutOff, 'A reply'), ' was cut off at the model’s output limit.']);
  return hints;
}
