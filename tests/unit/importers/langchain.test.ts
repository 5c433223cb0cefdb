import { expect, test } from 'vitest';
import { at, readRun, START } from './read.ts';

const run = (id: string, run_type: string, rest = {}) => ({
  id,
  name: id,
  run_type,
  start_time: at(0),
  end_time: at(1),
  ...rest,
});
const order = (...ids: string[]) => ids.map((id) => `20260101T000000000001Z${id}`).join('.');

test.each([
  ['nesting alone', [run('root', 'chain', { child_runs: [run('a', 'tool')] })]],
  ['parent_run_id', [run('a', 'tool', { parent_run_id: 'root' }), run('root', 'chain', { parent_run_id: 'None' })]],
  ['parent_run_ids', [{ items: [run('a', 'TOOL', { parent_run_ids: ['root'] }), run('root', 'CHAIN')] }]],
  ['dotted_order', [{ runs: [run('a', 'tool', { dotted_order: order('root', 'a') }), run('root', 'chain')] }]],
])('the tree follows from %s', async (_, records) => {
  const opened = await readRun(...records);
  expect(opened).toMatchObject({
    name: 'root',
    problems: [],
    steps: [{ kind: 'agent' }, { kind: 'tool', parentId: 'root' }],
  });
});

test('a patch without id or type ends its post, erases nothing and may come first', async () => {
  const post = {
    post: [run('m', 'llm', { end_time: null, inputs: { messages: [[{ role: 'user', content: 'Hi' }]] } })],
  };
  const outputs = { choices: [{ message: { content: 'Yes' } }], usage: { prompt_tokens: 5, completion_tokens: 1 } };
  const patch = { patch: [{ dotted_order: order('m'), end_time: START + 9, inputs: null, outputs }] };
  const whole = { kind: 'model', status: 'ok', endMs: START + 9, input: [{ content: 'Hi' }], usage: { input: 5 } };
  expect((await readRun(post, patch)).steps).toMatchObject([whole]);
  expect((await readRun(patch, post)).steps).toMatchObject([whole]);
  expect((await readRun(post)).outcome).toBe('incomplete');
});

test("JavaScript's counter in the microseconds is no fault", async () => {
  const { steps, problems } = await readRun(
    run('a', 'tool', { start_time: '2026-01-01 00:00:00.000007', end_time: START }),
  );
  expect([steps[0].endMs, problems]).toEqual([steps[0].startMs, []]);
});

test.each([
  ["GraphInterrupt((Interrupt(value='ok?'),))Traceback", 'paused'],
  ['[\n  {}\n]\n\nGraphInterrupt: [\n  {}\n]\n    at interrupt', 'paused'],
  ['\n\nParentCommand\n    at branch', 'ok'],
  ["ValueError('GraphInterrupt is not allowed here')", 'error'],
])('the error %j means %s', async (error, status) => {
  expect((await readRun(run('a', 'tool', { error }))).steps[0].status).toBe(status);
});

test('a tool message can carry the failure', async () => {
  const kwargs = { tool_call_id: 'c', status: 'error', content: 'No such table' };
  const { steps } = await readRun(run('a', 'tool', { outputs: { output: { lc: 1, kwargs } } }));
  expect(steps[0]).toMatchObject({ status: 'error', error: 'No such table', callId: 'c' });
});

test('tokens count once, on the inner model call, and 0 is not recorded', async () => {
  const tokens = { prompt_tokens: 5, completion_tokens: 1, total_cost: '0.25' };
  const inner = run('inner', 'llm', tokens);
  const opened = await readRun(
    run('root', 'chain', { ...tokens, child_runs: [run('outer', 'llm', { ...tokens, child_runs: [inner] })] }),
  );
  expect(opened.totals).toMatchObject({ modelCalls: 1, inputTokens: 5 });
  expect(opened.step('inner')?.costUsd).toBe(0.25);
  expect((await readRun(run('m', 'llm', { prompt_tokens: 0, completion_tokens: 0 }))).totals.inputTokens).toBeNull();
});

test("the framework's own runs are plumbing and the user's are not", async () => {
  const child_runs = ['RunnableSequence', '__start__', 'plan_trip'].map((name) => run(name, 'chain'));
  const { steps } = await readRun(run('RunnableMap', 'chain', { child_runs }));
  expect(steps.map(({ flags = [] }) => flags.includes('plumbing'))).toEqual([false, true, true, false]);
});

test('epoch seconds are not taken for milliseconds', async () => {
  const { steps } = await readRun(run('a', 'tool', { start_time: START / 1000, end_time: START / 1000 + 1.5 }));
  expect(steps[0]).toMatchObject({ startMs: START, endMs: START + 1500 });
});

test('a subgraph is a sub-agent, and the node that runs it is not', async () => {
  const inNode = (tags: string[]) => ({ name: 'scout', tags, extra: { metadata: { langgraph_node: 'scout' } } });
  const node = run('node', 'chain', { ...inNode(['graph:step:1']), child_runs: [run('graph', 'chain', inNode([]))] });
  const { steps } = await readRun(run('root', 'chain', { child_runs: [node] }));
  expect(steps.slice(1)).toMatchObject([{ kind: 'other' }, { kind: 'agent', phase: 'subagent' }]);
});

test.each([
  ['asyncio.exceptions.CancelledError()', 'cancelled'],
  ['KeyboardInterrupt()Traceback (most recent call last):', 'cancelled'],
  ['ApprovalRequired()Traceback (most recent call last):', 'paused'],
  ["ApprovalRequired('refused: the approval has expired')", 'error'],
  ['[]\n\nGraphInterrupt: []\n    at interrupt', 'paused'],
  ["RuntimeError('ignored')Traceback (most recent call last):\n\n\nGeneratorExit\n\n\nDuring handling", 'error'],
])('the exception %j leaves its step %s', async (error, status) => {
  const { steps } = await readRun(run('a', 'tool', { error }));
  expect(steps[0].status).toBe(status);
  expect(steps[0].error).toBe(status === 'error' ? error : undefined);
});

test('a result that names its call is not taken for a tool message', async () => {
  const output = { tool_call_id: 'c', rows: [1] };
  expect((await readRun(run('a', 'tool', { outputs: { output } }))).steps[0].output).toEqual(output);
});

test.each([
  { generationInfo: { finishReason: 'MAX_TOKENS' } },
  { generation_info: { finish_reason: 'MAX_TOKENS' } },
  { generation_info: { done_reason: 'length' } },
  { message: { response_metadata: { stopReason: 'max_tokens' } } },
  { message: { response_metadata: { done_reason: 'length' } } },
])('%j is an answer that was cut off', async (generation) => {
  const { steps } = await readRun(run('m', 'llm', { outputs: { generations: [[generation]] } }));
  expect(steps[0].flags).toContain('outputCutOff');
});

test.each([
  { input_tokens: 3, output_tokens: 1 },
  { prompt_tokens: 100, completion_tokens: 1 },
])('the cache is counted once beside %j', async (counts) => {
  const usage = { ...counts, cache_read_input_tokens: 90, cache_creation_input_tokens: 7 };
  const { steps } = await readRun(run('m', 'llm', { outputs: { usage } }));
  expect(steps[0].usage).toEqual({ input: 100, output: 1, cached: 90, cacheWrite: 7 });
});
