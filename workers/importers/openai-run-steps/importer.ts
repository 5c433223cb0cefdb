// Run steps of the Assistants API and compatible services, as lists or saved streams. A step is one model call,
// and its tool calls are its children.
import * as v from 'valibot';
import type { StepStatus } from '../../../src/model/step.ts';
import type { RecordPlace } from '../../read/record.ts';
import { type Fields, fields, flag, identifier, isFields, number, text, word } from '../fields.ts';
import type { Importer, RecordHandler, Sink } from '../importer.ts';
import { isCutOff, readUsage } from '../model-call.ts';
import { content } from './content.ts';
import { bodyOf, callsOf, detailsOf, endOf, errorOf, outputOf, requiredCalls, startOf } from './records.ts';
import { matchRequests } from './requests.ts';

const signature = v.union([
  v.object({ object: v.literal('thread.run.step') }),
  v.object({ step_details: v.object({}), run_id: v.string() }),
  v.object({ stepDetails: v.object({}), runId: v.string() }),
]);

const STATUSES = new Map<string, StepStatus>([
  ['completed', 'ok'],
  ['failed', 'error'],
  ['expired', 'error'],
  ['cancelled', 'cancelled'],
  ['incomplete', 'cancelled'],
  ['requires_action', 'paused'],
  ['queued', 'pending'],
  ['in_progress', 'pending'],
  ['cancelling', 'pending'],
]);

interface RunState {
  id: string;
  steps: StepState[];
  /** Lists are newest first, unless their times or a stream's events show otherwise. */
  oldestFirst: boolean;
  ended?: boolean;
  model?: string;
}

interface StepState {
  id: string;
  run: RunState;
  position: number;
  callIds: string[];
  startMs?: number;
  endMs?: number;
  ended?: boolean;
}

/** Times are whole seconds, so ties are common: the step that ended first began first, and then the file decides. */
function orderOf({ run, position, startMs = 0, endMs }: StepState): number {
  const seconds = endMs === undefined ? 1000 : Math.min(999, Math.round(Math.max(0, endMs - startMs) / 1000));
  return seconds * 1e4 + (run.oldestFirst ? position : -position);
}

