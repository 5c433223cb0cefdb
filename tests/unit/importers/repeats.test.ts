import { describe, expect, test } from 'vitest';
import { chainRun, file, iso, jsonLines, problems, reopenCopy, START_MS, span } from '../support/input.ts';
import { openFiles, openText, outline } from '../support/open.ts';
import { readRun } from './read.ts';

const COPIED = expect.stringContaining('A step is recorded more than once');
const REPEATED = expect.stringContaining('Two different steps have the same id');

const runStep = (output: string, second = 0) => ({
  object: 'thread.run.step',
  id: 'a',
  run_id: 'r',
  type: 'tool_calls',
  status: 'completed',
  created_at: START_MS / 1000 + second,
  completed_at: START_MS / 1000 + second,
  step_details: { tool_calls: [{ id: `call-${second}`, type: 'function', function: { name: 'find', output } }] },
});

const WRITERS: [string, (output: string) => object][] = [
  ['OpenTelemetry', (output) => span('a', null, 0, 100, { attributes: { 'output.value': output } })],
  ['LangChain', (output) => chainRun('a', { run_type: 'tool', trace_id: 't', outputs: { output } })],
  ['Langfuse', (output) => ({ id: 'a', traceId: 't', type: 'TOOL', startTime: iso(0), endTime: iso(9), output })],
  ['run steps', runStep],
  [
    'OpenAI Agents SDK',
    (output) => ({
      object: 'trace.span',
      id: 'a',
      trace_id: 't',
      started_at: iso(0),
      ended_at: iso(9),
      span_data: { type: 'function', name: 'find', output },
    }),
  ],
  [
    'AgentView',
    (result_summary) => ({
      event_type: 'span_end',
      run_id: 'r',
      payload: { id: 'a', kind: 'TOOL', name: 'find', started_at: iso(0), ended_at: iso(9), result_summary },
    }),
  ],
];

describe.each(WRITERS)('one id and time in %s', (_, write) => {
  test('a second payload is a second step', async () => {
    const { steps, problems } = await readRun(write('one'), write('two'));
    const outputs = steps.map(({ output }) => output).filter((output) => typeof output === 'string');
    expect(outputs).toEqual(['one', 'two']);
    expect(problems).toEqual([REPEATED]);
  });

  test('a true copy is none', async () => {
    const once = await readRun(write('one'));
    expect((await readRun(write('one'), { ...write('one'), note: 1 })).steps).toHaveLength(once.steps.length);
  });

  test("another file's version is reported, and can be read", async () => {
    const opened = await openFiles(['one', 'two'].map((output) => file(`${output}.jsonl`, jsonLines([write(output)]))));
    expect(problems(opened)).toEqual([COPIED]);
    const records = await opened.session.raw().records(opened.overview.stepCount - 1);
    expect(records.map(({ text }) => /one|two/.exec(text)?.[0])).toEqual(['one', 'two']);
  });
});

