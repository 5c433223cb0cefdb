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
import { causeOf, httpStatusIn, isRejection } from '../diagnosis/classify.ts';
import { isCall } from '../diagnosis/origin.ts';
import { roleOf } from '../diagnosis/role.ts';
import { errorGist, nameOf, quoted, whatHappened } from '../diagnosis/words.ts';
import { hasTokens } from '../statistics/calls.ts';
import { answerIn, asksForTool } from './exchange.ts';
import { inputInWords, oneLine, outputInWords, unwrapped } from './gist.ts';
import { type Fold, isEnding, type Outline, REST, toneOf } from './outline.ts';
import { titleOf } from './titles.ts';

export interface Telling {
  raw: TraceView;
  view: TraceView;
  run: Run;
  diagnosis: Diagnosis | null;
  outline: Outline;
  /** Whether inputs and outputs may be quoted. */
  payloads: boolean;
}

const PILLS: Record<Tone, [story: string, session: string]> = {
  worked: ['Worked', 'Completed'],
  thin: ['Returned nothing', 'Returned no usable data'],
  failed: ['Failed', 'Failed'],
  unjudged: ['Not judged', 'Completed'],
  open: ['Did not finish', 'In progress'],
};

const MOST_CHECKS = 5;
const MOST_INPUTS = 3;
const PAYLOAD_CHARACTERS = 1500;

function pillOf({ view, outline, diagnosis }: Telling, step: StepIndex, tone: Tone): string {
  const { status, result, kind } = view.trace.steps;
  if (diagnosis?.step === step && diagnosis.cause === 'loop') return 'Stuck in a loop';
  if (status[step] === Status.paused) return 'Waiting';
  if (status[step] === Status.cancelled) return 'Cancelled';
  if (outline.session) return PILLS[tone][1];
  if (tone === 'thin' && result[step] !== Result.empty) return 'Partial result';
  return tone === 'worked' && kind[step] === Kind.validation ? 'Passed' : PILLS[tone][0];
}

function replyInWords({ outline, payloads }: Telling, step: StepIndex, output: unknown): string {
  if (asksForTool(output)) return 'The model asked for a tool, but no call of it follows in the record.';
  if (step === outline.answerStep) return 'The trace cannot show whether it is right.';
  const said = payloads ? answerIn(output) : '';
  return said ? `It said ${quoted(oneLine(said, 140))}` : 'The model replied.';
}

function outcomeOf(telling: Telling, fold: Fold, { output }: StepContent): string {
  const { view, diagnosis, payloads } = telling;
  const { steps } = view.trace;
  const [step] = fold.steps;
  const many = fold.steps.length > 1;
  const result = output === undefined ? '' : outputInWords(output, payloads);
  if (diagnosis?.step === step) {
    if (diagnosis.cause === 'checkpoint-rollback') return 'The work since then was undone.';
    if (diagnosis.cause !== 'loop') return `It ${whatHappened(view, diagnosis)}.`;
    return payloads && result ? result.replace(/^It/, 'The first call') : 'The agent kept repeating this call.';
  }
  if (isFailure(steps, step)) {
    if (isRejection(view.trace, step)) return 'It found a problem.';
    const blame = { cause: causeOf(view.trace, step), step, httpStatus: httpStatusIn(steps.error[step] ?? '') };
    return `It ${whatHappened(view, blame)}.`;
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
      return fold.tone === 'worked' ? 'The reply passed its check.' : replyInWords(telling, step, output);
    case Kind.agent:
      return 'It finished its part.';
    default:
      if (steps.kind[step] === Kind.other && (!result || steps.phase[step] === Phase.memory)) return 'It finished.';
      if (!result) return 'It finished, but its result was not recorded.';
      if (!many) return result;
      return payloads ? result.replace(/^It/, 'The first call') : 'Each call returned a result.';
  }
}

function timeOf({ view, run }: Telling, told: StepIndex[]): string {
  const { steps } = view.trace;
  const offset = steps.startMs[told[0]] - run.startMs;
  const took = told.reduce((sum, step) => sum + durationOf(steps, step), 0);
  const about = steps.flags[told[0]] & Flag.inferredTime ? 'about ' : '';
  if (isEnding(steps, told[0]) && told.length === 1) return took > 0 ? `after ${about}${formatDuration(took)}` : '';
  const parts = [
    offset >= 1 ? `at ${formatDuration(offset)}` : offset >= 0 ? 'at the start' : '',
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
    ['Tokens', hasTokens(steps, step) ? tokens : ''],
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
  if (role && (role.tone === 'bad' || telling.diagnosis?.step === step)) return role;
  const check = outline.checks.get(step)?.find((judge) => isFailure(steps, judge));
  // An error that is recorded only as the output is a payload too.
  const said =
    check !== undefined ? (await view.content(check)).error : payloads ? asText(unwrapped(content.output ?? '')) : '';
  const note = role ? phraseText(role.note) : 'A check rejected it.';
  return { tone: 'bad', title: 'Why this failed', message: errorGist(said, 300), note: [note] };
}

async function aboutOf(view: TraceView, calls: StepIndex[], identical: boolean): Promise<string> {
  const inputs = new Set<string>();
  for (const step of calls.slice(0, MOST_INPUTS)) inputs.add(inputInWords((await view.content(step)).input));
  inputs.delete('');
  return [...inputs, ...(inputs.size > 0 && calls.length > MOST_INPUTS && !identical ? ['…'] : [])].join(' · ');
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

  const about = payloads && isCall(steps, step) ? await aboutOf(view, fold.steps, isCause && diagnosis.identical) : '';
  const often = count === 2 ? 'twice' : `${formatCount(count)} times`;
  return {
    steps: fold.steps,
    tone: fold.tone,
    pill: pillOf(telling, step, fold.tone),
    title: titleOf(telling, step, content.output),
    about,
    repeats: count === 1 ? '' : `${fold.tone === 'failed' ? 'tried ' : ''}${often}`,
    outcome: outcomeOf(telling, fold, content),
    time: timeOf(telling, fold.steps),
    why,
    checks,
    developer: developerFacts(telling, step, content),
  };
}
