// The words on one card.
import { type Diagnosis, phraseText } from '../../../src/model/diagnosis.ts';
import { formatCount, formatDuration, plural, shorten } from '../../../src/model/format.ts';
import { asText } from '../../../src/model/json.ts';
import {
  durationOf,
  Flag,
  isFailure,
  KIND_WORDS,
  KINDS,
  Kind,
  Phase,
  Result,
  Status,
  type StepContent,
  type StepIndex,
} from '../../../src/model/step.ts';
import type { Fact, StoryCard, Tone } from '../../../src/model/story.ts';
import type { Run } from '../../assemble/trace.ts';
import { fields, text } from '../../importers/fields.ts';
import type { TraceView } from '../../session/context.ts';
import { causeOf, httpStatusIn } from '../diagnosis/classify.ts';
import { isCall } from '../diagnosis/origin.ts';
import { roleOf } from '../diagnosis/role.ts';
import { errorGist, nameOf, quoted, whatHappened } from '../diagnosis/words.ts';
import { inputInWords, oneLine, outputInWords, unwrapped } from './gist.ts';
import { type Fold, type Outline, REST, toneOf } from './outline.ts';
import { capitalised, deedOf, inThePast, nameInWords } from './titles.ts';

export interface Telling {
  raw: TraceView;
  view: TraceView;
  run: Run;
  diagnosis: Diagnosis | null;
  outline: Outline;
  /** Whether inputs and outputs may be quoted. */
  payloads: boolean;
  /** The model call that wrote the answer. */
  answerStep: StepIndex | undefined;
}

const PILLS: Record<Tone, [story: string, session: string]> = {
  worked: ['Worked', 'Completed'],
  thin: ['Returned nothing', 'Returned no usable data'],
  failed: ['Failed', 'Failed'],
  unjudged: ['Not judged', 'Completed'],
  open: ['Did not finish', 'In progress'],
};

const MOST_CHECKS = 5;
const PAYLOAD_CHARACTERS = 1500;

function pillOf({ view, outline }: Telling, step: StepIndex, tone: Tone): string {
  const { status, result, kind } = view.trace.steps;
  if (status[step] === Status.paused) return 'Waiting';
  if (status[step] === Status.cancelled) return 'Cancelled';
  if (outline.session) return PILLS[tone][1];
  if (tone === 'thin' && result[step] !== Result.empty) return 'Partial result';
  return tone === 'worked' && kind[step] === Kind.validation ? 'Passed' : PILLS[tone][0];
}

/** In the present tense, or as the file's label has it. */
function deedFor({ view, answerStep, outline }: Telling, step: StepIndex): string {
  const { steps } = view.trace;
  const name = nameOf(view, step);
  const label = view.mode === 'structure' ? '' : oneLine(view.label(step), 80);
  const labelled = label && deedOf(label);
  if (labelled) return labelled;
  switch (steps.kind[step]) {
    case Kind.model:
      if (steps.status[step] !== Status.ok) return 'ask the model';
      return step === answerStep ? 'write the answer' : 'write a reply';
    case Kind.validation:
      return deedOf(name) ?? `run the check “${nameInWords(name)}”`;
    case Kind.handoff:
      return `hand over to ${/^(?:transfer.to|handoff(?:.to)?|.*(?:→|->))\W*_?(.+)$/i.exec(name)?.[1] ?? 'another agent'}`;
    case Kind.agent:
      if (outline.checks.has(step) || steps.status[step] === Status.error) return 'finish the task';
      return steps.phase[step] === Phase.subagent ? `ask ${name} for help` : `run ${name}`;
    case Kind.retrieval:
      return deedOf(name)?.match(/^\w+ .+/)?.[0] ?? 'search the documents';
    case Kind.tool:
      return deedOf(name)?.match(/^\w+ .+/)?.[0] ?? `use the “${nameInWords(name)}” tool`;
    default:
      return deedOf(name)?.match(/^\w+ .+/)?.[0] ?? `run “${name}”`;
  }
}

