import { EVERY_PART, type Span, type SpanRecords, spansAsTheyEnd, type Writer } from '../activity.ts';

const event = (span: Span, name: string, args: object, tid = 1) => ({
  ph: 'X',
  pid: 1,
  tid,
  name,
  ts: span.startMs * 1000,
  dur: (span.endMs - span.startMs) * 1000,
  args,
});

function events(): SpanRecords<object> {
  // Events on one thread must nest, so a call that overlaps another gets a thread of its own.
  const busyUntil: number[] = [];
  const threadOf = ({ startMs, endMs }: Span) => {
    const free = busyUntil.findIndex((ms) => ms <= startMs);
    const lane = free < 0 ? busyUntil.length : free;
    busyUntil[lane] = endMs;
    return lane + 1;
  };
  return {
    run: (run) => event(run, run.name, {}),
    task: (task) => event(task, task.agent, { input: task.prompt }),
    turn: (turn) => event(turn, turn.model, { input: turn.messages, output: turn.answer }),
    call: (call) =>
      event(call, call.name, { input: call.input, output: call.output, error: call.error }, threadOf(call)),
  };
}

/** The same steps as Trace Event JSON, for speedscope. Tracefall does not read it. */
export const traceEvents: Writer = {
  steps: EVERY_PART,
  document: ['{"traceEvents":[', ']}'],
  records: (run) => spansAsTheyEnd(run, events()),
};
