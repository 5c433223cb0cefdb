import type { Message, Run, Task, ToolCall, Turn, Writer } from './activity.ts';
import { prose, type Random, type Vocabulary } from './text.ts';

/** Appears once in each run, in the output of its last tool call, so a search has to read everything. */
export const NEEDLE = 'quokka';

export type Simulation = {
  steps: number;
  counted: Writer['steps'];
  textLength: number;
  vocabulary: Vocabulary;
  /** Whether each model call repeats the whole conversation so far. */
  keepsHistory: boolean;
};

const TOOLS = ['search_docs', 'lookup_order', 'get_customer', 'run_query', 'read_file', 'fetch_page', 'send_reply'];
const AGENTS = ['Support agent', 'Research agent', 'Billing agent'];
const MODELS = ['gpt-4o', 'gpt-4o-mini', 'gpt-4.1'];
const ERRORS = ['429 Too Many Requests', 'Request timed out after 30 s', '404 Not Found', '503 Service Unavailable'];

/** A run of exactly `steps` steps, made as it is read. */
export function simulateRun(random: Random, startMs: number, simulation: Simulation): Run {
  const { counted, textLength, vocabulary, keepsHistory } = simulation;
  const text = (share: number) => prose(random, vocabulary, (textLength * share * random.between(40, 160)) / 100);
  const [taskCost, turnCost] = [Number(counted.task), Number(counted.turn)];
  let remaining = simulation.steps - Number(counted.run);
  let now = startMs;
  let history: Message[] = [];

  function toolCall(): ToolCall {
    return {
      id: random.id(),
      name: random.pick(TOOLS),
      startMs: now + random.between(1, 4),
      endMs: now + random.between(20, 900),
      input: { query: text(0.1), limit: random.between(1, 50) },
      output: JSON.stringify({ count: random.between(1, 40), text: text(0.9) }),
      error: random.between(1, 100) === 1 ? random.pick(ERRORS) : undefined,
    };
  }

  function turn(calls: number): Turn {
    const startMs = now + random.between(1, 5);
    now = startMs + random.between(300, 2500);
    const timing = { id: random.id(), startMs, endMs: now };
    const latest: Message = { role: 'user', content: text(0.6) };
    history = keepsHistory ? [...history, latest] : [latest];
    const made: Turn = {
      ...timing,
      model: random.pick(MODELS),
      messages: history,
      answer: text(0.3),
      inputTokens: random.between(300, 6000),
      outputTokens: random.between(15, 400),
      calls: Array.from({ length: calls }, toolCall),
    };
    for (const call of made.calls) now = Math.max(now, call.endMs);
    return made;
  }

  function task(): Task {
    // The last task takes the remainder, so that none is too small to hold a tool call.
    const size = remaining < 40 ? remaining : random.between(12, 28);
    remaining -= size;
    const startMs = now + 1;
    now = startMs;
    const turns: Turn[] = [];
    for (let left = size - taskCost - turnCost; left > 0; ) {
      const calls = left <= 4 ? left - turnCost : random.between(1, 2);
      turns.push(turn(calls));
      left -= calls + turnCost;
    }
    const lastCall = turns.at(-1)?.calls.at(-1);
    if (remaining === 0 && lastCall) Object.assign(lastCall, { output: `Found one ${NEEDLE}.`, error: undefined });
    turns.push(turn(0));
    now += 2;
    run.endMs = now;
    return { id: random.id(), agent: random.pick(AGENTS), prompt: text(0.3), startMs, endMs: now, turns };
  }

  function* tasks(): Generator<Task> {
    while (remaining > 0) yield task();
  }

  const run: Run = { id: random.id(), name: 'Support queue', startMs, endMs: startMs, tasks: tasks() };
  return run;
}
