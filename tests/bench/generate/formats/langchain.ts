import {
  callId,
  EVERY_PART,
  iso,
  lastAnswer,
  type Run,
  type Span,
  type SpanRecords,
  spansAsTheyEnd,
  type Turn,
  tokenUsage,
  uuid,
  type Writer,
} from '../activity.ts';

const MESSAGE_TYPES = { system: 'system', user: 'human', assistant: 'ai', tool: 'tool' };

export const aiMessage = (turn: Turn) => ({
  type: 'ai',
  content: turn.answer,
  tool_calls: turn.calls.map((call) => ({ name: call.name, args: call.input, id: callId(call) })),
  usage_metadata: tokenUsage(turn),
});

const record = (self: Span & { error?: string }, parent: Span | null, run: Run, fields: object) => ({
  id: uuid(self.id),
  trace_id: uuid(run.id),
  parent_run_id: parent && uuid(parent.id),
  start_time: iso(self.startMs),
  end_time: iso(self.endMs),
  ...fields,
  error: self.error ?? null,
});

const RUNS: SpanRecords<object> = {
  run: (run) => record(run, null, run, { name: run.name, run_type: 'chain', inputs: {}, outputs: {} }),
  task: (task, run) =>
    record(task, run, run, {
      name: task.agent,
      run_type: 'chain',
      inputs: { messages: [{ type: 'human', content: task.prompt }] },
      outputs: { messages: [{ type: 'ai', content: lastAnswer(task) }] },
      extra: { metadata: { langgraph_node: task.agent } },
    }),
  turn: (turn, task, run) =>
    record(turn, task, run, {
      name: 'ChatOpenAI',
      run_type: 'llm',
      inputs: { messages: [turn.messages.map(({ role, content }) => ({ type: MESSAGE_TYPES[role], content }))] },
      outputs: { generations: [[{ message: aiMessage(turn) }]] },
      extra: { metadata: { ls_provider: 'openai', ls_model_name: turn.model } },
    }),
  call: (call, task, run) =>
    record(call, task, run, {
      name: call.name,
      run_type: 'tool',
      inputs: call.input,
      outputs: call.error ? null : { output: { type: 'tool', content: call.output, tool_call_id: callId(call) } },
    }),
};

export const langChain: Writer = { steps: EVERY_PART, records: (run) => spansAsTheyEnd(run, RUNS) };

const TASKS_DEEP = 40;

/** One record for the whole run: `child_runs` within `child_runs`, each task delegating to the next. */
export const nestedLangChain: Writer = {
  steps: EVERY_PART,
  *records(run) {
    const tasks = [...run.tasks];
    const chains: object[] = [];
    for (let first = 0; first < tasks.length; first += TASKS_DEEP) {
      const chain = tasks.slice(first, first + TASKS_DEEP);
      const endMs = chain.at(-1)?.endMs ?? run.endMs;
      const nested = chain.reduceRight<object[]>((delegated, task, depth) => {
        const own = task.turns.flatMap((turn) => [
          RUNS.turn(turn, task, run),
          ...turn.calls.map((call) => RUNS.call(call, task, run)),
        ]);
        const parent = uuid((chain[depth - 1] ?? run).id);
        return [{ ...RUNS.task({ ...task, endMs }, run), parent_run_id: parent, child_runs: own.concat(delegated) }];
      }, []);
      chains.push(...nested);
    }
    yield { ...RUNS.run(run), child_runs: chains };
  },
};