function titleOf(telling: Telling, step: StepIndex): string {
  const { view } = telling;
  const { steps } = view.trace;
  const label = view.mode === 'structure' ? '' : oneLine(view.label(step), 80);
  if (/^[A-Z]\w+ed\b/.test(label) && steps.status[step] === Status.ok) return label;
  const deed = deedFor(telling, step);
  const status = steps.status[step];
  if (status === Status.paused) return `Waited to ${deed}`;
  if (status === Status.pending || status === Status.cancelled) return `Started to ${deed}`;
  const failed = isCall(steps, step) ? steps.result[step] === Result.invalid : false;
  const gaveVerdict = steps.kind[step] === Kind.validation && steps.result[step] === Result.invalid;
  return (status === Status.error && !gaveVerdict) || failed ? `Tried to ${deed}` : capitalised(inThePast(deed));
}

function outcomeOf(telling: Telling, fold: Fold, { output }: StepContent): string {
  const { view, diagnosis, payloads } = telling;
  const { steps } = view.trace;
  const [step] = fold.steps;
  const many = fold.steps.length > 1;
  const result = output === undefined ? '' : outputInWords(output, payloads);
  if (diagnosis?.step === step) {
    if (diagnosis.cause !== 'loop') return `It ${whatHappened(view, diagnosis, diagnosis.httpStatus)}.`;
    const same = diagnosis.identical ? 'The agent kept making the very same call.' : 'The agent kept calling it.';
    return payloads && result ? `${same} ${result.replace(/^It/, 'At first it')}` : same;
  }
  if (isFailure(steps, step)) {
    if (steps.kind[step] === Kind.validation && steps.result[step] === Result.invalid) return 'It found a problem.';
    const blame = { cause: causeOf(view.trace, step), step };
    return `It ${whatHappened(view, blame, httpStatusIn(steps.error[step] ?? ''))}.`;
  }
  if (steps.status[step] === Status.paused) return 'It needs an approval or a reply before it can go on.';
  if (steps.status[step] === Status.cancelled) return 'It was stopped before it had finished.';
  if (steps.status[step] === Status.pending) return 'The record ends before it does.';
  if (fold.tone === 'failed') return isCall(steps, step) ? 'It answered with an error.' : 'It did not pass its check.';
  if (steps.flags[step] & Flag.outputCutOff) return 'The reply was cut off at the model’s output limit.';
  if (steps.result[step] === Result.empty) return 'It came back with nothing.';
  if (steps.result[step] === Result.partial) return 'It returned only part of what was asked for.';
  switch (steps.kind[step]) {
    case Kind.validation: {
      const said = payloads ? text(fields(output).message) : undefined;
      if (said) return `It found: ${quoted(oneLine(said, 140))}`;
      return fold.tone === 'worked' ? 'It found no problem.' : 'It raised no objection.';
    }
    case Kind.handoff:
      return 'That agent took over from here.';
    case Kind.model:
      return fold.tone === 'worked' ? 'The model replied, and the reply passed its check.' : 'The model replied.';
    default:
      if (!result)
        return `It finished; what it returned ${view.mode === 'structure' ? 'is left out' : 'was not recorded'}.`;
      if (!many) return result;
      return payloads ? result.replace(/^It/, 'The first call') : 'Each call returned a result.';
  }
}

function timeOf({ view, run }: Telling, told: StepIndex[]): string {
  const { steps } = view.trace;
  const offset = steps.startMs[told[0]] - run.startMs;
  const took = told.reduce((sum, step) => sum + durationOf(steps, step), 0);
  const about = steps.flags[told[0]] & Flag.inferredTime ? 'about ' : '';
  const parts = [
    offset >= 1 ? `${formatDuration(offset)} in` : offset >= 0 ? 'at the start' : '',
    took > 0 ? `took ${about}${formatDuration(took)}${told.length > 1 ? ' in all' : ''}` : '',
  ];
  return parts.filter(Boolean).join(' · ');
}

