import { chatReply, EVERY_PART, iso, type Span, type Writer } from '../activity.ts';

export const openAiAgents: Writer = {
  steps: EVERY_PART,
  document: ['{"data":[', ']}'],
  *records(run) {
    const traceId = `trace_${run.id}${run.id}`;
    const span = (self: Span, parent: Span | null, data: object, message?: string, cause?: string) => ({
      object: 'trace.span',
      id: `span_${self.id}`,
      trace_id: traceId,
      parent_id: parent && `span_${parent.id}`,
      started_at: iso(self.startMs),
      ended_at: iso(self.endMs),
      span_data: data,
      error: cause ? { message, data: { error: cause } } : null,
    });

    yield { object: 'trace', id: traceId, workflow_name: run.name, group_id: null, metadata: {} };
    for (const task of run.tasks) {
      const { guardrail, handoff } = task;
      if (guardrail)
        yield span(guardrail, task, { type: 'guardrail', name: guardrail.name, triggered: !!guardrail.tripped });
      for (const turn of task.turns) {
        yield span(turn, task, {
          type: 'generation',
          model: turn.model,
          input: turn.messages,
          output: [chatReply(turn)],
          usage: { input_tokens: turn.inputTokens, output_tokens: turn.outputTokens },
        });
        for (const call of turn.calls) {
          const output = call.error ? null : call.output;
          const data = { type: 'function', name: call.name, input: JSON.stringify(call.input), output };
          yield span(call, task, data, 'Error running tool (non-fatal)', call.error);
        }
      }
      if (handoff) yield span(handoff, task, { type: 'handoff', from_agent: task.agent, to_agent: handoff.to });
      yield span(task, run, { type: 'agent', name: task.agent, output_type: 'text' }, 'Error in agent run', task.error);
    }
    const data = { type: 'custom', name: 'task', data: { sdk_span_type: 'task', name: run.name } };
    yield span(run, null, data, 'Error in agent run', run.error);
  },
};
