import type { StepResult } from '../../../src/model/step.ts';
import { statusOfError } from '../control-flow.ts';
import { phaseOfTool } from '../drafting.ts';
import { contentText, flag, identifier, isFields, text } from '../fields.ts';
import type { StepDraft } from '../importer.ts';
import { stoppedAtLimit } from '../model-call.ts';
import { type Span, spanId } from './containers.ts';
import type { Facts } from './dialects.ts';
import { errorOf, isFailed, isInterrupted } from './failure.ts';
import { agentsName, agentsRole, streamedMs } from './logfire.ts';
import { nameOf, recordTypeOf, roleOf } from './role.ts';
import { toolResult } from './tool-payloads.ts';
import { costOf, usageOf } from './usage.ts';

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
    phase: overMcp ? 'mcp' : (phaseOfTool(name) ?? role.phase),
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
  if (kind === 'model') draft.outputCutOff = stoppedAtLimit(facts.finishReason);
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
