import { callId, iso, tokenUsage, uuid, type Writer } from '../activity.ts';
import { aiMessage } from './langchain.ts';

const LEAD = { caller: 'lead_agent' };

export const deerFlow: Writer = {
  steps: { run: true, task: false, turn: true },
  *records(run) {
    let sequence = 0;
    let modelCalls = 0;
    const event = (ms: number, type: string, category: string, content: unknown, metadata: object) => ({
      thread_id: `thread-${run.id}`,
      run_id: uuid(run.id),
      seq: ++sequence,
      event_type: type,
      category,
      content,
      metadata,
      created_at: iso(ms),
    });

    yield event(run.startMs, 'run.start', 'trace', { chain: run.name }, LEAD);
    for (const task of run.tasks) {
      if (modelCalls === 0) {
        yield event(task.startMs, 'llm.human.input', 'message', { type: 'human', content: task.prompt }, LEAD);
      }
      for (const turn of task.turns) {
        const reply = { ...aiMessage(turn), response_metadata: { model_name: turn.model } };
        const timing = { latency_ms: turn.endMs - turn.startMs, llm_call_index: ++modelCalls };
        yield event(turn.endMs, 'llm.ai.response', 'message', reply, { ...LEAD, usage: tokenUsage(turn), ...timing });
        for (const call of turn.calls) {
          const outcome = { content: call.error ?? call.output, status: call.error ? 'error' : 'success' };
          const result = { type: 'tool', name: call.name, tool_call_id: callId(call), ...outcome };
          yield event(call.endMs, 'llm.tool.result', 'message', result, {});
        }
      }
    }
    yield event(run.endMs, 'run.end', 'outputs', {}, { status: 'success' });
  },
};
