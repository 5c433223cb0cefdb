import { callId, functionCall, iso, tokenUsage, uuid, type Writer } from '../activity.ts';

const line = (ms: number, type: string, payload: object) => ({ timestamp: iso(ms), type, payload });
const event = (ms: number, payload: object) => line(ms, 'event_msg', payload);
const item = (ms: number, payload: object) => line(ms, 'response_item', payload);

export const codex: Writer = {
  steps: { run: true, task: true, turn: true },
  *records(run) {
    const total = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    yield line(run.startMs, 'session_meta', { id: uuid(run.id), cli_version: '0.123.0', cwd: '/srv/shop' });
    for (const task of run.tasks) {
      const turnId = uuid(task.id);
      yield event(task.startMs, { type: 'task_started', turn_id: turnId });
      yield line(task.startMs, 'turn_context', { turn_id: turnId, model: 'gpt-5' });
      yield event(task.startMs, { type: 'user_message', message: task.prompt });
      for (const turn of task.turns) {
        const content = [{ type: 'output_text', text: turn.answer }];
        yield item(turn.endMs, { type: 'message', role: 'assistant', content });
        for (const call of turn.calls) {
          yield item(turn.endMs, { type: 'function_call', ...functionCall(call).function, call_id: callId(call) });
        }
        const usage = tokenUsage(turn);
        total.input_tokens += usage.input_tokens;
        total.output_tokens += usage.output_tokens;
        total.total_tokens += usage.total_tokens;
        const info = { last_token_usage: usage, total_token_usage: { ...total } };
        yield event(turn.endMs, { type: 'token_count', info });
        for (const call of turn.calls) {
          const ending = call.error ? { status: 'failed', exit_code: 1 } : { status: 'completed', exit_code: 0 };
          yield event(call.endMs, { type: 'exec_command_end', call_id: callId(call), ...ending });
          const output = call.error ?? call.output;
          yield item(call.endMs, { type: 'function_call_output', call_id: callId(call), output });
        }
      }
      yield event(task.endMs, { type: 'task_complete', turn_id: turnId });
    }
  },
};
