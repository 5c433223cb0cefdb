import { expect, test } from 'vitest';
import { openText, timelineOf } from '../support/open.ts';
import { readRun } from './read.ts';

const AGENT = { agent_name: 'clerk', model_name: 'm', 'logfire.msg': 'clerk run' };
const TOOL = { 'gen_ai.tool.name': 'refund', 'logfire.msg': 'running tool: refund' };
const ERROR = { 'logfire.level_num': 17 };

function dict(id: number, parent: number | null, attributes: object, exception?: object) {
  return {
    name: 'span',
    context: { trace_id: 1, span_id: id },
    parent: parent && { trace_id: 1, span_id: parent },
    start_time: id * 1e9,
    end_time: (parent ? id + 1 : 60) * 1e9,
    attributes: { 'logfire.span_type': 'span', ...attributes },
    events: exception && [{ name: 'exception', attributes: exception }],
  };
}
const toolStep = async (attributes: object, exception?: object) =>
  (await readRun([dict(3, 1, { ...TOOL, ...attributes }, exception), dict(1, null, AGENT)])).steps[1];

const row = (span_id: string, parent_span_id: string | null, attributes: unknown, rest = {}) => ({
  trace_id: 'ab',
  span_id,
  parent_span_id,
  span_name: 'span',
  start_timestamp: '2026-01-01T00:00:00.000000Z',
  duration: 2,
  level: 9,
  attributes,
  ...rest,
});
const ROWS = [row('b2', 'a1', JSON.stringify(TOOL), { level: 17 }), row('a1', null, AGENT)];
const COLUMNS = Object.keys(ROWS[0]).map((name) => ({ name }));

test.each([
  ['rows', [{ columns: COLUMNS, rows: ROWS }]],
  [
    'columns',
    [{ columns: COLUMNS.map(({ name }) => ({ name, values: ROWS.map((cells) => Reflect.get(cells, name)) })) }],
  ],
  ['HTTP v2', [{ schema: { fields: COLUMNS }, data: ROWS }]],
  ['a stream', [{ type: 'schema', schema: { fields: COLUMNS } }, { type: 'data', rows: ROWS }, { type: 'end' }]],
  ['rows alone', ROWS],
])('a query result as %s', async (_, records) => {
  const run = await readRun(...records);
  expect(run).toMatchObject({ source: 'pydantic-ai', outcome: 'recovered', problems: [] });
  expect(run.steps).toMatchObject([
    { kind: 'agent', name: 'clerk' },
    { kind: 'tool', name: 'refund', status: 'error' },
  ]);
  expect(Number(run.endMs) - Number(run.startMs)).toBe(2000);
});

test('columns that the query left out are named, and so is an error in the stream', async () => {
  const { problems } = await readRun({ span_name: 'x', start_timestamp: '2026-01-01T00:00:00Z' }, { type: 'error' });
  expect(JSON.stringify(problems)).toMatch(
    /left out trace_id, span_id, parent_span_id, attributes, end_timestamp.*reported an error/,
  );
});

test('ids that would collide as doubles stay apart', async () => {
  const span = (id: string) =>
    `{"name":"s","context":{"trace_id":1,"span_id":${id}},"parent":null,"start_time":1,"end_time":2}`;
  const ids = ['18411057632505872001', '18411057632505872002'];
  const { runs } = await timelineOf(await openText(`[${ids.map(span)}]`));
  expect(runs[0].steps).toMatchObject(ids.map((id) => ({ id })));
});

test('the test clock is nanoseconds, and the level is the only status', async () => {
  expect(await toolStep(ERROR)).toMatchObject({ startMs: 3000, endMs: 4000, status: 'error' });
  expect((await toolStep({ 'logfire.level_num': 13 })).status).toBe('ok');
});

test('a pending twin gives way to its span in either order, and else stands for it', async () => {
  const twin = dict(27, 26, {
    ...TOOL,
    'logfire.span_type': 'pending_span',
    'logfire.pending_parent_id': '0000000000000011',
  });
  const [agent, real] = [dict(17, null, AGENT), dict(26, 17, { ...TOOL, tool_response: 'done' })];
  for (const spans of [
    [twin, real, agent],
    [real, twin, agent],
  ]) {
    expect((await readRun(spans)).steps).toMatchObject([{ id: '17' }, { id: '26', status: 'ok', output: 'done' }]);
  }
  expect(await readRun([twin, agent])).toMatchObject({
    outcome: 'incomplete',
    steps: [{ id: '17' }, { id: '26', parentId: '17', kind: 'tool', status: 'pending', endMs: null }],
  });
});

