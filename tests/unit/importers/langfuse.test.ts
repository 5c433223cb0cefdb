import { expect, test } from 'vitest';
import { readRun } from './read.ts';

const TIMES = { startTime: '2026-01-01T00:00:00.000Z', endTime: '2026-01-01T00:00:02.000Z' };
const TRACE = { id: 't', projectId: 'p', name: 'desk', timestamp: TIMES.startTime };
const observation = (id: string, type: string, rest = {}) => ({
  id,
  traceId: 't',
  type,
  name: id,
  parentObservationId: null,
  ...TIMES,
  ...rest,
});
const stepOf = async (type: string, rest: object) => (await readRun(observation('a', type, rest))).steps[0];
const NAMED = {
  name: 'ai.toolCall',
  metadata: { attributes: { 'ai.toolCall.name': 'search' } },
  input: 'in',
  output: 'out',
};
const FULL = observation('a', 'TOOL', NAMED);
const BARE = observation('a', 'TOOL', { name: 'ai.toolCall' });

test('a bare copy with empty metadata does not undo the full one', async () => {
  const bare = { ...BARE, type: 'SPAN', name: 'call', metadata: '{}' };
  const { steps } = await readRun({ observations: [FULL], trace: { ...TRACE, observations: [bare] } });
  expect(steps).toMatchObject([{ kind: 'tool', name: 'search' }]);
});

test.each([
  ['an older download', { trace: { ...TRACE, observations: [BARE] }, observations: [FULL] }],
  ['one with its trace last', { observations: [FULL], trace: { ...TRACE, observations: [BARE] } }],
  ['a newer download', { observations: [{ ...FULL, traceName: 'desk' }], scores: [] }],
  ['a trace from the API', { ...TRACE, observations: [FULL], scores: [], htmlPath: '/t' }],
  ['a list from the API', { data: [{ ...FULL, traceName: 'desk' }], meta: { page: 1, totalPages: 1 } }],
])('%s gives each observation once', async (_, container) => {
  expect(await readRun(container)).toMatchObject({
    name: 'desk',
    problems: [],
    steps: [{ kind: 'tool', name: 'search', input: 'in', output: 'out', startMs: Date.parse(TIMES.startTime) }],
  });
});

test('one page of several is pointed out', async () => {
  expect(JSON.stringify((await readRun({ data: [FULL], meta: { totalPages: 3 } })).problems)).toMatch(/one page/);
});

test('a batch export has no zone, counts as text and empty text for nothing', async () => {
  const usageDetails = {
    input: '2',
    input_cached_tokens: '10',
    output: '3',
    output_reasoning_tokens: '4',
    total: '99',
  };
  const exported = {
    startTime: '2026-01-01 00:00:00.000000',
    parentObservationId: '',
    output: '',
    totalCost: 0,
    latencyMs: '7',
  };
  const step = await stepOf('GENERATION', { ...exported, providedModelName: 'm', usageDetails });
  expect(step).toMatchObject({ parentId: null, model: 'm', usage: { input: 12, cached: 10, output: 7, reasoning: 4 } });
  expect([step.startMs, step.output, step.costUsd]).toEqual([Date.parse(TIMES.startTime), undefined, undefined]);
});

test('older usage fields count unless they are all zero', async () => {
  expect((await stepOf('GENERATION', { usage: { input: 5, output: 1 } })).usage).toEqual({ input: 5, output: 1 });
  expect((await stepOf('GENERATION', { inputUsage: 0, outputUsage: 0 })).usage).toBeUndefined();
});

test('only the innermost generation is a model call', async () => {
  const { totals } = await readRun(
    observation('a', 'AGENT', { usageDetails: { input: 44 } }),
    observation('c', 'GENERATION', { parentObservationId: 'b', usageDetails: { input: 5 } }),
    observation('b', 'GENERATION', { parentObservationId: 'a', usageDetails: { input: 5 } }),
  );
  expect(totals).toMatchObject({ modelCalls: 1, inputTokens: 5 });
});

test.each([
  ['a prefix', 'TOOL', { name: 'running tool: search' }],
  ['flattened metadata', 'TOOL', { metadata: { 'attributes.gen_ai.tool.name': 'search' } }],
  ['metadata as text', 'SPAN', { metadata: JSON.stringify(NAMED.metadata) }],
  ['metadata encoded twice', 'SPAN', { metadata: JSON.stringify(JSON.stringify(NAMED.metadata)) }],
  [
    'a plain span that returns a tool message',
    'SPAN',
    { name: 'search', output: '{"content": "x", "type": "tool", "tool_call_id": "c"}' },
  ],
])('a tool is found behind %s', async (_, type, rest) => {
  expect(await stepOf(type, rest)).toMatchObject({ kind: 'tool', name: 'search' });
});

test.each([
  ['error', 'SPAN', { level: 'ERROR', statusMessage: '503' }],
  ['ok', 'SPAN', { level: 'WARNING', statusMessage: 'slow' }],
  ['paused', 'CHAIN', { level: 'ERROR', statusMessage: 'GraphInterrupt(approve?)' }],
  ['pending', 'SPAN', { endTime: null }],
  ['ok', 'EVENT', { endTime: null }],
])('status %s for a %s with %j', async (status, type, rest) => {
  expect((await stepOf(type, rest)).status).toBe(status);
});

test('a tripped guardrail fails the run', async () => {
  const run = await readRun(observation('a', 'GUARDRAIL', { output: { reason: 'valid: true', blocked: true } }));
  expect(run).toMatchObject({ outcome: 'failed', steps: [{ kind: 'validation', result: 'invalid' }] });
});

test('a provider’s own usage has the cache in its prompt tokens', async () => {
  const usageDetails = { prompt_tokens: 100, completion_tokens: 1, cache_read_input_tokens: 90 };
  const times = { startTime: '2026-01-01T00:00:00Z', endTime: '2026-01-01T00:00:01Z' };
  const { steps } = await readRun({ id: 'g', traceId: 't', type: 'GENERATION', ...times, usageDetails });
  expect(steps[0].usage).toEqual({ input: 100, output: 1, cached: 90 });
});
