import { EVERY_PART, iso, type Run, type Span, type SpanRecords, spansAsTheyEnd, type Writer } from '../activity.ts';
import { NEEDLE } from '../simulate.ts';

const event = (type: string, id: string, ms: number, run: Span, payload: object) => ({
  schema_version: '0.1',
  event_type: type,
  event_id: `evt_${id}`,
  run_id: `run_${run.id}`,
  recorded_at: iso(ms),
  payload,
});

export const spanEnd = (self: Span & { error?: string }, parent: Span | null, run: Span, fields: object) =>
  event('span_end', self.id, self.endMs, run, {
    id: `sp_${self.id}`,
    run_id: `run_${run.id}`,
    parent_id: parent && `sp_${parent.id}`,
    started_at: iso(self.startMs),
    ended_at: iso(self.endMs),
    execution_status: self.error ? 'ERROR' : 'OK',
    error: self.error ? { type: 'ToolError', message: self.error } : null,
    ...fields,
  });

export function* withinRun(run: Run, spans: Iterable<object>, metadata: object = {}): Generator<object> {
  const opening = { id: `run_${run.id}`, name: run.name, started_at: iso(run.startMs), metadata };
  yield event('run_start', `${run.id}_start`, run.startMs, run, { ...opening, execution_status: 'OK' });
  yield* spans;
  const closing = { id: opening.id, ended_at: iso(run.endMs), execution_status: run.error ? 'ERROR' : 'OK' };
  yield event('run_end', `${run.id}_end`, run.endMs, run, closing);
}

// The format has no field for content, so it goes in the free-form attributes.
const SPANS: SpanRecords<object> = {
  run: (run) => spanEnd(run, null, run, { kind: 'AGENT', name: run.name }),
  task: (task, run) => spanEnd(task, run, run, { kind: 'AGENT', name: task.agent, attributes: { query: task.prompt } }),
  turn: (turn, task, run) =>
    spanEnd(turn, task, run, {
      kind: 'MODEL',
      name: 'respond',
      attributes: { model_id: turn.model, reply: turn.answer },
    }),
  call: (call, task, run) =>
    spanEnd(call, task, run, {
      kind: 'TOOL',
      name: call.name,
      // Attributes are not searched.
      label: call.output.includes(NEEDLE) ? call.output : undefined,
      result_status: call.error ? 'INVALID' : 'VALID',
      attributes: {
        arg_keys: Object.keys(call.input),
        return_type: 'str',
        preview: call.error ? undefined : call.output,
      },
    }),
};

export const agentView: Writer = { steps: EVERY_PART, records: (run) => withinRun(run, spansAsTheyEnd(run, SPANS)) };
