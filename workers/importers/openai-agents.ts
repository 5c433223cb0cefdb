// Traces and spans of the OpenAI Agents SDK, Python and JavaScript.
import * as v from 'valibot';
import type { StepContent } from '../../src/model/step.ts';
import { idOfPlace } from './drafting.ts';
import {
  errorText,
  type Fields,
  fields,
  filled,
  flag,
  identifier,
  isFields,
  items,
  merged,
  recorded,
  text,
  unlessEmpty,
  word,
} from './fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft } from './importer.ts';
import { isCutOff, readUsage } from './model-call.ts';
import { time } from './time.ts';

const signature = v.union([
  v.object({ object: v.literal('trace.span') }),
  v.object({ object: v.literal('trace'), workflow_name: v.unknown() }),
  v.object({ trace_id: v.string(), span_data: v.object({ type: v.string() }) }),
]);

const PAYLOAD_KEYS = ['input', '_input', 'output', 'response', '_response', 'result', 'data'];

function spanError(error: unknown): string | undefined {
  if (!isFields(error)) return error ? errorText(error) : undefined;
  const detail = isFields(error.data) ? recorded(error.data) : undefined;
  const cause = detail ? (detail.error ?? unlessEmpty(detail)) : error.data;
  return errorText(error.message, cause);
}

/** The provider's whole answer, where the span has it. */
function completionOf(data: Fields): Fields {
  return fields(data.response ?? data._response ?? items(data.output)[0]);
}

/** JavaScript keeps whole completions, Python bare messages or a Responses object. */
function answerOf(data: Fields): unknown {
  const completion = completionOf(data);
  if (Array.isArray(completion.choices)) return completion.choices.map((choice) => fields(choice).message ?? choice);
  return completion.output ?? filled(data.output);
}

const REQUESTS: unknown[] = [
  'function_call',
  'mcp_approval_request',
  'computer_call',
  'apply_patch_call',
  'shell_call',
];

/** JavaScript writes no span for a call that waits for approval: only the reply that asked for it tells. */
function requestsIn(answer: unknown): number {
  let count = 0;
  for (const item of items(answer)) {
    const { type, tool_calls } = fields(item);
    // A hosted shell answers within the reply.
    count += REQUESTS.includes(type) ? 1 : type === 'shell_call_output' ? -1 : items(tool_calls).length;
  }
  return Math.max(0, count);
}

function describe(draft: StepDraft, data: Fields): void {
  const custom = fields(data.data);
  const type = word(custom.sdk_span_type ?? data.type);
  draft.name = text(data.name) ?? text(type);
  switch (type) {
    case 'agent':
      draft.kind = 'agent';
      break;
    case 'generation':
    case 'response': {
      const completion = completionOf(data);
      draft.kind = 'model';
      draft.model = text(data.model) ?? text(completion.model);
      draft.name = draft.model ?? type;
      draft.usage = readUsage(data.usage) ?? readUsage(completion.usage);
      draft.requests = requestsIn(answerOf(data));
      draft.outputCutOff = isCutOff(completion);
      break;
    }
    case 'function':
      draft.kind = 'tool';
      draft.output = filled(data.output);
      if (data.mcp_data) draft.phase = 'mcp';
      break;
    case 'handoff':
      draft.kind = 'handoff';
      draft.name = `${text(data.from_agent) ?? 'Unknown agent'} → ${text(data.to_agent) ?? 'unknown agent'}`;
      break;
    case 'guardrail':
      draft.kind = 'validation';
      if (flag(data.triggered)) {
        draft.result = 'invalid';
        draft.error ??= 'Guardrail triggered';
      } else if (draft.status === 'ok') draft.result = 'valid';
      break;
    case 'mcp_tools':
      draft.label = 'List MCP tools';
      draft.phase = 'mcp';
      draft.plumbing = true;
      break;
    case 'task':
    case 'turn': {
      const structure = custom.sdk_span_type ? custom : data;
      draft.label = type === 'turn' ? `Turn ${identifier(structure.turn) ?? ''}`.trim() : text(structure.name);
      draft.plumbing = true;
      draft.usage = readUsage(structure.usage);
      break;
    }
    case 'transcription':
    case 'speech':
      draft.model = text(data.model);
  }
}

function begin(sink: Sink): RecordHandler {
  const holdersOfAgents = new Set<string | undefined>();

  return ({ value, place, asWrapper }) => {
    if (!isFields(value)) return false;
    if (value.object !== 'trace.span' && !isFields(value.span_data)) {
      const id = identifier(value.id ?? value.trace_id);
      if (!id || (value.object !== 'trace' && !('workflow_name' in value) && !('spans' in value))) return !!asWrapper;
      sink.run({ id, name: text(value.workflow_name) ?? text(value.name) }, place);
      return true;
    }
    const id = identifier(value.id ?? value.span_id);
    const runId = identifier(value.trace_id);
    if (!id || !runId) sink.problem('A span lacks its id or its trace_id.', place);
    if (!isFields(value.span_data)) sink.problem('A span has no span_data.', place);
    const error = spanError(value.error);
    const draft: StepDraft = {
      id: id ?? idOfPlace(place),
      runId: runId ?? 'unknown trace',
      parentId: identifier(value.parent_id),
      status: error ? 'error' : value.ended_at ? 'ok' : 'pending',
      error,
      startMs: time(value.started_at),
      endMs: time(value.ended_at),
    };
    if ((value.started_at && draft.startMs === undefined) || (value.ended_at && draft.endMs === undefined)) {
      sink.problem('A span has an unreadable started_at or ended_at.', place);
    }
    describe(draft, fields(value.span_data));
    if (draft.kind === 'agent' || draft.name === 'task') holdersOfAgents.add(draft.parentId);
    if (holdersOfAgents.delete(id) && draft.kind === 'tool') draft.phase = 'subagent';
    sink.step(draft, place);
    return true;
  };
}

function spanContent(span: Fields, isModel: boolean): StepContent {
  const data = fields(span.span_data);
  const completion = isModel ? completionOf(data) : {};
  return {
    input: filled(data.input ?? data._input),
    output: isModel ? answerOf(data) : filled(data.output ?? data.result),
    error: spanError(span.error) ?? (flag(data.triggered) ? 'Guardrail triggered' : undefined),
    attributes: recorded({
      instructions: completion.instructions,
      usage: completion.usage,
      finish_reason: fields(items(completion.choices)[0]).finish_reason,
      ...recorded(data, ...PAYLOAD_KEYS),
      ...(isFields(data.data) ? data.data : { data: data.data }),
      metadata: span.metadata,
    }),
  };
}

export const openaiAgentsImporter: Importer = {
  format: 'openai-agents',
  name: 'OpenAI Agents SDK',
  recognises: (value) => v.is(signature, value),
  wrappers: ['data', 'trace', 'traces', 'spans', 'span', 'item'],
  endsAreFinal: true,
  begin,
  content(records, step) {
    if (!step) return { attributes: recorded(merged(records), 'object', 'id', 'spans') };
    // The finished copy goes last, wherever the file has it.
    const finished = records.filter((record) => fields(record).ended_at);
    return spanContent(merged([...records, ...finished]), step.kind === 'model');
  },
};