function begin(sink: Sink): RecordHandler {
  const runs = new Map<string, RunState>();
  const steps = new Map<string, StepState>();
  const callOwners = new Map<string, StepState>();
  const requests = matchRequests(sink);
  /** A message and the step that wrote it come in either order. */
  const writers = new Map<unknown, StepState>();
  const messages = new Map<unknown, { place: RecordPlace; outputCutOff?: true }>();
  let latest: StepState | undefined;

  const runOf = (id: string, record: Fields) => {
    const known = runs.get(id);
    if (known) return known;
    const run: RunState = { id, steps: [], oldestFirst: false };
    runs.set(id, run);
    sink.run({ id, name: 'Assistant run' });
    requests.addRun(id, record);
    return run;
  };
  const turnAround = (run: RunState) => {
    if (run.oldestFirst) return;
    run.oldestFirst = true;
    for (const step of run.steps) sink.step({ id: step.id, runId: run.id, order: orderOf(step) });
  };

  const pairMessage = (messageId: unknown) => {
    const writer = writers.get(messageId);
    const message = messages.get(messageId);
    if (!writer || !message) return;
    messages.delete(messageId);
    sink.step({ id: writer.id, runId: writer.run.id, outputCutOff: message.outputCutOff }, message.place);
  };

  const addCall = (
    step: StepState,
    call: Fields,
    index: number,
    status: StepStatus,
    place: RecordPlace,
    error?: string,
  ) => {
    const callId = identifier(call.id);
    const byPosition = `${step.id}#${index}`;
    const held = step.callIds[index];
    const isNew = callId !== undefined && !callOwners.has(callId) && held !== byPosition;
    const id = isNew ? callId : (held ?? byPosition);
    if (index <= step.callIds.length) step.callIds[index] = id;
    callOwners.set(id, step);
    const { run, startMs, endMs } = step;
    const name = text(bodyOf(call).name) ?? (call.function ? undefined : text(call.type));
    const output = outputOf(call);
    sink.step(
      { id, runId: run.id, parentId: step.id, kind: 'tool', name, callId, status, error, output, startMs, endMs },
      place,
    );
  };

  const onStep = (record: Fields, place: RecordPlace) => {
    const id = identifier(record.id);
    const runId = identifier(record.run_id ?? record.runId);
    if (!id) return sink.problem('A run step has no id, so it was left out.', place, true);
    if (!runId) sink.problem('A run step has no run_id.', place);
    const run = runOf(runId ?? latest?.run.id ?? 'unknown run', record);
    const known = STATUSES.get(word(record.status));
    if (!known) sink.problem('A run step has an unknown status.', place);
    const status = known ?? 'pending';
    const startMs = startOf(record);
    if (startMs === undefined) sink.problem('A run step has no readable created_at.', place);
    let step = steps.get(id);
    // One that began at another time only shares the id.
    if (!step || Math.abs(Number(step.startMs) - Number(startMs)) >= 1) {
      if ((run.steps.at(-1)?.startMs ?? Number.NaN) < (startMs ?? Number.NaN)) turnAround(run);
      step = { id, run, position: run.steps.length, callIds: [] };
      steps.set(id, step);
      run.steps.push(step);
    }
    latest = step;
    if (step.ended && status === 'pending') return;
    Object.assign(step, { startMs, endMs: endOf(record), ended: status !== 'pending' });

    const details = detailsOf(record);
    const name = word(record.type ?? details.type);
    const error = status === 'error' ? errorOf(record) : undefined;
    sink.step(
      {
        id,
        runId: run.id,
        kind: 'model',
        name: text(name),
        label: name === 'tool_calls' ? 'Use tools' : name === 'message_creation' ? 'Write a message' : undefined,
        status,
        error,
        startMs,
        endMs: step.endMs,
        order: orderOf(step),
        model: run.model,
        usage: readUsage(record.usage),
      },
      place,
    );
    const calls = callsOf(details);
    for (const [index, call] of calls.entries()) {
      const answeredInTime = word(record.status) === 'expired' && outputOf(call) !== undefined;
      if (answeredInTime) addCall(step, call, index, 'ok', place);
      else addCall(step, call, index, status, place, error);
    }
    // A step that is stopped may close without repeating the calls that its deltas began.
    for (const callId of step.ended ? step.callIds.slice(calls.length) : []) {
      sink.step({ id: callId, runId: run.id, status, error, endMs: step.endMs }, place);
    }
    const creation = fields(details.message_creation ?? details.messageCreation);
    const messageId = creation.message_id ?? creation.messageId;
    if (!messageId) return;
    writers.set(messageId, step);
    pairMessage(messageId);
  };

  const onDelta = (record: Fields, place: RecordPlace) => {
    const step = steps.get(identifier(record.id) ?? '');
    if (!step || step.ended) return;
    turnAround(step.run);
    for (const call of callsOf(detailsOf(fields(record.delta)))) {
      addCall(step, call, number(call.index) ?? 0, 'pending', place);
    }
  };

  const onRun = (record: Fields, place: RecordPlace) => {
    const id = identifier(record.id);
    if (!id) return sink.problem('A run has no id, so it was left out.', place, true);
    const run = runOf(id, record);
    const status = STATUSES.get(word(record.status));
    const model = text(record.model);
    if (model && model !== run.model) for (const step of run.steps) sink.step({ id: step.id, runId: id, model });
    run.model = model ?? run.model;
    const isOpen = status === 'pending' || status === 'paused';
    if (word(record.status) === 'queued') turnAround(run);
    if (run.ended && isOpen) return;
    run.ended = !isOpen;
    sink.run({ id, status, error: errorOf(record), startMs: startOf(record), endMs: endOf(record) }, place);
    const waiting = status === 'paused' ? run.steps.findLast((step) => !step.ended) : undefined;
    if (!waiting) return;
    sink.step({ id: waiting.id, runId: id, status });
    for (const call of requiredCalls(record)) {
      const index = waiting.callIds.indexOf(identifier(call.id) ?? '');
      addCall(waiting, call, index < 0 ? waiting.callIds.length : index, 'paused', place);
    }
  };

  const onMessage = (record: Fields, place: RecordPlace) => {
    if (word(record.role) === 'user') return requests.addMessage(record, place);
    messages.set(record.id, { place, outputCutOff: isCutOff(record) });
    pairMessage(record.id);
  };

  return ({ value, place, asWrapper }) => {
    if (!isFields(value)) return value === '[DONE]';
    const type = word(value.object);
    if (type === 'thread.run.step' || value.step_details || value.stepDetails) onStep(value, place);
    else if (type === 'thread.run.step.delta') onDelta(value, place);
    else if (type === 'thread.run') onRun(value, place);
    else if (type === 'thread.message') onMessage(value, place);
    else if (asWrapper || type === 'list') {
      const hasMore = value.has_more ?? value.hasMore;
      // Each page overrules the one before, so the last decides whether steps are missing.
      if (latest && hasMore != null) sink.run({ id: latest.run.id, partial: flag(hasMore) });
      return true;
    } else return type.startsWith('thread') || type === 'assistant' || value.event === 'done';
    if (type === 'thread.run' || type === 'thread.message') latest = undefined;
    return true;
  };
}

export const openaiRunStepsImporter: Importer = {
  format: 'openai-run-steps',
  name: 'OpenAI run steps',
  recognises: (value) => v.is(signature, value),
  wrappers: ['data', 'body', 'steps', 'run', 'messages'],
  begin,
  content,
};
