import { chatUsage, functionCall, type ToolCall, type Turn, type Writer } from '../activity.ts';

const seconds = (ms: number) => Math.floor(ms / 1000);

function withOutput(call: ToolCall) {
  const request = functionCall(call);
  return { ...request, function: { ...request.function, output: call.error ? `Error: ${call.error}` : call.output } };
}

const details = (turn: Turn) =>
  turn.calls.length > 0
    ? { type: 'tool_calls', tool_calls: turn.calls.map(withOutput) }
    : { type: 'message_creation', message_creation: { message_id: `msg_${turn.id}` } };

export const openAiRunSteps: Writer = {
  steps: { run: false, task: false, turn: true },
  document: ['{"object":"list","data":[', '],"has_more":false}'],
  *records(run) {
    for (const task of run.tasks) {
      for (const turn of task.turns) {
        const stepDetails = details(turn);
        yield {
          id: `step_${turn.id}`,
          object: 'thread.run.step',
          created_at: seconds(turn.startMs),
          run_id: `run_${run.id}`,
          assistant_id: `asst_${run.id}`,
          thread_id: `thread_${run.id}`,
          type: stepDetails.type,
          status: 'completed',
          cancelled_at: null,
          completed_at: seconds(Math.max(turn.endMs, ...turn.calls.map((call) => call.endMs))),
          expires_at: null,
          failed_at: null,
          last_error: null,
          step_details: stepDetails,
          usage: chatUsage(turn),
        };
      }
    }
  },
};
