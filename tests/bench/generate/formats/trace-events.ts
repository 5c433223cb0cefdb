import { EVERY_PART, type Span, type SpanRecords, spansAsTheyEnd, type Writer } from '../activity.ts';

const event = (span: Span, name: string, args: object) => ({
  ph: 'X',
  pid: 1,
  tid: 1,
  name,
  ts: span.startMs * 1000,
  dur: (span.endMs - span.startMs) * 1000,
  args,
});

const EVENTS: SpanRecords<object> = {
  run: (run) => event(run, run.name, {}),
  task: (task) => event(task, task.agent, { input: task.prompt }),
  turn: (turn) => event(turn, turn.model, { input: turn.messages, output: turn.answer }),
  call: (call) => event(call, call.name, { input: call.input, output: call.output, error: call.error }),
};

/** The same steps as Trace Event JSON, for speedscope. Tracefall does not read it. */
export const traceEvents: Writer = {
  steps: EVERY_PART,
  document: ['{"traceEvents":[', ']}'],
  records: (run) => spansAsTheyEnd(run, EVENTS),
};
