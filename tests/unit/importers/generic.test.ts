import { expect, test } from 'vitest';
import { read, readRun } from './read.ts';

const call = (id: string, rest = {}) => ({
  id,
  name: 'search',
  input: {},
  start_time_ms: 0,
  end_time_ms: 5,
  status: 'success',
  ...rest,
});

test('every spelling of a status is read, and only the status decides failure', async () => {
  const spellings = ['success', 'Completed', 'error', 'FAILED', 'cancelled', 'pending', 'in_progress'];
  const { steps, problems } = await readRun(spellings.map((status) => call(status, { status, error: 'noted' })));
  expect(steps.map((step) => step.status)).toEqual(['ok', 'ok', 'error', 'error', 'cancelled', 'pending', 'pending']);
  expect(problems).toEqual([]);
});

test('times as text are times, a null input is an input and a null output is none', async () => {
  const { steps } = await readRun([call('a', { start_time_ms: '10', end_time_ms: '25', input: null, output: null })]);
  expect(steps[0]).toMatchObject({ startMs: 10, endMs: 25, input: null, result: 'unknown' });
  expect(steps[0].output).toBeUndefined();
});

test('breaches of the contract are problems, and every call is kept', async () => {
  const { steps, problems } = await readRun([
    call('a'),
    call('a'),
    call('b', { status: 'fine' }),
    call('c', { start_time_ms: null }),
  ]);
  expect(steps).toHaveLength(4);
  expect(problems.join()).toMatch(/same id.*status other than.*start_time_ms/);
});

test("Tool Call Trace's normalised output opens, one run a log", async () => {
  const log = (trace_id: string) => ({
    valid: true,
    log: { trace_id, calls: [call('a', { duration_ms: 5 })], total_calls: 1 },
  });
  const { runs, problems } = await read([log('one'), log('two')]);
  expect(runs.map((run) => [run.name, run.steps.length])).toEqual([
    ['one', 1],
    ['two', 1],
  ]);
  expect(problems).toEqual([]);
});

test('equal ids in two files are different calls', async () => {
  expect((await read([[call('a')]], [[call('a')]])).runs).toHaveLength(2);
});

test('times that look like epoch seconds are doubted', async () => {
  const { problems } = await readRun([call('a', { start_time_ms: 1_750_000_000, end_time_ms: 1_750_000_002 })]);
  expect(problems).toEqual([expect.stringContaining('epoch seconds')]);
});
