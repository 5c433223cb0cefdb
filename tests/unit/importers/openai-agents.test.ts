import { describe, expect, test } from 'vitest';
import { at, readRun } from './read.ts';

const trace = { object: 'trace', id: 't', workflow_name: 'Billing' };
const span = (id: string, span_data: object, rest = {}) => ({
  object: 'trace.span',
  id,
  trace_id: 't',
  parent_id: null,
  started_at: at(0),
  ended_at: at(1),
  span_data,
  error: null,
  ...rest,
});
const tool = { type: 'function', name: 'find', input: '{}', output: '[]' };
const structure = (sdk_span_type: string, input_tokens: number) => ({
  type: 'custom',
  name: sdk_span_type,
  data: { sdk_span_type, usage: { input_tokens, output_tokens: 1 } },
});

test.each([
  ['lines', [span('a', tool), trace]],
  ['an upload', [{ data: [trace, span('a', tool)] }]],
  ['trace and spans', [{ trace, spans: [span('a', tool)] }]],
  ['a trace holding spans', [{ trace_id: 't', workflow_name: 'Billing', spans: [span('a', tool)] }]],
  [
    'callbacks',
    [
      { event: 'trace_start', item: trace },
      { event: 'span_end', span: span('a', tool) },
    ],
  ],
  ['a home-made processor', [trace, { ...span('a', tool), object: undefined, id: undefined, span_id: 'a' }]],
])('%s', async (_, records) => {
  const run = await readRun(...records);
  expect(run).toMatchObject({ name: 'Billing', problems: [], steps: [{ id: 'a', name: 'find', result: 'empty' }] });
});

test('the finished copy of a span wins in either order', async () => {
  const open = span('a', { ...tool, output: '' }, { ended_at: null });
  expect((await readRun(span('a', tool), open)).steps).toMatchObject([{ status: 'ok', output: '[]' }]);
  expect(await readRun(open)).toMatchObject({ outcome: 'incomplete', steps: [{ status: 'pending' }] });
});

test('a withheld output is not an empty one', async () => {
  const { steps } = await readRun(span('a', { ...tool, output: '' }));
  expect([steps[0].result, steps[0].output]).toEqual(['unknown', undefined]);
});

test('tokens come from model spans, and from roll-ups only where those have none', async () => {
  const around = [span('turn', structure('turn', 10), { parent_id: 'task' }), span('task', structure('task', 10))];
  const inside = (data: object) => readRun(span('m', data, { parent_id: 'turn' }), ...around);
  const completion = {
    choices: [{ message: { content: 'Hi' }, finish_reason: 'length' }],
    usage: { prompt_tokens: 7 },
  };
  const javascript = await inside({ type: 'generation', output: [completion] });
  expect(javascript.totals.inputTokens).toBe(7);
  expect(javascript.step('m')).toMatchObject({
    output: [{ content: 'Hi' }],
    flags: expect.arrayContaining(['outputCutOff']),
  });
  expect((await inside({ type: 'response', usage: { input_tokens: 8, output_tokens: 1 } })).totals.inputTokens).toBe(8);
  expect((await inside({ type: 'response' })).totals.inputTokens).toBe(10);
  expect((await readRun(span('m', { type: 'response' }))).totals.inputTokens).toBeNull();
});

test('a tripped guardrail fails the run, and an error gives its cause', async () => {
  expect((await readRun(span('g', { type: 'guardrail', name: 'rude', triggered: true }))).outcome).toBe('failed');
  const error = { message: 'Error running tool', data: { error: 'ECONNREFUSED' } };
  expect((await readRun(span('a', tool, { error }))).steps[0].error).toBe('Error running tool: ECONNREFUSED');
});

describe('a call that waits for approval has no span', () => {
  const asking = (...names: string[]) => names.map((name) => ({ type: 'function_call', name }));
  const responses = (output: object[]) => ({ type: 'response', response: { output } });
  /** An agent's only turn, in which these follow one another. */
  const agent = (id: string, second: number, ...data: object[]) => {
    const during = (from: number, to: number) => ({ started_at: at(second + from), ended_at: at(second + to) });
    return [
      ...data.map((each, index) =>
        span(`${id}${index}`, each, { parent_id: `${id}-turn`, ...during(index, index + 1) }),
      ),
      span(`${id}-turn`, structure('turn', 1), { parent_id: id, ...during(0, 9) }),
      span(id, { type: 'agent', name: 'Shop' }, during(0, 9)),
    ];
  };
  const chat = { type: 'generation', output: [{ choices: [{ message: { tool_calls: [{ id: 'c' }] } }] }] };

  test.each([
    ['Responses', [responses(asking('refund'))]],
    ['Chat Completions', [chat]],
    ['a hosted MCP tool', [responses([{ type: 'mcp_approval_request' }])]],
    ['one of two calls', [responses(asking('find', 'refund')), tool]],
    ['a later turn', [responses(asking('find')), tool, responses(asking('refund'))]],
  ])('%s: paused, in any order', async (_, data) => {
    for (const records of [agent('a', 0, ...data), agent('a', 0, ...data).reverse()]) {
      const run = await readRun(...records);
      expect([run.outcome, run.diagnosis, run.step('a')?.status]).toEqual(['incomplete', null, 'paused']);
    }
  });

  test.each([
    ['resumed', [...agent('a', 0, chat), ...agent('b', 20, tool)]],
    ['ended by its tool', agent('a', 0, chat, tool)],
    ['handed off', agent('a', 0, responses(asking('to_a', 'to_b')), { type: 'handoff' })],
    ['answered after all', agent('a', 0, chat, responses([{ type: 'message' }]))],
    ['run by the provider', agent('a', 0, responses([{ type: 'shell_call' }, { type: 'shell_call_output' }]))],
  ])('%s: finished', async (_, records) => {
    expect((await readRun(...records)).outcome).toBe('ok');
  });
});