test("a pending row has its span's own id", async () => {
  const { steps } = await readRun(row('b2', 'a1', TOOL, { kind: 'pending_span' }), ROWS[1]);
  expect(steps[1]).toMatchObject({ id: 'b2', parentId: 'a1', status: 'pending' });
});

test('a retry with no message takes its reason from the result', async () => {
  const exception = { 'exception.type': 'pydantic_ai.exceptions.ToolRetryError', 'exception.message': '' };
  const { error } = await toolStep({ ...ERROR, tool_response: 'Unknown order' }, exception);
  expect(error).toBe('pydantic_ai.exceptions.ToolRetryError: Unknown order');
});

test('exhausted retries name the cause from the stack trace', async () => {
  const stack =
    'Traceback:\n  File "a.py"\nModelRetry: no such column\n\nThe above exception was the direct cause of the following exception:\n\nBoom: out of retries';
  const { error } = await toolStep(ERROR, {
    'exception.type': 'Boom',
    'exception.message': 'out of retries',
    'exception.stacktrace': stack,
  });
  expect(error).toBe('Boom: out of retries\nCaused by ModelRetry: no such column');
});

test('approval and deferral are pauses, however they are recorded', async () => {
  const raised = await toolStep(ERROR, { 'exception.type': 'pydantic_ai.exceptions.ApprovalRequired' });
  const named = await toolStep({ 'pydantic_ai.tool.deferral.name': 'CallDeferred' });
  expect([raised.status, raised.error, named.status]).toEqual(['paused', undefined, 'paused']);
});

test('rejected arguments are said to be such', async () => {
  expect((await toolStep({ ...ERROR, 'pydantic_ai.tool.failure_stage': 'validation' })).error).toMatch(
    /Invalid arguments/,
  );
});

test('a group of tools, an output function and a log are no tool calls', async () => {
  const { totals, steps } = await readRun([
    { ...dict(2, 1, { 'logfire.msg': 'running 1 tool' }), name: 'running tools' },
    dict(3, 1, { ...TOOL, 'gen_ai.operation.name': 'execute_tool', 'logfire.msg': 'running output function: final' }),
    dict(4, 1, { ...TOOL, 'logfire.span_type': 'log' }),
    dict(1, null, AGENT),
  ]);
  expect([totals.toolCalls, steps[1].flags]).toEqual([0, ['plumbing']]);
});

test('version 1 keeps messages in an attribute named events', async () => {
  const events = JSON.stringify([
    { 'event.name': 'gen_ai.user.message', role: 'user', content: 'Hi' },
    { 'event.name': 'gen_ai.choice', message: { role: 'assistant', content: 'Hello' } },
  ]);
  const { steps } = await readRun([dict(1, null, { 'gen_ai.operation.name': 'chat', events, 'operation.cost': 0.5 })]);
  expect(steps[0]).toMatchObject({
    input: [{ role: 'user', content: 'Hi' }],
    output: [{ content: 'Hello' }],
    costUsd: 0.5,
  });
});

test("an agent's input is its new request, and its output the final result", async () => {
  const messages = ['user', 'assistant', 'user', 'assistant'].map((role, index) => ({ role, parts: [index] }));
  const history = { 'pydantic_ai.all_messages': JSON.stringify(messages), 'pydantic_ai.new_message_index': 2 };
  const { steps } = await readRun([dict(1, null, { ...AGENT, ...history, final_result: 'Done' })]);
  expect(steps[0]).toMatchObject({ input: [messages[2]], output: 'Done' });
});

test('in OTLP the scope names the format', async () => {
  const spans = [{ traceId: 'ab', spanId: 'a1', name: 'x', startTimeUnixNano: '1', endTimeUnixNano: '2' }];
  const sourceOf = async (name: string) =>
    (await readRun({ resourceSpans: [{ scopeSpans: [{ scope: { name }, spans }] }] })).source;
  expect([await sourceOf('pydantic-ai'), await sourceOf('other')]).toEqual(['pydantic-ai', 'otlp']);
});
