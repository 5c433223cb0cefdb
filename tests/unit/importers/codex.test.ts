import { expect, test } from 'vitest';
import { at, readRun } from './read.ts';

type Line = [type: string, payload: object];
const event = (type: string, rest = {}): Line => ['event_msg', { type, ...rest }];
const item = (type: string, rest = {}): Line => ['response_item', { type, ...rest }];
const call = (call_id: string) => item('function_call', { call_id, name: 'shell', arguments: call_id });
const output = (call_id: string, text: string) => item('function_call_output', { call_id, output: text });
const answer = item('message', { role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] });
const usage = (input_tokens: number) => ({ input_tokens, output_tokens: 0 });
const tokens = (last: number, total: number) =>
  event('token_count', { info: { last_token_usage: usage(last), total_token_usage: usage(total) } });

function rollout(...lines: Line[]) {
  const all: Line[] = [['session_meta', { id: 's', forked_from_id: 'parent' }], ...lines];
  return readRun(...all.map(([type, payload], second) => ({ timestamp: at(second), type, payload })));
}
const turn = (...lines: Line[]) => rollout(event('task_started'), ...lines, event('task_complete'));

test('tokens count once, and the prompt is the event rather than the injected context', async () => {
  const context = item('message', { role: 'user', content: [{ text: '<environment_context>' }] });
  const prompt = event('user_message', { message: 'Go' });
  const run = await turn(
    context,
    prompt,
    call('a'),
    tokens(10, 10),
    output('a', 'x'),
    tokens(10, 10),
    event('token_count', { info: null }),
    answer,
    tokens(20, 30),
  );
  expect(run).toMatchObject({ outcome: 'ok', problems: [], totals: { modelCalls: 2, inputTokens: 30 } });
  expect(run.step('turn-1')).toMatchObject({ input: 'Go', output: 'Done' });
});

test('old rollouts have no turn events and log tokens before the items', async () => {
  const run = await rollout(event('user_message'), tokens(10, 10), call('a'), output('a', 'x'), tokens(20, 30), answer);
  expect(run).toMatchObject({ outcome: 'ok', totals: { modelCalls: 2, inputTokens: 30 } });
});

test.each([
  ['an end event', [event('exec_command_end', { call_id: 'a', exit_code: 2 }), output('a', 'x')], 'error'],
  ['an MCP error', [event('mcp_tool_call_end', { call_id: 'a', result: { Err: 'down' } }), output('a', 'x')], 'error'],
  ['a header', [output('a', 'Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\n')], 'error'],
  ['JSON', [output('a', '{"output":"","metadata":{"exit_code":1,"duration_seconds":0.1}}')], 'error'],
  ['printed text', [output('a', 'Exit code: 0\nOutput:\nExit code: 1')], 'ok'],
  ['no output', [], 'pending'],
])('the status of a call with %s', async (_, lines, status) => {
  const run = await turn(call('a'), call('b'), output('b', 'x'), ...lines);
  expect([run.step('a')?.status, run.step('b')?.status]).toEqual([status, 'ok']);
});

test('a web search without an id is one finished call', async () => {
  const run = await turn(
    event('web_search_end', { call_id: 'w' }),
    item('web_search_call', { action: { query: 'q' } }),
  );
  expect(run.steps.filter(({ kind }) => kind === 'tool')).toMatchObject([
    { name: 'web_search', status: 'ok', input: { query: 'q' } },
  ]);
});

test('an error fails the turn, an abort does not, and a fork stays one run', async () => {
  expect((await turn(event('error', { message: 'Usage limit' }))).outcome).toBe('failed');
  expect((await rollout(event('task_started'), event('turn_aborted'))).outcome).toBe('incomplete');
  expect((await turn(['session_meta', { id: 'parent' }], answer)).id).toBe('s');
});
