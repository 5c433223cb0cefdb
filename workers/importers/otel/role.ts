// What kind of step a span is, and what it is called.

import { identifier } from '../fields.ts';
import type { Span } from './containers.ts';
import { type Facts, type Role, roleOfOperation } from './dialects.ts';
import { isFailed } from './failure.ts';
import { agentsRole, opensStream, streamedMs } from './logfire.ts';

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

export function roleOf(span: Span, facts: Facts, title: string | undefined): Role {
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

export function nameOf(facts: Facts, role: Role, title: string | undefined): string | undefined {
  const entity = identifier(facts.entityName);
  if (role.kind === 'tool') return identifier(facts.toolName) ?? entity ?? toolNameIn(title);
  return role.kind === 'agent' ? (entity ?? identifier(facts.agentName) ?? title) : title;
}
