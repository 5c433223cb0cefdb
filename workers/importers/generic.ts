// A flat list of tool calls, as Tool Call Trace takes it or as it writes it out under `calls`.
import * as v from 'valibot';
import type { StepStatus } from '../../src/model/step.ts';
import type { Wrapper } from '../read/record.ts';
import { errorText, identifier, isFields, merged, recorded, text, word } from './fields.ts';
import type { Importer, RecordHandler, Sink } from './importer.ts';
import { time } from './time.ts';

const signature = v.union([
  v.object({ name: v.string(), start_time_ms: v.unknown() }),
  // Without its times, a call is told from other formats' steps only by having no other fields.
  v.strictObject({
    id: v.unknown(),
    name: v.string(),
    status: v.string(),
    input: v.unknown(),
    output: v.optional(v.unknown()),
    error: v.optional(v.unknown()),
  }),
]);

const STATUSES = new Map<string, StepStatus>([
  ['success', 'ok'],
  ['completed', 'ok'],
  ['error', 'error'],
  ['failed', 'error'],
  ['cancelled', 'cancelled'],
  ['pending', 'pending'],
  ['in_progress', 'pending'],
]);

interface CallList {
  runId: string;
  /** Whether each call so far is still pending. */
  calls: Map<string, boolean>;
}

function begin(sink: Sink): RecordHandler {
  const lists = new Map<Wrapper | number, CallList>();
  const runIds = new Set<string>();

  // Nothing links two lists, so calls of equal id in different files stay apart.
  const listOf = (holder: Wrapper | number, firstId = 'calls') => {
    let list = lists.get(holder);
    if (!list) {
      const runId = runIds.has(`generic-${firstId}`) ? `generic-${firstId}-${lists.size + 1}` : `generic-${firstId}`;
      list = { runId, calls: new Map() };
      runIds.add(runId);
      lists.set(holder, list);
      sink.run({ id: runId, name: 'Tool calls' });
    }
    return list;
  };

  return ({ value, place, key, wrapper, asWrapper }) => {
    if (!isFields(value)) return false;
    const timed = 'start_time_ms' in value || 'end_time_ms' in value;
    if (asWrapper && !timed) {
      const list = lists.get(asWrapper);
      if (list) sink.run({ id: list.runId, name: text(value.trace_id) }, place);
      return true;
    }
    const name = identifier(value.name);
    const givenId = identifier(value.id);
    if (!(timed || (name && 'status' in value))) return false;

    const { runId, calls } = listOf(key === 'calls' && wrapper ? wrapper : place.source, givenId);
    const status = STATUSES.get(word(value.status).trim());
    const startMs = time(value.start_time_ms);
    const endMs = time(value.end_time_ms);
    const repeated = givenId !== undefined && calls.get(givenId) === false;
    const id = givenId === undefined || repeated ? `${givenId ?? 'call'}#${calls.size + 1}` : givenId;
    calls.set(id, status === 'pending');

    if (repeated) sink.problem('Two calls have the same id. Both are shown.', place);
    if (!givenId || !name) sink.problem('A call lacks its id or its name.', place);
    if (!('input' in value)) sink.problem('A call has no input field.', place);
    if (!status) sink.problem('A call has a status other than success, error, cancelled or pending.', place);
    if (startMs === undefined || (endMs === undefined && status !== 'pending')) {
      sink.problem('A call has no readable start_time_ms or end_time_ms.', place);
    }
    if (startMs !== undefined && startMs >= 1e9 && startMs < 1e10) {
      sink.problem('A start_time_ms looks like epoch seconds. It was read as milliseconds; multiply by 1000.', place);
    }
    const error = errorText(value.error);
    sink.step(
      {
        id,
        runId,
        kind: 'tool',
        name,
        status: status ?? (error ? 'error' : endMs === undefined ? 'pending' : 'ok'),
        output: value.output ?? undefined,
        error,
        startMs,
        endMs,
      },
      place,
    );
    return true;
  };
}

export const genericImporter: Importer = {
  format: 'generic',
  name: 'Generic JSON',
  recognises: (value) => v.is(signature, value),
  wrappers: ['log', 'calls'],
  begin,
  content(records, step) {
    const call = merged(records);
    if (!step) return { attributes: recorded(call, 'calls') };
    const last = records.at(-1);
    return {
      // Null is a real input here, while a null output stands for none.
      input: isFields(last) && 'input' in last ? last.input : call.input,
      output: call.output,
      error: errorText(call.error),
      attributes: recorded(call, 'id', 'name', 'input', 'output', 'error', 'start_time_ms', 'end_time_ms'),
    };
  },
};
