// The words for each cause, shared by the verdict, the story and the exports.

import type { Blame, Cause, Phrase } from '../../../src/model/diagnosis.ts';
import { formatCount, shorten } from '../../../src/model/format.ts';
import { Kind, NO_STEP, Phase, type StepIndex } from '../../../src/model/step.ts';
import type { TraceView } from '../../session/context.ts';
import { isToolLike } from '../statistics/calls.ts';
import { withoutStack } from './classify.ts';

/** What the blamed step did, and what to do about it. */
const WORDS: Record<Cause, [what: string, action: string]> = {
  'tool-error': ['ran into an error', 'Fix what the tool reports, or let the agent handle its errors.'],
  'bad-arguments': ['was given arguments that it could not accept', 'Make the tool’s description and schema clearer.'],
  'unknown-tool': ['was asked for, but no such tool exists', 'Check that the prompt and the tool list agree.'],
  auth: ['was refused access', 'Check its key and permissions.'],
  'rate-limit': ['hit a rate limit', 'Wait and retry, or raise the quota.'],
  timeout: ['ran out of time', 'Find out what it was waiting for, or allow it longer.'],
  'subagent-timeout': ['ran out of time', 'Give the subagent a smaller task, or allow it longer.'],
  'provider-error': ['got an error from the provider', 'Check the request and the provider’s status, then retry.'],
  'context-overflow': ['was sent more text than the model can take', 'Trim the history or the tool results.'],
  'output-cut-off': ['was cut off at its output limit', 'Raise the output limit, or ask for less at once.'],
  guardrail: ['was blocked by a guardrail', 'Check whether the rule was meant to apply to this request.'],
  'unsupported-claim': [
    'made a claim that the data does not support',
    'Tell the agent to say so when it finds nothing.',
  ],
  'mismatched-reference': [
    'named something that was not in the results',
    'Have the agent cite only what its tools returned.',
  ],
  validation: ['did not pass validation', 'Compare the output with what was expected of it.'],
  loop: ['was called over and over', 'Give the agent a way to wait or to give up.'],
  'step-limit': ['ran out of turns', 'Raise the limit, or split the task.'],
  'checkpoint-rollback': ['was rolled back to a checkpoint', 'Look at what ran just before the rollback.'],
  'memory-error': ['could not read or write its memory', 'Check that the memory store can be read and written.'],
  'agent-error': ['stopped with an error', 'Look at the code around the agent: no tool or model call explains it.'],
  'cut-off': ['was still running', 'Check whether the process was stopped, or export the trace again.'],
};

export function actionFor(cause: Cause): string {
  return WORDS[cause][1];
}

/** Completes a sentence that starts with the blamed step. */
export function whatHappened(
  { trace }: TraceView,
  { cause, step, httpStatus = 0 }: Blame & { httpStatus?: number },
): string {
  if (cause === 'auth' && httpStatus === 401) return 'was refused for bad credentials';
  if (cause === 'auth' && httpStatus === 403) return 'was refused for lack of permission';
  if (cause === 'tool-error' && httpStatus >= 500) return 'got an error from the service behind it';
  if (cause === 'guardrail' && trace.steps.kind[step] === Kind.validation) return 'blocked the request';
  return WORDS[cause][0];
}

const NAME_CHARACTERS = 60;

export function nameOf(view: TraceView, step: StepIndex): string {
  return shorten(view.name(step).replace(/\s+/g, ' '), NAME_CHARACTERS) || 'an unnamed step';
}

export function subjectOf(view: TraceView, step: StepIndex): string {
  if (step === NO_STEP) return 'the agent';
  const { kind, phase, parent } = view.trace.steps;
  if (kind[step] === Kind.model) return 'the model call';
  if (kind[step] === Kind.validation) return `the check “${nameOf(view, step)}”`;
  if (phase[step] === Phase.mcp)
    return `the MCP ${kind[step] === Kind.tool ? 'tool' : 'request'} ${nameOf(view, step)}`;
  if (isToolLike(view.trace.steps, step)) return nameOf(view, step);
  if (phase[step] === Phase.subagent) return `the subagent ${nameOf(view, step)}`.replace(/ sub-?agent$/i, '');
  const isRoot = parent[step] === NO_STEP && view.trace.steps.size[step] > 1;
  return isRoot || phase[step] === Phase.memory ? 'the agent' : nameOf(view, step);
}

export function link(step: StepIndex, text: string): Phrase[number] {
  return step === NO_STEP ? text : { step, text };
}

/** A step at the start of a sentence. A name keeps its own case. */
export function opening(view: TraceView, step: StepIndex, subject = subjectOf(view, step)): Phrase[number] {
  return link(step, subject.replace(/^the /, 'The '));
}

const COUNT_WORDS = ['once', 'twice', 'three times', 'four times', 'five times', 'six times'];

export function times(count: number): string {
  return COUNT_WORDS[count - 1] ?? `${formatCount(count)} times`;
}

const QUOTE_CHARACTERS = 160;

/** What frameworks put before a message: their own words for "error", and the module of an exception's class. */
const PREAMBLE =
  /^(?:Error(?: running tool(?: \(non-fatal\))?| in agent run)?: |unsupported_claim: |mismatched_reference: |(?:[a-z_]+\.)+(?=[A-Z]\w+: ))+/;

/** The first paragraph of a redacted error, on one line and without its stack. */
export function errorGist(error: string | undefined, limit = QUOTE_CHARACTERS): string {
  const [paragraph] = withoutStack(shorten(error ?? '', 20_000)).split(/\n\s*\n/, 1);
  return shorten(paragraph.replace(/\s+/g, ' ').replace(PREAMBLE, ''), limit);
}

/** Ends a sentence with quoted text. */
export function quoted(text: string): string {
  return /[.!?…。]$/.test(text) ? `“${text}”` : `“${text}”.`;
}
