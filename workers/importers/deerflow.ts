// DeerFlow run events: a journal of things that have happened, from which the steps that spanned them are rebuilt.
import * as v from 'valibot';
import type { StepPhase, StepStatus } from '../../src/model/step.ts';
import type { RecordPlace } from '../read/record.ts';
import { bodyOf, deerflowContent, errorIn, finalToolMessage, ROOT, toolError } from './deerflow-events.ts';
import { type Fields, fields, identifier, isFields, items, number, text, time } from './fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft, Usage } from './importer.ts';
import { isCutOff } from './otel/draft.ts';
import { statusOfError } from './otel/failure.ts';

const signature = v.union([
  v.object({ event_type: v.string(), run_id: v.string(), category: v.string() }),
  v.object({ event_type: v.string(), run_id: v.string(), thread_id: v.string() }),
]);

const REQUIRED_FIELDS = ['thread_id', 'run_id', 'seq', 'category', 'content', 'metadata', 'created_at'];
const CATEGORIES = new Map([
  ['run.start', 'trace'],
  ['run.end', 'outputs'],
  ['run.error', 'error'],
  ['llm.human.input', 'message'],
  ['llm.ai.response', 'message'],
  ['llm.tool.result', 'message'],
  ['llm.error', 'trace'],
  ['context:memory', 'context'],
  ['subagent.start', 'subagent'],
  ['subagent.step', 'subagent'],
  ['subagent.end', 'subagent'],
  ['workspace_changes', 'workspace'],
]);
const STATUSES = new Map<unknown, StepStatus>([
  ['success', 'ok'],
  ['completed', 'ok'],
  ['error', 'error'],
  ['failed', 'error'],
  ['timeout', 'error'],
  ['timed_out', 'error'],
  ['interrupted', 'cancelled'],
  ['cancelled', 'cancelled'],
  ['pending', 'pending'],
  ['running', 'pending'],
]);

interface Subagent {
  lastMs: number | undefined;
  /** Its tool calls have no ids: a result answers the oldest open call of its name. */
  openCalls: { id: string; name: string | undefined }[];
}

interface Run {
  id: string;
  startMs?: number;
  endMs?: number;
  /** Whether its own start or end is in the file. A list of messages has neither. */
  bounded: boolean;
  /** The status came from the run's row, which outranks the events. */
  settled: boolean;
  /** The step of each tool call id, and the call ids that still lack their request or their result. */
  calls: Map<string, string>;
  unasked: Set<string>;
  unanswered: Set<string>;
  subagents: Map<string, Subagent>;
  /** The last error, until the lead agent gets an answer again. */
  modelError?: string;
  lastError?: string;
}

interface Event {
  run: Run;
  id: string;
  type: string;
  atMs: number | undefined;
  record: Fields;
  body: Fields;
  metadata: Fields;
  /** Drafts a step that this event tells of. */
  emit(draft: StepDraft): void;
  /** Changes a step without citing this event. */
  amend(draft: StepDraft): void;
}

function usageOf(value: unknown): Usage | undefined {
  const usage = fields(value);
  const input = number(usage.input_tokens);
  const output = number(usage.output_tokens);
  if (input === undefined && output === undefined) return undefined;
  const { cache_read, cache_creation } = fields(usage.input_token_details);
  const reasoning = number(fields(usage.output_token_details).reasoning);
  return { input, output, cached: number(cache_read), cacheWrite: number(cache_creation), reasoning };
}

function phaseOf(words: string): StepPhase | undefined {
  if (/memory/i.test(words)) return 'memory';
  if (/checkpoint|roll(?:ed)?.?back/i.test(words)) return 'runtime';
  if (/(?:^|[^a-z])mcp/i.test(words)) return 'mcp';
  return (['middleware', 'subagent'] as const).find((phase) => words.startsWith(phase));
}

/** A step that is one moment of the run. */
function moment({ id, atMs }: Event): StepDraft {
  return { id, parentId: ROOT, startMs: atMs, endMs: atMs };
}

function endRun({ run, atMs, emit }: Event, status: StepStatus, error?: string): void {
  run.bounded = true;
  emit(run.settled ? { id: ROOT, endMs: atMs } : { id: ROOT, status, error, endMs: atMs, inferredTime: false });
}

