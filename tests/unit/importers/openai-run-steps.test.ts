import { expect, test } from 'vitest';
import { read, readRun } from './read.ts';

const T = 1_750_000_000;
const step = (id: string, rest = {}, tool_calls: object[] = []) => ({
  id,
  object: 'thread.run.step',
  run_id: 'r',
  thread_id: 't',
  type: 'tool_calls',
  status: 'completed',
  created_at: T,
  completed_at: T,
  step_details: { tool_calls },
  ...rest,
});
const call = (id: string, name: string, output: string | null = null) => ({
  id,
  type: 'function',
  function: { name, arguments: name, output },
});
const run = (status: string, rest = {}) => ({
  id: 'r',
  object: 'thread.run',
  thread_id: 't',
  status,
  created_at: T,
  model: 'gpt-4o',
  ...rest,
});
const open = { status: 'in_progress', completed_at: null, expires_at: T + 600 };
const ids = ({ steps }: { steps: { id: string }[] }) => steps.map(({ id }) => id);

test('steps of one second are in reverse in a list and in order in a stream', async () => {
  expect(ids(await readRun({ object: 'list', data: [step('b'), step('a')] }))).toEqual(['a', 'b']);
  const events = [run('queued'), step('a'), step('b')].map((data) => ({ event: data.object, data }));
  expect(ids(await readRun(...events))).toEqual(['a', 'b']);
});

test('only the last page says whether steps are missing', async () => {
  const page = (id: string, has_more: boolean) => ({ object: 'list', data: [step(id)], has_more });
  expect((await readRun(page('b', true))).partial).toBe(true);
  expect((await readRun(page('b', true), page('a', false))).partial).toBe(false);
});

test('a call is rebuilt from deltas, and a deadline is no end', async () => {
  const delta = (part: object) => ({
    id: 'a',
    object: 'thread.run.step.delta',
    delta: { step_details: { tool_calls: [{ index: 0, type: 'function', ...part }] } },
  });
  const stream = [
    step('a', open),
    delta({ id: 'c', function: { name: 'find', arguments: 'Os' } }),
    delta({ function: { arguments: 'lo' } }),
  ];
  expect((await readRun(...stream)).step('c')).toMatchObject({
    name: 'find',
    input: 'Oslo',
    status: 'pending',
    endMs: null,
  });
  const required_action = { submit_tool_outputs: { tool_calls: [call('c', 'find')] } };
  const waiting = await readRun(...stream, run('requires_action', { required_action }));
  expect(waiting).toMatchObject({ outcome: 'incomplete', steps: [{ model: 'gpt-4o' }, { status: 'paused' }] });
});

test('a compatible service: milliseconds, -1, blank errors and blank call ids', async () => {
  const quirks = {
    created_at: T * 1000,
    completed_at: T * 1000 + 5,
    failed_at: -1,
    last_error: { code: '', message: '' },
  };
  const { steps, outcome } = await readRun(step('a', quirks, [call('', 'x'), call('', 'y')]));
  expect(outcome).toBe('ok');
  expect(steps).toMatchObject([{ startMs: T * 1000, endMs: T * 1000 + 5 }, { input: 'x' }, { input: 'y' }]);
});

test('results that were not recorded are not empty', async () => {
  const calls = [
    { id: 'f', type: 'file_search', file_search: {} },
    { id: 'c', type: 'code_interpreter', code_interpreter: { input: '1', outputs: [] } },
  ];
  const { steps } = await readRun(step('a', {}, calls));
  expect(steps.slice(1).map(({ name, result }) => [name, result])).toEqual([
    ['file_search', 'unknown'],
    ['code_interpreter', 'unknown'],
  ]);
});

test('an expired step blames the call that was never answered', async () => {
  const { steps } = await readRun(
    step('a', { status: 'expired', expired_at: T + 600 }, [call('x', 'x', 'done'), call('y', 'y')]),
  );
  expect(steps.map(({ status }) => status)).toEqual(['error', 'ok', 'error']);
});

test('the run and its messages add the request, the answer and a failure, but no tokens', async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 1, prompt_token_details: { cached_tokens: 4 } };
  const message = (id: string, role: string, value: string) => ({
    id,
    object: 'thread.message',
    thread_id: 't',
    role,
    created_at: T,
    content: [{ type: 'text', text: { value } }],
  });
  const writing = step('a', { usage, step_details: { message_creation: { message_id: 'm' } } });
  const opened = await readRun(
    message('m', 'assistant', 'Hi'),
    writing,
    run('failed', { usage }),
    message('u', 'user', 'Hello'),
  );
  expect(opened).toMatchObject({
    outcome: 'failed',
    totals: { inputTokens: 9 },
    input: [{ content: [{ text: 'Hello' }] }],
  });
  expect(opened.step('a')).toMatchObject({ usage: { cached: 4 }, output: [{ content: [{ text: 'Hi' }] }] });
});

const message = (id: string, role: string, rest = {}) => ({
  id,
  object: 'thread.message',
  thread_id: 't',
  role,
  content: [{ type: 'text', text: { value: id } }],
  ...rest,
});

test('a message that was cut off marks its step, whichever comes first', async () => {
  const writer = step('a', { type: 'message_creation', step_details: { message_creation: { message_id: 'm' } } });
  const written = message('m', 'assistant', { incomplete_details: { reason: 'max_tokens' } });
  expect((await readRun(writer, written)).steps[0].flags).toContain('outputCutOff');
  expect((await readRun(written, writer)).steps[0].flags).toContain('outputCutOff');
});

test('each run of a long thread has its own request', async () => {
  const seconds = Array.from({ length: 520 }, (_, index) => T + index);
  const { runs } = await read(
    seconds.flatMap((created_at) => [
      message(`${created_at}`, 'user', { created_at }),
      step(`s${created_at}`, { run_id: `r${created_at}`, created_at, completed_at: created_at }),
    ]),
  );
  expect(runs.map(({ input }) => input)).toMatchObject(seconds.map((second) => [{ content: [{ text: `${second}` }] }]));
});
