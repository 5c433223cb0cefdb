// AgentView JSONL in its three dialects: SDK spans, the MCP proxy's messages and dashboard sessions.
import * as v from 'valibot';
import { RESULTS, type StepContent, type StepKind, type StepResult, type StepStatus } from '../../src/model/step.ts';
import type { RecordPlace } from '../read/record.ts';
import {
  errorText,
  type Fields,
  fields,
  identifier,
  isFields,
  items,
  merged,
  number,
  oneOf,
  recorded,
  text,
  unlessEmpty,
  word,
} from './fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft } from './importer.ts';
import { time } from './time.ts';

const eventOf = (...types: string[]) => v.pipe(v.string(), v.toLowerCase(), v.picklist(types));
const signature = v.union([
  v.object({ event_type: eventOf('run_start', 'span_end', 'run_end'), run_id: v.unknown(), payload: v.object({}) }),
  v.object({
    event_type: eventOf('session_start', 'activity_start', 'activity_end', 'session_end'),
    session_id: v.unknown(),
    recorded_at: v.unknown(),
  }),
]);

const KINDS: StepKind[] = ['agent', 'tool', 'model', 'retrieval', 'validation'];

/** Execution statuses, activity statuses and session states. Any other means that it ran. */
const STATUSES = new Map<string, StepStatus>([
  ['error', 'error'],
  ['timeout', 'error'],
  ['failed', 'error'],
  ['exited_with_error', 'error'],
  ['cancelled', 'cancelled'],
  ['interrupted', 'cancelled'],
  ['in_progress', 'pending'],
  ['active', 'pending'],
  ['started', 'pending'],
]);

const LOGGING_LAG_MS = 100;
const MCP_HOUSEKEEPING = /^(?:initialize|ping|notifications\/.*|logging\/.*|.*\/list)$/;

function statusOf(value: unknown): StepStatus {
  return STATUSES.get(word(value)) ?? 'ok';
}

function resultOf(span: Fields): StepResult | undefined {
  return oneOf(RESULTS, word(fields(span.validation_result).status ?? span.result_status));
}

function errorOf(span: Fields): string | undefined {
  const { type, code, message = text(span.error) } = fields(span.error);
  const verdict = fields(span.validation_result);
  return (
    errorText(word(span.execution_status) === 'timeout' ? 'Timeout' : undefined, type, code, message) ??
    (resultOf(span) === 'invalid' ? errorText(verdict.category, verdict.message) : undefined)
  );
}

/** The parts of a step that an MCP request decides. */
function mcpRequest(mcp: Fields, fallbackName?: string): Partial<StepDraft> {
  const method = text(mcp.method) ?? fallbackName;
  const tool = text(mcp.tool_name);
  return {
    kind: tool || method === 'tools/call' ? 'tool' : 'other',
    name: tool ?? method,
    phase: 'mcp',
    plumbing: MCP_HOUSEKEEPING.test(method ?? ''),
  };
}

