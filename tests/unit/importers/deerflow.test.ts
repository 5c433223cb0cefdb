import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openText, timelineOf } from '../support/open.ts';
import { readRun, START } from './read.ts';

type Event = [type: string, category: string, content: unknown, metadata?: object];

/** One event a second, in the order given. */
function journal(...events: Event[]) {
  return events.map(([event_type, category, content, metadata = {}], index) => {
    const created_at = new Date(START + index * 1000).toISOString();
    return { thread_id: 't', run_id: 'r', seq: index + 1, event_type, category, content, metadata, created_at };
  });
}
const read = (...events: Event[]) => readRun(...journal(...events));

const BEGIN: Event = ['run.start', 'trace', { chain: 'unknown' }];
const end = (messages: unknown[] = []): Event => ['run.end', 'outputs', { messages }, { status: 'success' }];
const CALL = { caller: 'lead_agent', usage: { input_tokens: 9, output_tokens: 2 }, latency_ms: 400 };
const says = (content: string, ...tools: string[]): Event => {
  const tool_calls = tools.map((name) => ({ name, id: `call_${name}`, args: { for: name } }));
  return ['llm.ai.response', 'message', { type: 'ai', content, tool_calls }, CALL];
};
const returns = (name: string, content: string): Event => [
  'llm.tool.result',
  'message',
  { type: 'tool', name, content, tool_call_id: `call_${name}` },
];
const subagent = (type: string, content: object): Event => [
  `subagent.${type}`,
  'subagent',
  { task_id: 'call_task', ...content },
];

test('requests are paired with results, also from newest to oldest', async () => {
  const asks: Event = ['llm.human.input', 'message', { type: 'human', content: 'Hi' }];
  const events = journal(BEGIN, asks, says('', 'a', 'b'), returns('b', 'B'), returns('a', 'A'), says('Done'), end());
  for (const records of [events, [...events].reverse()]) {
    const { steps, outcome, problems, totals } = await readRun(...records);
    expect({ outcome, problems, totals }).toMatchObject({
      outcome: 'ok',
      problems: [],
      totals: { modelCalls: 2, inputTokens: 18 },
    });
    expect(steps[0]).toMatchObject({
      kind: 'agent',
      startMs: START,
      input: [{ content: 'Hi' }],
      output: [{ content: 'Done' }],
    });
    expect(steps[1]).toMatchObject({ kind: 'model', startMs: START + 1600, endMs: START + 2000 });
    const a = {
      input: { for: 'a' },
      output: 'A',
      status: 'ok',
      startMs: START + 2000,
      endMs: START + 4000,
      flags: ['inferredTime'],
    };
    expect(steps.find((step) => step.name === 'a')).toMatchObject(a);
  }
});

test('a tool that raised is found in the final state, as Python printed it', async () => {
  const printed = `content="Error: Tool 'a' failed with KeyError: 'x'" name='a' tool_call_id='call_a' status='error'`;
  const { steps, outcome } = await read(BEGIN, says('', 'a'), says('Sorry'), end([printed]));
  expect([outcome, steps[2].status, steps[2].error]).toEqual([
    'recovered',
    'error',
    "Error: Tool 'a' failed with KeyError: 'x'",
  ]);
});

test('a run without its end is incomplete', async () => {
  expect(await read(BEGIN, says('', 'a'))).toMatchObject({
    outcome: 'incomplete',
    steps: [{ status: 'pending' }, {}, { status: 'pending' }],
  });
});

test('run.end says success even when the model never answered', async () => {
  const refused: Event = ['llm.error', 'trace', 'Error code: 429'];
  expect((await read(BEGIN, refused, end())).outcome).toBe('failed');
  expect((await read(BEGIN, refused, says('Done'), end())).outcome).toBe('recovered');
});