function onRunEnd(event: Event): void {
  const { run, body, emit } = event;
  // A tool that raised gets no result event. Its error message is only in the final state.
  for (const callId of run.unanswered) {
    const message = finalToolMessage(body, callId);
    if (message) emit({ id: run.calls.get(callId) ?? callId, ...toolOutcome(message) });
  }
  run.unanswered.clear();
  // `run.end` always says success, also when the model never answered and the user got an apology.
  endRun(event, run.modelError === undefined ? 'ok' : 'error', run.modelError);
}

function onRunError(event: Event): void {
  const { run, record, metadata, emit } = event;
  const error = errorIn(record);
  const status = statusOfError(error);
  if (status === 'ok') return;
  // The same exception is journaled again by every chain that it passes through.
  if (status === 'error' && text(record.content) !== (run.lastError ?? null)) {
    const name = text(metadata.error_type) ?? 'run error';
    emit({ ...moment(event), name, phase: phaseOf(error ?? '') ?? 'runtime', status, error });
  }
  run.lastError = text(record.content);
  endRun(event, status, status === 'error' ? error : undefined);
}

function onModelError(event: Event): void {
  const error = errorIn(event.record);
  event.run.lastError = text(event.record.content);
  event.run.modelError = error ?? '';
  event.emit({ id: event.id, parentId: ROOT, kind: 'model', name: 'model call', status: 'error', error, ...at(event) });
}

/** Only the end of such a step is recorded. */
function at({ atMs }: Event) {
  return { startMs: atMs, endMs: atMs, inferredTime: true };
}

function onModelResponse(event: Event): void {
  const { run, id, atMs, body, metadata, emit, amend } = event;
  const caller = text(metadata.caller) ?? 'lead_agent';
  const response = fields(body.response_metadata);
  const model = text(response.model_name ?? response.model);
  const latencyMs = number(metadata.latency_ms);
  const error = errorIn(event.record);
  const phase = phaseOf(caller);
  emit({
    id,
    parentId: ROOT,
    kind: 'model',
    name: phase ? caller : (model ?? 'model call'),
    phase,
    status: error === undefined ? 'ok' : 'error',
    error,
    ...(atMs === undefined || latencyMs === undefined ? at(event) : { startMs: atMs - latencyMs, endMs: atMs }),
    model,
    usage: usageOf(metadata.usage) ?? usageOf(body.usage_metadata),
    outputCutOff: isCutOff(response.finish_reason ?? response.stop_reason),
  });
  if (phase) return;
  run.modelError = error;
  run.lastError = undefined;
  const calls = items(body.tool_calls);
  if (calls.length === 0) emit({ id: ROOT });
  calls.forEach((call, index) => {
    const name = text(fields(call).name);
    const callId = identifier(fields(call).id) ?? `${id}.${index}`;
    const answered = run.unasked.delete(callId) ? run.calls.get(callId) : undefined;
    const stepId = answered ?? `${id}.${index}`;
    run.calls.set(callId, stepId);
    if (!answered) run.unanswered.add(callId);
    emit({ ...toolStep(stepId, name), callId, status: answered ? undefined : 'pending', startMs: atMs });
    // Subagent events bypass the journal's buffer, so they can be in the file before the call that started them.
    if (run.subagents.has(callId)) amend({ id: `subagent-${callId}`, parentId: stepId });
  });
}

function toolStep(id: string, name: string | undefined): StepDraft {
  const phase = /memory|mcp/i.test(name ?? '') ? phaseOf(name ?? '') : undefined;
  return { id, parentId: ROOT, kind: 'tool', name, phase, inferredTime: true };
}

function toolOutcome(message: Fields): Partial<StepDraft> {
  const error = toolError(message);
  return { status: error === undefined ? 'ok' : 'error', error, output: message.content };
}

function onToolResult(event: Event): void {
  const { run, id, atMs, body, emit } = event;
  // A command can add any kind of message to the state.
  if (body.type !== undefined && body.type !== 'tool') {
    emit({ ...moment(event), name: 'message added', plumbing: true });
    return;
  }
  const callId = identifier(body.tool_call_id) ?? id;
  const asked = run.calls.get(callId);
  if (!asked) {
    run.calls.set(callId, id);
    run.unasked.add(callId);
  }
  run.unanswered.delete(callId);
  const step = asked ? { id: asked } : { ...toolStep(id, text(body.name)), callId, startMs: atMs };
  emit({ ...step, ...toolOutcome(body), endMs: atMs });
}

