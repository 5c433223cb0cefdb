import type { StepResult } from '../../../src/model/step.ts';
import { unfold } from '../../read/parse.ts';
import { contentText, flag, identifier, isFields, number, text } from '../fields.ts';
import type { StepDraft, Usage } from '../importer.ts';
import { readUsage, stoppedAtLimit } from '../model-usage.ts';
import { type Span, spanId } from './containers.ts';
import { type Facts, type Role, roleOfOperation } from './dialects.ts';
import { errorOf, isFailed, isInterrupted, statusOfError } from './failure.ts';
import { agentsName, agentsRole, opensStream, streamedMs } from './logfire.ts';
import { toolResult } from './tool-payloads.ts';

const PLAIN: Role = { kind: 'other' };
const GROUP: Role = { kind: 'other', group: true };
const MODEL: Role = { kind: 'model' };
const TOOL: Role = { kind: 'tool' };
const FRAMEWORK_SPAN = /^(?:running (?:\d+ )?tools?$|invocation$|a2a\.|Runnable[A-Z]|Channel(?:Read|Write)|__start__)/;
const TOOL_PREFIX = /^(?:execute_tool |running tool: )|\.tool$/;

export function isFrameworkSpan(name: string | undefined): boolean {
  return name !== undefined && FRAMEWORK_SPAN.test(name);
}

export function toolNameIn(spanName: string | undefined): string | undefined {
  return spanName?.replace(TOOL_PREFIX, '');
}

export function recordTypeOf(span: Span, facts: Facts): unknown {
  return span.row?.recordType ?? facts.recordType;
}

function roleOf(span: Span, facts: Facts, title: string | undefined): Role {
  const recordType = recordTypeOf(span, facts);
  if (recordType === 'log') return streamedMs(title, facts) === undefined ? PLAIN : MODEL;
  if (recordType === 'span_event') return GROUP;
  if (facts.toolName !== undefined) {
    // These carry a tool's name without being a call: PydanticAI's output functions, ADK's sum of parallel calls.
    if (title?.startsWith('running output function')) return PLAIN;
    if (facts.toolName === '(merged tools)') return GROUP;
  }
  const declared = roleOfOperation(span.operation) ?? roleOfOperation(facts.operation) ?? agentsRole(span, title);
  // OpenInference calls a handoff a tool, and any LangChain tool with "agent" in its name an agent.
  if (declared?.kind === 'tool' && facts.toolName === undefined && span.name?.startsWith('handoff to '))
    return { kind: 'handoff' };
  if (facts.toolName !== undefined && (!declared || (span.operation ?? facts.operation) === 'AGENT')) return TOOL;
  if (declared?.kind === 'model' && recordType !== 'pending_span' && opensStream(span, facts) && !isFailed(span, facts))
    return GROUP;
  if (declared) return declared;
  if (facts.agentName !== undefined && facts.agentModel !== undefined) return { kind: 'agent' };
  // The conventions begin a span's name with its operation.
  const named = /^(?:execute_tool|invoke_agent|call_llm)\b/.exec(span.name ?? '');
  if (named) return roleOfOperation(named[0]) ?? PLAIN;
  if (facts.model !== undefined) return MODEL;
  return facts.transport !== undefined || isFrameworkSpan(span.name) ? GROUP : PLAIN;
}

function usageOf(facts: Facts): Usage | undefined {
  const input = number(facts.inputTokens);
  const output = number(facts.outputTokens);
  if (input === undefined && output === undefined) return undefined;
  const raw = readUsage(unfold(facts.rawUsage));
  const cached = number(facts.cachedTokens) ?? raw?.cached;
  const cacheWrite = number(facts.cacheWriteTokens) ?? raw?.cacheWrite;
  const reasoning = number(facts.reasoningTokens) ?? raw?.reasoning;
  const fromCache = (cached ?? 0) + (cacheWrite ?? 0);
  const usage = { input, output, cached, cacheWrite, cacheWriteHour: raw?.cacheWriteHour, reasoning };
  // Some instrumentations pass on a provider's own counts: Gemini's output leaves out thinking, and Anthropic's and
  // Bedrock's input the cache. It shows in the total, or when the part exceeds the whole.
  const rest = Number(number(facts.totalTokens)) - Number(input) - Number(output);
  if (rest > 0 && /gemini/i.test(text(facts.model) ?? '')) usage.output = Number(output) + rest;
  else if (input !== undefined && (fromCache > input || fromCache === rest)) usage.input = input + fromCache;
  return usage;
}

function costOf(facts: Facts): number | undefined {
  const input = number(facts.inputCost);
  return number(facts.cost) ?? (input === undefined ? undefined : input + (number(facts.outputCost) ?? 0));
}

