/** What an agent did, in no format. The writers in formats/ turn it into each format's records. */

export type Span = { id: string; startMs: number; endMs: number };
export type ToolCall = Span & { name: string; input: Record<string, unknown>; output: string; error?: string };
export type Message = { role: 'system' | 'user' | 'assistant' | 'tool'; content: string };

/** One model call, and the tool calls that it asked for. */
export type Turn = Span & {
  model: string;
  messages: Message[];
  answer: string;
  inputTokens: number;
  outputTokens: number;
  calls: ToolCall[];
};

/** One agent working on one request. */
export type Task = Span & {
  agent: string;
  prompt: string;
  turns: Turn[];
  error?: string;
  guardrail?: Span & { name: string; tripped?: boolean };
  handoff?: Span & { to: string };
};

/** `tasks` may be a stream, so `endMs` is only final once they have all been read. */
export type Run = Span & { name: string; tasks: Iterable<Task>; error?: string };

export type Writer = {
  /** Records in the order that the real tool writes them. A string is already JSON. */
  records(run: Run): Iterable<object | string>;
  /** Which parts of a run become steps, beside its tool calls. */
  steps: { run: boolean; task: boolean; turn: boolean };
  /** The text around the records when they form one document; an array unless given. */
  document?: readonly [string, string];
  /** Whether a line of JSON Lines is a small document of many records. */
  batchesLines?: boolean;
};

export const iso = (ms: number): string => new Date(ms).toISOString();
export const lastAnswer = (task: Task): string => task.turns.at(-1)?.answer ?? '';
export const callId = (call: ToolCall): string => `call_${call.id}`;

export function uuid(id: string): string {
  const hex = id.padStart(16, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(12, 15)}-8${hex.slice(15)}00-${hex.slice(4)}`;
}

export const functionCall = (call: ToolCall) => ({
  id: callId(call),
  type: 'function',
  function: { name: call.name, arguments: JSON.stringify(call.input) },
});

/** A turn's reply as a Chat Completions message. */
export const chatReply = (turn: Turn) => ({
  role: 'assistant',
  content: turn.answer || null,
  tool_calls: turn.calls.length > 0 ? turn.calls.map(functionCall) : undefined,
});

export const tokenUsage = (turn: Turn) => ({
  input_tokens: turn.inputTokens,
  output_tokens: turn.outputTokens,
  total_tokens: turn.inputTokens + turn.outputTokens,
});

export const chatUsage = (turn: Turn) => ({
  prompt_tokens: turn.inputTokens,
  completion_tokens: turn.outputTokens,
  total_tokens: turn.inputTokens + turn.outputTokens,
});

/** How one span-shaped format writes each part of a run. */
export type SpanRecords<Out> = {
  run(run: Run): Out;
  task(task: Task, run: Run): Out;
  turn(turn: Turn, task: Task, run: Run): Out;
  call(call: ToolCall, task: Task, run: Run): Out;
};

/** Spans in the order that they end: children first. */
export function* spansAsTheyEnd<Out>(run: Run, write: SpanRecords<Out>): Generator<Out> {
  for (const task of run.tasks) {
    for (const turn of task.turns) {
      yield write.turn(turn, task, run);
      for (const call of turn.calls) yield write.call(call, task, run);
    }
    yield write.task(task, run);
  }
  yield write.run(run);
}

export const EVERY_PART = { run: true, task: true, turn: true } as const;