function developerFacts({ view, payloads }: Telling, step: StepIndex, { input, output }: StepContent): Fact[] {
  const { steps } = view.trace;
  const payload = (value: unknown) =>
    payloads && value !== undefined
      ? shorten(asText(isCall(steps, step) ? unwrapped(value) : value, 2), PAYLOAD_CHARACTERS)
      : '';
  const tokens = `${formatCount(steps.inputTokens[step])} in, ${formatCount(steps.outputTokens[step])} out`;
  const facts: Fact[] = [
    [KIND_WORDS[KINDS[steps.kind[step]]], nameOf(view, step)],
    ['Id', oneLine(view.id(step), 80)],
    ['Model', oneLine(view.model(step), 80)],
    ['Tokens', steps.inputTokens[step] >= 0 || steps.outputTokens[step] >= 0 ? tokens : ''],
    ['Input', payload(input)],
    ['Output', payload(output)],
  ];
  return facts.filter(([, value]) => value);
}

async function whyOf(telling: Telling, fold: Fold, content: StepContent): Promise<StoryCard['why']> {
  const { raw, view, run, outline, payloads } = telling;
  const { steps } = view.trace;
  const [step] = fold.steps;
  if (fold.tone !== 'failed') return null;
  const role = await roleOf(raw, view, run, step);
  if (role?.tone === 'bad') return role;
  const check = outline.checks.get(step)?.find((judge) => isFailure(steps, judge));
  // An error that is recorded only as the output is a payload too.
  const said =
    check !== undefined ? (await view.content(check)).error : payloads ? asText(unwrapped(content.output ?? '')) : '';
  const note = role ? phraseText(role.note) : 'A check rejected it.';
  return { tone: 'bad', title: 'Why this failed', message: errorGist(said, 300), note: [note] };
}

function restCard({ view }: Telling, { steps }: Fold): StoryCard {
  const failed = steps.filter((step) => isFailure(view.trace.steps, step)).length;
  const outcome = failed ? `${formatCount(failed)} of them failed.` : 'None of them failed.';
  const title = `Took ${plural(steps.length, 'other step')}`;
  const plain = { about: '', repeats: '', time: '', why: null, checks: [], developer: [] };
  return { ...plain, steps, tone: 'unjudged', pill: 'Not shown', title, outcome };
}

export async function cardOf(telling: Telling, fold: Fold): Promise<StoryCard> {
  if (fold.key === REST) return restCard(telling, fold);
  const { view, outline, payloads, diagnosis } = telling;
  const { steps } = view.trace;
  const [step] = fold.steps;
  const content = await view.content(step);
  const count = fold.steps.length;
  const isCause = diagnosis?.step === step;

  const checks: StoryCard[] = [];
  const judges = (outline.checks.get(step) ?? []).toSorted(
    (one, other) => +isFailure(steps, other) - +isFailure(steps, one),
  );
  for (const check of judges.slice(0, MOST_CHECKS)) {
    checks.push(await cardOf(telling, { ...fold, steps: [check], tone: toneOf(steps, check) }));
  }
  const why = await whyOf(telling, fold, content);
  // The judged step's box already quotes the check.
  for (const check of checks) if (check.why?.message === why?.message) check.why = null;

  const about = payloads && isCall(steps, step) ? inputInWords(content.input) : '';
  return {
    steps: fold.steps,
    tone: fold.tone,
    pill: pillOf(telling, step, fold.tone),
    title: titleOf(telling, step),
    about: about && count > 1 && !(isCause && diagnosis.identical) ? `First with ${about}` : about,
    repeats: count === 1 ? '' : `${fold.tone === 'failed' || isCause ? 'tried ' : ''}${formatCount(count)} times`,
    outcome: outcomeOf(telling, fold, content),
    time: timeOf(telling, fold.steps),
    why,
    checks,
    developer: developerFacts(telling, step, content),
  };
}
