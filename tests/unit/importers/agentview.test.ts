import { expect, test } from 'vitest';
import { at, readRun, START } from './read.ts';

const event = (event_type: string, payload: object, rest = {}) => ({
  schema_version: '0.1',
  event_type,
  run_id: 'r',
  payload,
  ...rest,
});
const span = (id: string, kind: string, rest = {}, second = 0) => ({
  id,
  kind,
  name: id,
  started_at: at(second),
  ended_at: at(second),
  ...rest,
});
const message = (second: number, message_direction: string, request_id: unknown, method?: string, rest = {}) =>
  event('span_end', span(`${second}${method ?? ''}`, 'TOOL', rest, second), {
    mcp_metadata: { message_direction, request_id, method, tool_name: method === 'tools/call' ? 'find' : null },
  });
const session = (event_type: string, second: number, rest = {}) => ({
  event_type,
  session_id: 's',
  recorded_at: at(second),
  ...rest,
});
const [UP, DOWN] = ['client_to_server', 'server_to_client'];

test('a validator judges the step that it names, or else its parent', async () => {
  const validation_result = { status: 'INVALID', category: 'unsupported_claim', message: 'No results' };
  const spans = [
    span('tool', 'TOOL'),
    span('model', 'MODEL'),
    span('a', 'VALIDATION', { parent_id: 'model', validation_result }),
    span('b', 'VALIDATION', { validates: 'tool' }),
  ];
  const run = await readRun(
    ...spans.map((each) => event('span_end', each)),
    event('run_end', { execution_status: 'OK', metadata: { query: 'lamps' } }),
  );
  expect(run).toMatchObject({ outcome: 'failed', input: 'lamps' });
  expect(run.step('a')).toMatchObject({ judges: 'model', error: 'unsupported_claim: No results' });
  expect(run.step('b')?.judges).toBe('tool');
});

test('a run with no end is incomplete, and another version is a problem', async () => {
  const run = await readRun(
    event('run_start', { name: 'shop' }, { schema_version: '0.2' }),
    event('span_end', span('a', 'TOOL')),
  );
  expect(run).toMatchObject({ outcome: 'incomplete', problems: [expect.stringContaining('schema_version')] });
});

test('a response closes the request of the same id that went the other way', async () => {
  const { steps, problems } = await readRun(
    message(0, UP, 0, 'tools/call'),
    message(1, DOWN, 0, 'roots/list'),
    message(2, UP, '0', 'tools/call'),
    message(3, UP, 0),
    message(4, DOWN, 0, undefined, { execution_status: 'ERROR' }),
  );
  expect(problems).toEqual([]);
  expect(steps).toMatchObject([
    { kind: 'tool', name: 'find', status: 'error', endMs: START + 4000 },
    { kind: 'other', name: 'roots/list', status: 'ok', endMs: START + 3000 },
    { kind: 'tool', status: 'pending', endMs: null },
  ]);
});

test('a response that was logged just before its request still closes it', async () => {
  const { steps } = await readRun(
    message(0, DOWN, 1, undefined, { result_status: 'EMPTY' }),
    message(0, UP, 1, 'tools/call'),
  );
  expect(steps).toMatchObject([{ kind: 'tool', name: 'find', status: 'ok', result: 'empty' }]);
});

test('activities pair by id, and an end without a start is kept', async () => {
  const run = await readRun(
    session('activity_start', 0, { activity_id: 'a', mcp_metadata: { method: 'tools/call', tool_name: 'find' } }),
    session('activity_end', 1, {
      activity_id: 'a',
      status: 'failed',
      error: { code: -32001, message: 'Unauthorized' },
    }),
    session('activity_end', 3, { activity_id: 'b', status: 'empty', duration_ms: 500 }),
  );
  expect(run.steps).toMatchObject([
    { name: 'find', error: '-32001: Unauthorized' },
    { result: 'empty', startMs: START + 2500, flags: ['inferredTime'] },
  ]);
  expect(run.problems).toHaveLength(1);
});
