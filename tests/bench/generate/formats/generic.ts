import { callId, type Writer } from '../activity.ts';

export const generic: Writer = {
  steps: { run: false, task: false, turn: false },
  *records(run) {
    for (const task of run.tasks) {
      for (const call of task.turns.flatMap((turn) => turn.calls)) {
        yield {
          id: callId(call),
          name: call.name,
          input: call.input,
          output: call.error ? null : call.output,
          error: call.error,
          start_time_ms: call.startMs,
          end_time_ms: call.endMs,
          status: call.error ? 'error' : 'success',
        };
      }
    }
  },
};