test('an exception that passes through several chains is one step, and an interrupt none', async () => {
  const raised = (error_type: string): Event => ['run.error', 'error', 'boom', { error_type }];
  const failed = await read(BEGIN, raised('ValueError'), raised('ValueError'));
  expect(failed).toMatchObject({ outcome: 'failed', steps: [{}, { phase: 'runtime', error: 'ValueError: boom' }] });
  expect((await read(BEGIN, raised('GraphInterrupt'))).steps).toMatchObject([{ status: 'paused' }]);
});

test('a subagent nests under its call, even when saved before it, and its tokens count once', async () => {
  const inner = [
    subagent('start', { description: 'Look it up' }),
    subagent('step', { kind: 'ai', text: '', tool_calls: [{ name: 'search', args: { q: 1 } }] }),
    subagent('step', { kind: 'tool', text: 'Found', tool_name: 'search' }),
    subagent('end', { status: 'completed', result: 'It', usage: { input_tokens: 100, output_tokens: 1 } }),
  ];
  const events = journal(BEGIN, says('', 'task'), ...inner, returns('task', 'It'), end());
  for (const records of [events, [...events.slice(2, 6), ...events.slice(0, 2), ...events.slice(6)]]) {
    const { steps, totals, outcome } = await readRun(...records);
    expect([outcome, totals.inputTokens]).toEqual(['ok', 109]);
    expect(steps.slice(2)).toMatchObject([
      { name: 'task' },
      {
        kind: 'agent',
        parentId: steps[2].id,
        phase: 'subagent',
        label: 'Look it up',
        startMs: START + 1000,
        output: 'It',
      },
      { kind: 'model' },
      { name: 'search', input: { q: 1 }, output: 'Found', status: 'ok' },
    ]);
  }
});

test('a guardrail judges the call that it denied', async () => {
  const changes = { tool_name: 'bash', tool_call_id: 'call_bash', allow: false, reason_messages: ['not allowed'] };
  const denial: Event = ['middleware:guardrail', 'middleware', { action: 'deny_tool_call', changes }];
  const { steps, diagnosis } = await read(BEGIN, says('', 'bash'), denial, says('I cannot'), end());
  expect(steps[2]).toMatchObject({ name: 'bash', status: 'error', error: 'Guardrail denied bash: not allowed' });
  expect(steps[3]).toMatchObject({ kind: 'validation', phase: 'middleware', result: 'invalid', judges: steps[2].id });
  expect(diagnosis?.cause).toMatch(/guardrail/);
});

test('an unknown event type is kept and is no problem, but a breach of the contract is', async () => {
  expect(await read(BEGIN, ['sandbox.ready', 'trace', {}], end())).toMatchObject({
    problems: [],
    steps: [{}, { name: 'sandbox.ready' }],
  });
  const [begin, misfiled] = journal(BEGIN, ['run.end', 'trace', {}]);
  expect(JSON.stringify((await readRun({ ...begin, seq: undefined }, misfiled)).problems)).toMatch(
    /lacks seq.*category, outputs/,
  );
});

test.each([
  ['research-ok', 'ok', undefined],
  ['subagent-timeout', 'failed', 'subagent-timeout'],
  ['checkpoint-rollback', 'failed', 'checkpoint-rollback'],
  ['memory-error', 'failed', 'memory-error'],
])('the fixture %s', async (name, outcome, cause) => {
  const { runs, problems } = await timelineOf(await openText(readFileSync(`fixtures/deerflow/${name}.jsonl`, 'utf8')));
  expect([runs[0].outcome, runs[0].diagnosis?.cause, problems]).toEqual([outcome, cause, []]);
});

test('a dump of the table keeps the metadata in a column of another name, as text', async () => {
  const fails: Event = ['llm.error', 'trace', 'Slow down', { error_type: 'RateLimitError' }];
  const rows = journal(BEGIN, says('Hi'), fails, end()).map(({ metadata, ...event }) => ({
    ...event,
    event_metadata: JSON.stringify(metadata),
  }));
  const { step, totals, problems } = await readRun(...rows);
  expect(step('event-3')?.error).toBe('RateLimitError: Slow down');
  expect({ totals, problems }).toMatchObject({ totals: { inputTokens: 9 }, problems: [] });
});