function onSubagent(event: Event): void {
  const { run, id, type, atMs, body, metadata, emit, amend } = event;
  const taskId = identifier(body.task_id ?? metadata.task_id) ?? id;
  const agentId = `subagent-${taskId}`;
  let subagent = run.subagents.get(taskId);
  if (!subagent) {
    subagent = { lastMs: atMs, openCalls: [] };
    run.subagents.set(taskId, subagent);
    const parentId = run.calls.get(taskId) ?? ROOT;
    amend({
      id: agentId,
      parentId,
      kind: 'agent',
      name: 'subagent',
      phase: 'subagent',
      status: 'pending',
      startMs: atMs,
    });
  }
  const inside = { parentId: agentId, phase: 'subagent', inferredTime: true } as const;
  if (type === 'subagent.start') emit({ id: agentId, label: text(body.description), startMs: atMs });
  else if (type === 'subagent.end') {
    const status = STATUSES.get(body.status) ?? 'ok';
    const error = errorIn(event.record);
    emit({ id: agentId, status, error, endMs: atMs, model: text(body.model_name), usage: usageOf(body.usage) });
    if (status !== 'ok') for (const call of subagent.openCalls.splice(0)) amend({ id: call.id, status: 'cancelled' });
  } else if (body.kind === 'tool') {
    const name = text(body.tool_name);
    const position = subagent.openCalls.findIndex((call) => name === undefined || call.name === name);
    const step = position < 0 ? { id, name, startMs: atMs } : subagent.openCalls.splice(position, 1)[0];
    emit({ ...inside, ...step, kind: 'tool', ...toolOutcome({ content: body.text }), endMs: atMs });
  } else {
    emit({ ...inside, id, kind: 'model', name: 'model call', startMs: subagent.lastMs, endMs: atMs });
    for (const [index, call] of items(body.tool_calls).entries()) {
      const open = { id: `${id}.${index}`, name: text(fields(call).name) };
      subagent.openCalls.push(open);
      emit({ ...inside, ...open, kind: 'tool', status: 'pending', startMs: atMs });
    }
  }
  subagent.lastMs = atMs;
}

/** A guardrail denies one call. A provider's safety stop drops all that the model had asked for. */
function onCheck(event: Event, name: string): void {
  const { run, atMs, body, emit, amend } = event;
  const changes = fields(body.changes);
  const denied = name !== 'guardrail' || changes.allow === false || /^deny/.test(text(body.action) ?? '');
  const callId = identifier(changes.tool_call_id);
  const judges = callId === undefined ? undefined : run.calls.get(callId);
  const error = errorIn(event.record);
  const outcome = denied ? ({ result: 'invalid' } as const) : ({ result: error ? 'unknown' : 'valid' } as const);
  const status = !denied && error ? 'error' : 'ok';
  emit({ ...moment(event), kind: 'validation', name, phase: 'middleware', judges, status, error, ...outcome });
  if (!denied) return;
  for (const stopped of name === 'guardrail' ? [callId ?? ''] : [...run.unanswered]) {
    const id = run.calls.get(stopped);
    if (id !== undefined && run.unanswered.delete(stopped)) amend({ id, status: 'cancelled', endMs: atMs });
  }
}

/** Middleware audits, memory, workspace changes, and event types that the contract may gain. */
function onNotice(event: Event): void {
  const { type, body, record, emit } = event;
  const name = type.replace(/^middleware:/, '');
  if (name === 'guardrail' || name === 'safety_termination') {
    onCheck(event, name);
    return;
  }
  const error = errorIn(record);
  if (type === 'run.delivery' && typeof body.satisfied === 'boolean') {
    const result = body.satisfied ? 'valid' : 'invalid';
    emit({ ...moment(event), kind: 'validation', name: 'delivery', phase: 'runtime', result, error });
    return;
  }
  emit({
    ...moment(event),
    name,
    label: type === 'context:memory' ? 'Recalled memory' : undefined,
    phase: phaseOf(type) ?? 'runtime',
    status: error === undefined ? 'ok' : 'error',
    error,
    plumbing: type === 'run.delivery' || name === 'skill_secrets',
  });
}

function onRunStart({ run, atMs, body, metadata, emit }: Event): void {
  const chain = body.chain === 'unknown' ? undefined : text(body.chain);
  const name = text(metadata.agent_name) ?? chain;
  // A goal continuation starts the graph again within the same run.
  const status = run.bounded || run.settled ? undefined : 'pending';
  run.bounded = true;
  emit({ id: ROOT, name, status, startMs: run.startMs ?? atMs, inferredTime: false });
}

