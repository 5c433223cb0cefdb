import { asText } from '../../../src/model/json.ts';
import { statusOfError } from '../control-flow.ts';
import { fields, identifier, number, text } from '../fields.ts';
import { eventOf, type Span } from './containers.ts';
import type { Facts } from './dialects.ts';
import { agentsError } from './logfire.ts';

const LOGFIRE_ERROR_LEVEL = 17;

export function isFailed(span: Span, facts: Facts): boolean {
  const level = span.row?.level ?? facts.level;
  // The conventions set `error.type` only on failure, and ADK sets nothing else when a tool returns its error.
  if (span.failed || (facts.errorType ?? facts.failureStage) !== undefined) return true;
  return level !== undefined && ((number(level) ?? 0) >= LOGFIRE_ERROR_LEVEL || level === 'error' || level === 'fatal');
}

/** OpenInference marks a LangGraph interrupt as a success. Only the exception that it also records tells. */
export function isInterrupted(span: Span): boolean {
  return span.events.some((event) => {
    const type = fields(event).name === 'exception' && text(eventOf(event).attributes.get('exception.type'));
    return type && statusOfError(type) === 'paused';
  });
}

/** The first exception of a chained Python traceback: exhausted retries name their cause nowhere else. */
function originalCause(stack: string | undefined): string | undefined {
  const chainedAt = stack?.search(/\n(?:The above exception was the direct cause|During handling of the above)/) ?? -1;
  if (stack === undefined || chainedAt < 0) return undefined;
  return /^[\w.]+: [\s\S]*/m.exec(stack.slice(0, chainedAt).trimEnd())?.[0];
}

/** Type, message and code of a failed span, from wherever its writer put them. */
export function errorOf(span: Span, facts: Facts): string | undefined {
  const events = span.events.map(eventOf).reverse();
  const raised = events.find(({ name }) => name === 'exception' || name === 'error')?.attributes;
  const type = identifier(raised?.get('exception.type') ?? raised?.get('error.kind') ?? facts.errorType);
  const recorded = text(raised?.get('exception.message') ?? raised?.get('message'));
  const described = span.statusMessage?.replace(/^\w+:\s*$/, '') || undefined;
  // PydanticAI's request for a retry gives its reason only as the tool's result.
  const message =
    recorded ?? described ?? agentsError(facts) ?? (facts.output == null ? undefined : asText(facts.output));
  const lines = [type && message && !message.startsWith(type) ? `${type}: ${message}` : (message ?? type)];
  if (recorded && described && !described.includes(recorded) && !recorded.includes(described)) lines.push(described);
  const cause = originalCause(text(raised?.get('exception.stacktrace')));
  if (cause && !(message && cause.includes(message))) lines.push(`Caused by ${cause}`);
  if (facts.failureStage === 'validation') lines.push('Invalid arguments: they failed validation.');
  if ((number(facts.httpStatus) ?? 0) >= 400) lines.push(`HTTP status ${facts.httpStatus}`);
  return lines.filter(Boolean).join('\n') || undefined;
}
