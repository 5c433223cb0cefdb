// DeerFlow run events: a journal of things that have happened, from which the steps that spanned them are rebuilt.
import * as v from 'valibot';
import type { StepStatus } from '../../../src/model/step.ts';
import type { RecordPlace } from '../../read/record.ts';
import { statusOfError } from '../control-flow.ts';
import { idOfPlace, MORE_PAGES, runOfFile } from '../drafting.ts';
import { type Fields, fields, identifier, isFields, items, number, text } from '../fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft } from '../importer.ts';
import { isCutOff, readUsage } from '../model-call.ts';
import { time } from '../time.ts';
import { content } from './content.ts';
import { checkContract } from './contract.ts';
import { onNotice } from './notices.ts';
import { bodyOf, errorIn, finalToolMessages, metadataOf, ROOT } from './records.ts';
import { type Event, moment, phaseOf, type Run, STATUSES, toolResult } from './run.ts';
import { onSubagent, startedBy } from './subagents.ts';

const signature = v.union([
  v.object({ event_type: v.string(), run_id: v.string(), category: v.string() }),
  v.object({ event_type: v.string(), run_id: v.string(), thread_id: v.string() }),
]);

function endRun({ run, atMs, emit }: Event, status: StepStatus, error?: string): void {
  run.bounded = true;
  emit(run.settled ? { id: ROOT, endMs: atMs } : { id: ROOT, status, error, endMs: atMs });
}

function onRunEnd(event: Event): void {
  const { run, body, emit } = event;
  // A tool that raised gets no result event. Its error message is only in the final state.
  const messages = run.unanswered.size > 0 ? finalToolMessages(body) : undefined;
  for (const [callId, id] of run.unanswered) {
    const message = messages?.get(callId);
    if (message) emit(toolResult(id, message));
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
  event.emit({ ...moment(event), kind: 'model', name: 'model call', status: 'error', error, inferredTime: true });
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
    startMs: atMs === undefined ? undefined : atMs - (latencyMs ?? 0),
    endMs: atMs,
    inferredTime: latencyMs === undefined,
    model,
    usage: readUsage(metadata.usage) ?? readUsage(body.usage_metadata),
    outputCutOff: isCutOff(response),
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
    const asked = { id: answered?.id ?? `${id}.${index}`, askedMs: atMs };
    run.calls.set(callId, asked);
    if (!answered) run.unanswered.set(callId, asked.id);
    // A pending draft would not replace the start that an earlier result had to assume.
    emit(toolStep(asked.id, name, callId, atMs, answered ? undefined : 'pending'));
    // Subagent events bypass the journal's buffer, so they can be in the file before the call that started them.
    if (run.subagents.has(callId)) amend(startedBy(callId, asked));
  });
}

function toolStep(
  id: string,
  name: string | undefined,
  callId: string,
  startMs?: number,
  status?: StepStatus,
): StepDraft {
  const phase = /memory|mcp/i.test(name ?? '') ? phaseOf(name ?? '') : undefined;
  return { id, parentId: ROOT, kind: 'tool', name, phase, callId, status, startMs, inferredTime: true };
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
    run.calls.set(callId, { id });
    run.unasked.add(callId);
    event.amend(toolStep(id, text(body.name), callId, atMs));
  }
  run.unanswered.delete(callId);
  emit(toolResult(asked?.id ?? id, body, atMs));
}

function onRunStart({ run, body, metadata, emit }: Event): void {
  const chain = body.chain === 'unknown' ? undefined : text(body.chain);
  const name = text(metadata.agent_name) ?? chain;
  // A goal continuation starts the graph again within the same run.
  const status = run.bounded || run.settled ? undefined : 'pending';
  run.bounded = true;
  emit({ id: ROOT, name, status });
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

function inRun(draft: StepDraft, run: Run): StepDraft {
  draft.runId = run.id;
  return draft;
}

function begin(sink: Sink): RecordHandler {
  const runs = new Map<string, Run>();

  function runOf(id: string): Run {
    let run = runs.get(id);
    if (!run) {
      run = { id, calls: new Map(), unasked: new Set(), unanswered: new Map(), subagents: new Map() };
      runs.set(id, run);
      sink.step({ id: ROOT, runId: id, kind: 'agent', name: 'lead_agent' });
    }
    return run;
  }

  function eventOf(record: Fields, type: string, place: RecordPlace): Event {
    const run = runOf(identifier(record.run_id) ?? runOfFile(place));
    const seq = identifier(record.seq);
    return {
      run,
      id: seq === undefined ? idOfPlace(place) : `event-${seq}`,
      type,
      atMs: time(record.created_at),
      record,
      body: fields(bodyOf(record)),
      metadata: metadataOf(record),
      emit: (draft) => sink.step(inRun(draft, run), place),
      amend: (draft) => sink.step(inRun(draft, run)),
    };
  }

  /** The file's order is not that of time, and a list of messages has no `run.start`. */
  function noteStart({ run, atMs, amend }: Event): void {
    if (atMs === undefined || atMs >= (run.startMs ?? Infinity)) return;
    run.startMs = atMs;
    amend({ id: ROOT, startMs: atMs });
  }

  return ({ value, place, asWrapper, damaged }) => {
    if (!isFields(value)) return false;
    const type = text(value.event_type);
    if (type === undefined) {
      const status = value.run_id === undefined ? undefined : STATUSES.get(value.status);
      if (status) onRunRow(eventOf(value, '', place), status);
      if (value.has_more === true) sink.problem(MORE_PAGES, place);
      return status !== undefined || asWrapper !== null;
    }
    if (damaged && value.run_id === undefined) return true;
    const event = eventOf(value, type, place);
    const breach = checkContract(value, type, event.atMs);
    if (breach && !damaged) sink.problem(breach, place);
    noteStart(event);
    (HANDLERS.get(type) ?? onNotice)(event);
    return true;
  };
}

export const deerflowImporter: Importer = {
  format: 'deerflow',
  name: 'DeerFlow',
  recognises: (value) => v.is(signature, value),
  wrappers: ['events', 'data', 'run', 'runs'],
  begin,
  content,
};
