// What a run was asked and what it answered.
import { spokenText } from '../../../src/model/conversation.ts';
import { isFields } from '../../../src/model/json.ts';
import { Kind, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';

import type { TraceView } from '../../session/context.ts';
import { readMessages } from '../conversation/read-messages.ts';
import { stepsOf } from '../diagnosis/origin.ts';
import { isModelCall } from '../statistics/calls.ts';
import { decoded, fieldsInWords } from './gist.ts';

export interface Said {
  text: string;
  /** NO_STEP when it is in the run's own record. */
  step: StepIndex;
}

const REQUEST_KEYS = ['query', 'question', 'prompt', 'user_prompt', 'task', 'request', 'message', 'input', 'text'];
const ANSWER_KEYS = ['answer', 'final_output', 'final_result', 'response', 'output', 'result', 'text'];

function plainText(given: unknown, keys: string[]): string {
  const value = decoded(given);
  const found = isFields(value) ? keys.map((key) => value[key]).find((item) => typeof item === 'string') : value;
  return typeof found === 'string' ? found.trim() : '';
}

function requestIn(input: unknown): string {
  const messages = readMessages(input);
  const asked = messages?.findLast((message) => message.role === 'user' && spokenText(message));
  const text = messages ? (asked ? spokenText(asked) : '') : plainText(input, REQUEST_KEYS);
  // Coding agents record a slash command as tags.
  const command = /<command-name>([^<]*)</.exec(text)?.[1];
  return (command ? `${command} ${/<command-args>([^<]*)</.exec(text)?.[1] ?? ''}` : text).trim();
}

/** Some frameworks have the model hand in its answer through a tool that never runs. */
export function asksForTool(output: unknown): boolean {
  const parts = readMessages(output)?.at(-1)?.parts ?? [];
  return parts.some((part) => part.type === 'tool-call' && !/^final_/.test(part.name ?? ''));
}

export function answerIn(output: unknown): string {
  const last = readMessages(output)?.at(-1);
  if (!last) return plainText(output, ANSWER_KEYS);
  // Words beside a tool request are a remark on the way, not the answer.
  return last.role === 'assistant' && !asksForTool(output) ? spokenText(last).trim() : '';
}

async function firstSaid(
  view: TraceView,
  run: Run,
  places: (StepIndex | undefined)[],
  side: 'input' | 'output',
  read: (value: unknown) => string,
): Promise<Said | null> {
  for (const step of new Set(places)) {
    if (step === undefined) continue;
    const text = read((await (step === NO_STEP ? view.runContent(run) : view.content(step)))[side]);
    if (text) return { text, step };
  }
  return null;
}

/** Structured input or output, for an agent that takes or gives no prose. */
const structured = (value: unknown) => (readMessages(value) ? '' : fieldsInWords(decoded(value), 8));

function landmarks({ trace: { steps } }: TraceView, run: Run) {
  return {
    models: stepsOf(run, (step) => isModelCall(steps, step)),
    agents: stepsOf(run, (step) => steps.kind[step] === Kind.agent),
    roots: stepsOf(
      run,
      (step) =>
        steps.parent[step] === NO_STEP &&
        (steps.kind[step] === Kind.agent || (steps.kind[step] === Kind.other && steps.size[step] > 1)),
    ),
  };
}

export async function findRequest(view: TraceView, run: Run): Promise<Said | null> {
  const { models, agents, roots } = landmarks(view, run);
  return (
    (await firstSaid(view, run, [NO_STEP, roots[0], agents[0], models[0]], 'input', requestIn)) ??
    firstSaid(view, run, [NO_STEP, roots[0]], 'input', structured)
  );
}

export async function findAnswer(view: TraceView, run: Run): Promise<Said | null> {
  const { models, roots } = landmarks(view, run);
  const reply = models.at(-1);
  // The root of a run that broke holds whatever state it had reached.
  const ends = run.outcome === 'ok' || run.outcome === 'recovered' ? [NO_STEP, roots.at(-1)] : [];
  const said =
    (await firstSaid(view, run, [...ends, reply], 'output', answerIn)) ??
    (await firstSaid(view, run, ends, 'output', structured));
  return said && { text: said.text, step: reply ?? said.step };
}