const HANDLERS = new Map<string, (event: Event) => void>([
  ['run.start', onRunStart],
  ['run.end', onRunEnd],
  ['run.error', onRunError],
  ['llm.human.input', ({ emit }) => emit({ id: ROOT })],
  ['llm.ai.response', onModelResponse],
  ['ai_message', onModelResponse],
  ['llm.tool.result', onToolResult],
  ['llm.error', onModelError],
  ['subagent.start', onSubagent],
  ['subagent.step', onSubagent],
  ['subagent.end', onSubagent],
]);

/** The run's row from the runs API or table: the only place where a timeout, a cancel or a rollback is recorded. */
function onRunRow(event: Event, status: StepStatus): void {
  const { run, record, emit } = event;
  const error = status === 'error' ? errorIn(record) : undefined;
  const endMs = status === 'pending' ? undefined : time(record.updated_at);
  if (error && /roll(?:ed)?.?back/i.test(error)) {
    const step = { id: 'rollback', parentId: ROOT, name: 'checkpoint rollback', startMs: endMs, endMs };
    emit({ ...step, phase: 'runtime', status, error, inferredTime: true });
  }
  run.settled = true;
  run.bounded = true;
  emit({ id: ROOT, status, error, endMs });
}

function checkContract(record: Fields, type: string, atMs: number | undefined): string | undefined {
  const missing = REQUIRED_FIELDS.filter((field) => record[field] === undefined);
  if (missing.length > 0) return `A run event lacks ${missing.join(', ')}.`;
  if (atMs === undefined) return 'A run event has a time that cannot be read.';
  const category = type.startsWith('middleware:') ? 'middleware' : CATEGORIES.get(type);
  if (category && category !== record.category) return `A run event is not in its type's category, ${category}.`;
  const needsObject = category === 'message' || category === 'subagent' || category === 'middleware';
  return needsObject && !isFields(bodyOf(record)) ? 'The content of a run event is not an object.' : undefined;
}

function begin(sink: Sink): RecordHandler {
  const runs = new Map<string, Run>();

  function runOf(id: string): Run {
    let run = runs.get(id);
    if (!run) {
      const open = { calls: new Map(), unasked: new Set<string>(), unanswered: new Set<string>() };
      run = { id, bounded: false, settled: false, subagents: new Map(), ...open };
      runs.set(id, run);
      sink.step({ id: ROOT, runId: id, kind: 'agent', name: 'lead_agent' });
    }
    return run;
  }

  function eventOf(record: Fields, type: string, place: RecordPlace): Event {
    const run = runOf(identifier(record.run_id) ?? `file-${place.source + 1}`);
    return {
      run,
      id: `event-${identifier(record.seq) ?? `${place.source}-${place.ranges[0]}`}`,
      type,
      atMs: time(record.created_at),
      record,
      body: fields(bodyOf(record)),
      metadata: fields(record.metadata ?? record.event_metadata),
      emit: (draft) => sink.step(Object.assign(draft, { runId: run.id }), place),
      amend: (draft) => sink.step(Object.assign(draft, { runId: run.id })),
    };
  }

  /** Until the run's own events say otherwise, it spans the events that were seen. */
  function stretch({ run, atMs, amend }: Event): void {
    if (atMs === undefined) return;
    const earlier = run.startMs === undefined || atMs < run.startMs;
    run.startMs = earlier ? atMs : run.startMs;
    run.endMs = Math.max(atMs, run.endMs ?? atMs);
    if (earlier) amend({ id: ROOT, startMs: atMs, inferredTime: true });
  }

  return ({ value, place, asWrapper }) => {
    if (!isFields(value)) return false;
    const type = text(value.event_type);
    if (type === undefined) {
      const status = value.run_id === undefined ? undefined : STATUSES.get(value.status);
      if (status) onRunRow(eventOf(value, '', place), status);
      if (value.has_more === true) sink.problem('This is one page of a longer list. Open the others with it.', place);
      return status !== undefined || asWrapper !== null;
    }
    const event = eventOf(value, type, place);
    const breach = checkContract(value, type, event.atMs);
    if (breach) sink.problem(breach, place);
    stretch(event);
    (HANDLERS.get(type) ?? onNotice)(event);
    return true;
  };
}

export const deerflowImporter: Importer = {
  format: 'deerflow',
  recognises: (value) => v.is(signature, value),
  wrappers: ['events', 'data', 'run', 'runs'],
  begin,
  content: deerflowContent,
};