describe('an id that is used again', () => {
  const outputs = async (...records: unknown[]) => {
    const run = await readRun(...records);
    const tools = run.steps.filter(({ kind }) => kind === 'tool');
    return { calls: tools.map(({ input, output, status }) => [input, output, status]), problems: run.problems };
  };
  const BOTH = {
    calls: [
      ['one', 'ONE', 'ok'],
      ['two', 'TWO', 'ok'],
    ],
    problems: [REPEATED],
  };
  const claude = (timed: boolean) =>
    ['one', 'two'].flatMap((input, index) => {
      const line = (type: string, ms: number, block: object) => ({
        type,
        uuid: `u${ms}`,
        ...(timed ? { sessionId: 's', timestamp: iso(ms) } : { session_id: 's' }),
        message: { id: `m${ms}`, content: [block] },
      });
      return [
        line('assistant', index * 100, { type: 'tool_use', id: 'call_0', name: 'Bash', input }),
        line('user', index * 100 + 50, { type: 'tool_result', tool_use_id: 'call_0', content: input.toUpperCase() }),
      ];
    });

  test('Claude Code: logged, streamed, and repeated by a resumed session', async () => {
    expect(await outputs(...claude(true))).toEqual(BOTH);
    expect((await outputs(...claude(false))).calls).toEqual(BOTH.calls);
    expect(await outputs(...claude(true), ...claude(true))).toEqual(BOTH);
  });

  test('Claude Code: at the same times', async () => {
    const lines = claude(true).map((line, index) => ({ ...line, timestamp: iso(index % 2) }));
    expect(await outputs(...lines)).toEqual(BOTH);
  });

  test('Codex, where the first call failed', async () => {
    const payloads = ['one', 'two'].flatMap((input) => [
      ['response_item', { type: 'function_call', call_id: 'call_0', name: 'shell', arguments: input }],
      ['event_msg', { type: 'exec_command_end', call_id: 'call_0', exit_code: input === 'one' ? 1 : 0 }],
      ['response_item', { type: 'function_call_output', call_id: 'call_0', output: input.toUpperCase() }],
    ]);
    const lines = [['session_meta', { id: 's' }], ...payloads];
    const found = await outputs(
      ...lines.map(([type, payload], index) => ({ timestamp: iso(index * 9), type, payload })),
    );
    expect(found).toEqual({ ...BOTH, calls: [['one', 'ONE', 'error'], BOTH.calls[1]] });
  });

  const twice = ['ONE', 'TWO'].flatMap((output) => runStep(output).step_details.tool_calls);
  test.each([
    ['by a later step', [runStep('ONE', 0), runStep('TWO', 5)]],
    ['within a step', [{ ...runStep(''), step_details: { tool_calls: twice } }]],
    ['with another call', [runStep('ONE'), { ...runStep(''), step_details: runStep('TWO', 5).step_details }]],
  ])('run steps: %s', async (_, records) => {
    const { calls } = await outputs(...records);
    expect(calls.map(([, output]) => output)).toEqual(['ONE', 'TWO']);
  });

  test('spans that differ in their tokens both count', async () => {
    const call = (tokens: number) =>
      span('a', null, 0, 100, { attributes: { 'llm.model_name': 'm', 'llm.token_count.prompt': tokens } });
    expect((await readRun(call(1), call(2))).totals).toMatchObject({ modelCalls: 2, inputTokens: 3 });
  });
});

describe('big integer ids', () => {
  const record = (id: string, parent: string, name: string) =>
    `${JSON.stringify(chainRun('ID', { name, parent_run_id: 'PARENT' }))}\n`
      .replace('"ID"', id)
      .replace('"PARENT"', parent);

  test.each([
    '1234567890123456789#.0',
    '1.234567890123456789#e19',
    '1.234567890123456789#0E+19',
    '1234567890.123456789#e10',
  ])('%s keeps its digits', async (form) => {
    const [first, second] = ['1', '2'].map((digit) => form.replace('#', digit));
    const opened = await openText(record(first, 'null', 'a') + record(second, '12345678901234567891', 'a'));
    for (const each of [opened, (await reopenCopy(opened)).reopened]) {
      expect(each.session.trace.steps.id).toEqual(['12345678901234567891', '12345678901234567892']);
      expect(outline(each)).toEqual(['agent a', '  other a']);
      expect(problems(each)).toEqual([]);
    }
  });

  test('in a column-wise file', async () => {
    const column = (name: string, values: string) => `{"name":"${name}","values":[${values}]}`;
    const ids = column('span_id', '12345678901234567891,12345678901234567892.0');
    const opened = await openText(`{"columns":[${ids},${column('span_name', '"a","a"')}]}`);
    expect(opened.session.trace.steps.id).toEqual(['12345678901234567891', '12345678901234567892']);
  });

  test.each([
    ['1.767225600000000e18', START_MS],
    ['1767225600000000000.5', START_MS],
    ['17672256000000000000.0e-1', START_MS],
  ])('a time of %s stays that time', async (time, startMs) => {
    const opened = await openText(`{"traceId":"b1","spanId":"a1","name":"x","startTimeUnixNano":${time}}`);
    expect([opened.overview.steps.startMs[0], problems(opened)]).toEqual([startMs, []]);
  });
});

test.each([
  ['pydantic-ai', 'pydantic-ai'],
  ['made-up', 'tracefall'],
  ['constructor', 'tracefall'],
])('a run that names its source as %s has the format %s', async (source, format) => {
  const runs = [{ id: 'r', source, steps: [{ id: 's', kind: 'tool', name: 'x' }] }];
  const opened = await openText(JSON.stringify({ format: 'tracefall', version: 1, runs }));
  expect(opened.overview.runs[0].format).toBe(format);
});
