import { expect, test } from 'vitest';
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