function begin(sink: Sink): RecordHandler {
  /** Step ids of unanswered requests. Each side numbers its own, and 1 is not "1". */
  const requests = new Map<string, string>();
  /** The proxy logs each direction on its own thread, so a quick response can be written just before its request. */
  const earlyResponses = new Map<string, { id: string; endMs?: number }>();
  const activities = new Set<string>();

  const proxyMessage = (draft: StepDraft, span: Fields, mcp: Fields, place: RecordPlace) => {
    const requestId = mcp.request_id ?? undefined;
    const fromClient = word(mcp.message_direction) === 'client_to_server';
    // A request and its response share a key, which names the side that asked.
    const key = `${draft.runId} ${fromClient === !!mcp.method} ${typeof requestId} ${identifier(requestId)}`;
    if (mcp.method) {
      Object.assign(draft, mcpRequest(mcp));
      if (requestId === undefined) return draft;
      const early = earlyResponses.get(key);
      earlyResponses.delete(key);
      if (early?.endMs && draft.startMs && draft.startMs - early.endMs <= LOGGING_LAG_MS) {
        const startMs = Math.min(early.endMs, draft.startMs);
        return { ...draft, id: early.id, status: undefined, startMs, endMs: undefined, inferredTime: true };
      }
      requests.set(key, draft.id);
      draft.status = 'pending';
      draft.endMs = undefined;
      return draft;
    }
    const id = requests.get(key);
    requests.delete(key);
    const { runId, status, result, error, endMs } = draft;
    if (id) return { id, runId, status, result, error, endMs };
    if (requestId !== undefined) sink.problem('An MCP response has no request before it.', place);
    earlyResponses.set(key, { id: draft.id, endMs });
    return { ...draft, ...mcpRequest(mcp, text(span.name)) };
  };

  const spanEnd = (event: Fields, runId: string, place: RecordPlace) => {
    const span = fields(event.payload);
    const id = identifier(span.id ?? event.event_id);
    if (!id) return sink.problem('A span has no id, so it was left out.', place, true);
    const kind = oneOf(KINDS, word(span.kind));
    const parentId = identifier(span.parent_id);
    const draft: StepDraft = {
      id,
      runId,
      parentId,
      kind,
      name: text(span.name),
      label: text(span.label),
      status: statusOf(span.execution_status),
      result: resultOf(span),
      error: errorOf(span),
      startMs: time(span.started_at),
      endMs: time(span.ended_at),
      model: kind === 'model' ? text(fields(span.attributes).model_id) : undefined,
      judges: kind === 'validation' ? (identifier(span.validates) ?? parentId) : undefined,
    };
    if (!kind) sink.problem('A span has a kind other than AGENT, TOOL, MODEL, RETRIEVAL or VALIDATION.', place);
    if (draft.startMs === undefined || draft.endMs === undefined) {
      sink.problem('A span has no readable started_at or ended_at.', place);
    }
    const mcp = event.mcp_metadata;
    sink.step(isFields(mcp) && mcp.message_direction ? proxyMessage(draft, span, mcp, place) : draft, place);
  };

  const activity = (event: Fields, runId: string, place: RecordPlace, ends: boolean) => {
    const id = identifier(event.activity_id);
    if (!id) return sink.problem('An activity has no activity_id, so it was left out.', place, true);
    const at = time(event.recorded_at);
    const key = `${runId} ${id}`;
    if (at === undefined) sink.problem('An activity has no readable recorded_at.', place);
    if (!ends) {
      activities.add(key);
      return sink.step({ id, runId, ...mcpRequest(fields(event.mcp_metadata)), status: 'pending', startMs: at }, place);
    }
    const status = statusOf(event.status);
    const result = word(event.status) === 'empty' ? 'empty' : status === 'ok' ? 'valid' : undefined;
    const error = status === 'error' ? (errorOf(event) ?? text(event.result_summary)) : undefined;
    const draft: StepDraft = { id, runId, phase: 'mcp', status, result, error, endMs: at };
    if (!activities.has(key)) {
      sink.problem('An activity ends without having started.', place);
      const durationMs = number(event.duration_ms);
      if (at !== undefined && durationMs !== undefined) {
        draft.startMs = at - durationMs;
        draft.inferredTime = true;
      }
    }
    sink.step(draft, place);
  };

  return ({ value: event, place }) => {
    if (!isFields(event) || !event.event_type) return false;
    const payload = fields(event.payload);
    const id = identifier(event.run_id ?? payload.run_id ?? event.session_id);
    if (!id) return false;
    if (event.schema_version != null && identifier(event.schema_version) !== '0.1') {
      sink.problem('The schema_version is not 0.1. The file was read as if it were.', place);
    }
    const type = word(event.event_type);
    if (type === 'span_end') spanEnd(event, id, place);
    else if (type === 'activity_start' || type === 'activity_end') activity(event, id, place, type === 'activity_end');
    else if (type === 'run_start' || type === 'session_start') {
      const startMs = time(payload.started_at ?? event.recorded_at);
      sink.run({ id, name: text(payload.name ?? event.server_name), status: 'pending', startMs }, place);
    } else if (type === 'run_end' || type === 'session_end') {
      const status = statusOf(payload.execution_status ?? event.state);
      sink.run({ id, status, error: runError(event), endMs: time(payload.ended_at ?? event.recorded_at) }, place);
    } else return false;
    return true;
  };
}

function runError(event: Fields): string | undefined {
  if (word(event.state) !== 'exited_with_error') return errorOf(fields(event.payload));
  return `The server exited with ${event.exit_code == null ? 'an error' : `code ${identifier(event.exit_code)}`}`;
}

function runContent(events: Fields[]): StepContent {
  const { query, ...metadata } = merged(events.map((event) => fields(event.payload).metadata));
  const event = merged(events);
  const { server_name, state, exit_code } = event;
  return {
    input: query,
    error: runError(event),
    attributes: recorded({ ...metadata, ...fields(event.mcp_metadata), server_name, state, exit_code }),
  };
}

function stepContent(events: Fields[]): StepContent {
  const first = fields(events[0]);
  const span = merged(events.map((event) => event.payload ?? event));
  const attributes = fields(fields(first.payload).attributes);
  const traceback = text(fields(span.error).traceback);
  const error = errorOf(span);
  return {
    input: attributes.user_query,
    output: span.validation_result ?? span.result_summary,
    error: traceback ? `${error ?? ''}\n\n${traceback}`.trim() : error,
    attributes: recorded({
      ...attributes,
      ...fields(first.mcp_metadata),
      execution_status: span.execution_status ?? span.status,
      result_status: span.result_status,
      duration_ms: span.duration_ms,
      events: unlessEmpty(items(span.events)),
    }),
  };
}

export const agentviewImporter: Importer = {
  format: 'agentview',
  name: 'AgentView',
  recognises: (value) => v.is(signature, value),
  wrappers: [],
  endsAreFinal: true,
  begin,
  content: (records, step) => (step ? stepContent : runContent)(records.map(fields)),
};