/** The reason is a word, a list of them, or that list as text. */
export function isCutOff(finishReason: unknown): true | undefined {
  const reason = Array.isArray(finishReason) ? finishReason[0] : finishReason;
  return stoppedAtLimit(text(reason)?.match(/\w+/)?.[0]);
}

const ALARM = /^(?:tripwire_?triggered|triggered|blocked|flagged)$/i;
const VERDICT =
  /\b(tripwire_?triggered|triggered|blocked|flagged|(?:validation_)?passed|(?:is_)?valid|allowed)\W+(true|false)\b/i;

/** What a guardrail or evaluator decided, where its output says so outright. */
export function verdictIn(output: unknown): StepResult | undefined {
  const flags = isFields(output) ? Object.entries(output).filter(([, value]) => typeof value === 'boolean') : [];
  const [, word, said] = VERDICT.exec(text(output) ?? flags.join()) ?? [];
  if (!word) return undefined;
  return ALARM.test(word) === flag(said) ? 'invalid' : 'valid';
}

/** With content switched off, OpenInference writes a marker, and ADK `{}` for both sides of a call. */
export function isWithheld(value: unknown, facts: Facts): boolean {
  return value === '__REDACTED__' || (facts.input === '{}' && facts.output === '{}' && facts.toolType !== undefined);
}

/** Logfire writes the real parent of a pending span in hex, even where its other ids are integers. */
function pendingParentOf(facts: Facts, traceId: string): string | undefined {
  const hex = spanId(facts.pendingParent);
  const idsAreIntegers = traceId.length !== 32 && /^\d+$/.test(traceId);
  return hex !== undefined && idsAreIntegers && /^[0-9a-f]+$/.test(hex) ? BigInt(`0x${hex}`).toString() : hex;
}

function nameOf(facts: Facts, role: Role, title: string | undefined): string | undefined {
  const entity = identifier(facts.entityName);
  if (role.kind === 'tool') return identifier(facts.toolName) ?? entity ?? toolNameIn(title);
  return role.kind === 'agent' ? (entity ?? identifier(facts.agentName) ?? title) : title;
}

export function draftOf(span: Span, facts: Facts, id: string, runId: string): StepDraft {
  const title = text(span.row?.title ?? facts.title) ?? span.name;
  const role = roleOf(span, facts, title);
  const { kind } = role;
  const name = (role === agentsRole(span, title) ? agentsName(title) : undefined) ?? nameOf(facts, role, title);
  const overMcp = facts.mcp !== undefined || (kind === 'tool' && /^mcp/i.test(text(facts.toolType) ?? ''));
  const draft: StepDraft = {
    id,
    runId,
    parentId: span.parentId,
    kind,
    name,
    phase: overMcp || name?.startsWith('mcp__') ? 'mcp' : role.phase,
    status: 'ok',
    startMs: span.startMs,
    endMs: span.endMs,
    plumbing: role.group,
  };

  if (kind === 'tool') draft.callId = identifier(facts.callId);
  else {
    draft.model = text(facts.model ?? facts.agentModel);
    draft.usage = role.embedding ? undefined : usageOf(facts);
    draft.costUsd = costOf(facts);
  }
  const returned = kind === 'tool' ? toolResult(facts.output) : undefined;
  if (kind === 'model') draft.outputCutOff = isCutOff(facts.finishReason);
  else if (!isWithheld(facts.output, facts)) draft.output = returned ? returned.output : facts.output;
  if (kind === 'validation') {
    if (facts.tripped === undefined) draft.result = verdictIn(facts.output ?? title);
    else draft.result = flag(facts.tripped) || facts.tripped === 'FAILED' ? 'invalid' : 'valid';
  }

  const recordType = recordTypeOf(span, facts);
  if (recordType === 'log' && kind === 'model' && span.startMs !== undefined) {
    draft.startMs = span.startMs - Number(streamedMs(title, facts));
    draft.inferredTime = true;
  }
  if (recordType === 'pending_span') {
    draft.status = 'pending';
    draft.endMs = undefined;
    draft.amends = true;
    // From the SDK the twin hangs below the real span. Logfire's database gives it the real span's ids.
    if (!span.row && span.parentId !== undefined) {
      draft.id = span.parentId;
      draft.parentId = pendingParentOf(facts, runId);
    }
  } else if (facts.deferral !== undefined) draft.status = 'paused';
  else if (recordType !== 'span_event' && isFailed(span, facts)) {
    const error = errorOf(span, facts);
    draft.status = statusOfError(error);
    if (draft.status === 'error') draft.error = error;
  } else if (returned?.failed) {
    draft.status = 'error';
    draft.error = contentText(returned.output);
  } else if (span.events.length > 0 && isInterrupted(span)) draft.status = 'paused';
  else if (span.startMs !== undefined && span.endMs === undefined && !span.badTime && !span.row) {
    draft.status = 'pending';
  }
  return draft;
}
