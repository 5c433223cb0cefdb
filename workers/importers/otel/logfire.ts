// Logfire's own instrumentation of the OpenAI and Anthropic clients and of the Agents SDK, which its titles tell apart.

import { unfold } from '../../read/parse.ts';
import { errorText, fields } from '../fields.ts';
import type { Span } from './containers.ts';
import type { Facts, Role } from './dialects.ts';

const AGENTS_SPANS = new Map<string | undefined, Role>([
  ['Agent run: {name!r}', { kind: 'agent' }],
  ['Function: {name}', { kind: 'tool' }],
  ['Guardrail {name!r} {triggered=}', { kind: 'validation' }],
  ['Handoff: {from_agent} → {to_agent}', { kind: 'handoff' }],
]);
const AGENTS_TITLE = /^(?:Agent run:|Function:|Guardrail|Handoff:) '?(.*?)'?(?: triggered=\w+)?(?: failed: .*)?$/s;
const REQUEST = ' with {request_data[model]!r}';
const STREAM = /^streaming response from .* took ([\d.]+)s$/;

/** A streamed call is a span that ends with the response's headers, and then a log that has the answer and its tokens. */
export function streamedMs(title: string | undefined, facts: Facts): number | undefined {
  const seconds = facts.operation === undefined ? undefined : STREAM.exec(title ?? '')?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

export function opensStream(span: Span, facts: Facts): boolean {
  return (facts.inputTokens ?? facts.output ?? facts.responseId) === undefined && Boolean(span.name?.endsWith(REQUEST));
}

export function agentsRole(span: Span, title: string | undefined): Role | undefined {
  return title === span.name ? undefined : AGENTS_SPANS.get(span.name);
}

export function agentsName(title: string | undefined): string | undefined {
  return AGENTS_TITLE.exec(title ?? '')?.[1];
}

export function agentsError(facts: Facts): string | undefined {
  const { message, data } = fields(unfold(facts.errorDetail));
  return errorText(message, fields(data).error);
}
