import { expect, test } from 'vitest';
import { at, read, readRun, START } from './read.ts';

const line = (type: string, second: number, message: object, rest = {}) => ({
  type,
  uuid: `u${second}`,
  parentUuid: `u${second - 1}`,
  sessionId: 's',
  timestamp: at(second),
  message: { role: type, ...message },
  ...rest,
});
const user = (second: number, content: unknown, rest = {}) => line('user', second, { content }, rest);
const reply = (second: number, id: string, block: object, rest = {}, output_tokens = 1) =>
  line(
    'assistant',
    second,
    {
      id,
      model: 'claude',
      content: [block],
      usage: { input_tokens: 3, cache_read_input_tokens: 90, cache_creation_input_tokens: 7, output_tokens },
    },
    rest,
  );
const say = (text: string) => ({ type: 'text', text });
const use = (id: string, name: string, input = {}) => ({ type: 'tool_use', id, name, input });
const result = (tool_use_id: string, content: string, is_error?: boolean) => [
  { type: 'tool_result', tool_use_id, content, is_error },
];

test('the lines of a reply are one call, and results and injected lines start no turn', async () => {
  const run = await readRun(
    { type: 'summary', summary: 'Earlier' },
    user(0, 'Fix it'),
    reply(1, 'm1', say('Looking')),
    reply(2, 'm1', use('t', 'Write'), {}, 40),
    user(3, result('t', '<tool_use_error>Read it first</tool_use_error>', true)),
    user(4, 'Reminder', { isMeta: true }),
    reply(5, 'm2', say('Done')),
  );
  expect(run).toMatchObject({
    outcome: 'recovered',
    problems: [],
    totals: { modelCalls: 2, inputTokens: 200, outputTokens: 41 },
  });
  expect(run.steps).toMatchObject([
    { kind: 'agent', input: 'Fix it', output: 'Done', endMs: START + 5000 },
    { id: 'm1', startMs: START, endMs: START + 2000, output: [{ content: [say('Looking'), use('t', 'Write')] }] },
    { id: 't', status: 'error', error: 'Read it first' },
    { id: 'm2', startMs: START + 4000 },
  ]);
});

test('a command is a turn only if the model answers it', async () => {
  const command = (second: number, name: string) => user(second, `<command-name>${name}</command-name>`);
  const { steps, outcome } = await readRun(command(0, '/clear'), command(1, '/init'), reply(2, 'm', say('Hi')));
  expect([outcome, ...steps.map(({ kind }) => kind)]).toEqual(['ok', 'other', 'agent', 'model']);
});

test('interleaved sidechains go below the Task with their prompt', async () => {
  const side = (parentUuid: string | null) => ({ isSidechain: true, parentUuid });
  const run = await readRun(
    reply(0, 'm', use('a', 'Task', { prompt: 'A' })),
    reply(1, 'm', use('b', 'Task', { prompt: 'B' })),
    user(2, 'B', side(null)),
    user(3, 'A', side(null)),
    reply(4, 'inB', say('b'), side('u2')),
    reply(5, 'inA', say('a'), side('u3')),
  );
  expect(['inA', 'inB'].map((id) => run.step(run.step(id)?.parentId)?.parentId)).toEqual(['a', 'b']);
});

test("a sub-agent's own file joins its call in either order", async () => {
  const main = [
    user(0, 'Go'),
    reply(1, 'm', use('t', 'Agent')),
    user(4, result('t', 'ok'), { toolUseResult: { agentId: 'x' } }),
  ];
  const side = { isSidechain: true, agentId: 'x' };
  const own = [user(2, 'Search', side), reply(3, 'inner', say('Found'), side)];
  for (const files of [
    [main, own],
    [own, main],
  ]) {
    const { runs } = await read(...files);
    expect(runs[0].steps.find(({ id }) => id === 'agent:x')?.parentId).toBe('t');
  }
});

test('an API error fails the session until a reply follows, and an interruption is no failure', async () => {
  const message = { id: 'e', model: '<synthetic>', content: [say('Limit reached')], usage: { input_tokens: 0 } };
  const start = [user(0, 'Go'), line('assistant', 1, message, { isApiErrorMessage: true, apiErrorStatus: 429 })];
  const failed = await readRun(...start);
  expect(failed).toMatchObject({ outcome: 'failed', totals: { inputTokens: null } });
  expect(failed.step('e')?.error).toBe('429: Limit reached');
  expect((await readRun(...start, user(2, 'Again'), reply(3, 'm', say('Hi')))).outcome).toBe('recovered');
  expect((await readRun(start[0], user(1, [say('[Request interrupted by user]')]))).outcome).toBe('incomplete');
});

test('streamed output opens without times', async () => {
  const streamed = { sessionId: undefined, session_id: 's', timestamp: undefined };
  const run = await readRun(reply(0, 'm', say('Hi'), streamed), {
    type: 'result',
    subtype: 'error_max_turns',
    session_id: 's',
    total_cost_usd: 0.5,
  });
  expect(run).toMatchObject({
    outcome: 'failed',
    steps: [{ costUsd: 0.5, error: 'error_max_turns' }, { startMs: null }],
  });
});

test('messages without ids stay apart on one line', async () => {
  const said = (type: string, text: string) => ({ type, session_id: 's', message: { content: [say(text)] } });
  const { steps } = await readRun([
    said('user', 'A'),
    said('assistant', 'B'),
    said('user', 'C'),
    said('assistant', 'D'),
  ]);
  expect(steps.map(({ kind }) => kind)).toEqual(['agent', 'model', 'agent', 'model']);
  expect(steps[2]).toMatchObject({ input: [say('C')], output: 'D' });
});
