import {
  chatReply,
  EVERY_PART,
  iso,
  lastAnswer,
  type Run,
  type Span,
  type SpanRecords,
  spansAsTheyEnd,
  type Writer,
} from '../activity.ts';

const observation = (self: Span & { error?: string }, parent: Span | null, run: Run, fields: object) => ({
  id: self.id,
  traceId: run.id + run.id,
  traceName: run.name,
  parentObservationId: parent?.id ?? null,
  startTime: iso(self.startMs),
  endTime: iso(self.endMs),
  environment: 'default',
  level: self.error ? 'ERROR' : 'DEFAULT',
  statusMessage: self.error ?? null,
  ...fields,
});

const OBSERVATIONS: SpanRecords<object> = {
  run: (run) => observation(run, null, run, { type: 'SPAN', name: run.name }),
  task: (task, run) =>
    observation(task, run, run, { type: 'AGENT', name: task.agent, input: task.prompt, output: lastAnswer(task) }),
  turn: (turn, task, run) =>
    observation(turn, task, run, {
      type: 'GENERATION',
      name: 'chat',
      model: turn.model,
      input: JSON.stringify(turn.messages),
      output: JSON.stringify(chatReply(turn)),
      usageDetails: { input: turn.inputTokens, output: turn.outputTokens },
    }),
  call: (call, task, run) =>
    observation(call, task, run, {
      type: 'TOOL',
      name: call.name,
      input: JSON.stringify(call.input),
      output: call.error ? null : call.output,
    }),
};

export const langfuse: Writer = {
  steps: EVERY_PART,
  document: ['{"observations":[', '],"scores":[]}'],
  records: (run) => spansAsTheyEnd(run, OBSERVATIONS),
};
