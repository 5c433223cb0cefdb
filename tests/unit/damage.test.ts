import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fakes } from './redact/fakes.ts';
import { call, chainRun, file, jsonLines, names, orRefusal, problems, reopenCopy, span } from './support/input.ts';
import { type Opened, openFiles, openRecords, openText } from './support/open.ts';

const fake = fakes(5);
const [ONE, TWO, THREE] = [1, 2, 3].map((index) => JSON.stringify(call(index)));
const ALL = ['tool_1', 'tool_2', 'tool_3'];
const STRAY = 'Text that is not a JSON record was skipped';
const LENIENT = 'A record has a comment, a trailing comma, a control character, NaN or Infinity, which JSON forbids';
const fixture = (path: string) => readFileSync(new URL(`../../fixtures/${path}`, import.meta.url), 'utf8');
const content = ({ session }: Opened, step: number) => session.raw().content(step);

function shape({ overview: { steps }, overview }: Opened) {
  return [steps.parent, steps.kind, steps.status, steps.startMs, steps.endMs, problems({ overview })];
}

test.each<[string, string, string[]]>([
  ['a BOM', `\ufeff[${ONE},${TWO},${THREE}]`, []],
  ['a BOM before each joined file', `\ufeff${ONE}\n\ufeff${TWO}\n\ufeff${THREE}`, []],
  ['mixed line ends', `${ONE}\r${TWO}\r\nlog\n${THREE}`, [`3: ${STRAY}`]],
  [
    'program output',
    `[INFO] {up}\n${ONE}\n\x1b[31mWARN\x1b[0m it's "odd\n${TWO}\n/*.log\n${THREE}`,
    [`1,3: ${STRAY}`, '5: A comment was skipped'],
  ],
  ['a prefix on each line', `app: ${ONE}\napp: ${TWO}\napp: ${THREE}`, [`1,2,3: ${STRAY}`]],
  ['a code fence', `\`\`\`json\n[${ONE},${TWO},\n${THREE}]\n\`\`\`\n`, ['1,4: A code fence was skipped']],
  ['comments', `// mine\n[${ONE}, /* {"a":\n1} */ ${TWO},\n# last\n${THREE}]`, ['1,2,4: A comment was skipped']],
  ['a comment in a record', `${ONE}\n${TWO.replace(',', ', /* "} */')}\n${THREE}`, [`2: ${LENIENT}`]],
  ['trailing commas', `[${ONE},\n${TWO.replace(/}$/, ',}')},\n${THREE},\n]`, [`2: ${LENIENT}`]],
  [
    'a foreign record',
    `${ONE}\n{"hello":1}\n${TWO}\n${THREE}`,
    ['2: A record that is not in the Generic JSON format was skipped'],
  ],
  ['a missing comma', `${ONE}\n${TWO.replace(',', ' ')}\n${THREE}`, ['2: A record is not valid JSON']],
])('%s loses no step', async (_, text, expected) => {
  const opened = await openText(text);
  expect(names(opened)).toEqual(ALL);
  expect(problems(opened)).toEqual(expected);
  expect([...opened.overview.steps.endMs]).toEqual([1500, 2500, 3500]);
  expect((await reopenCopy(opened)).copy).toBe(text.replace(/^\ufeff/, ''));
});

test('repeats fold into one problem, with a count and the first lines', async () => {
  const { overview } = await openText(`${ONE}\n${'noise\n'.repeat(500)}`);
  const lines = Array.from({ length: 20 }, (_, index) => index + 2);
  expect(overview.problems).toEqual([{ message: `${STRAY}.`, file: 'trace.json', count: 500, lines, lost: false }]);
  expect(overview.runs[0].partial).toBe(false);
});

describe('odd values', () => {
  test('NaN and Infinity are kept as words', async () => {
    const opened = await openText(ONE.replace('"done"', '{"a":NaN,"b":[Infinity,-Infinity],"c":1}'));
    expect((await content(opened, 0)).output).toEqual({ a: 'NaN', b: ['Infinity', '-Infinity'], c: 1 });
    expect(problems(opened)).toEqual([`1: ${LENIENT}`]);
  });

  test('numbers as text are numbers', async () => {
    const opened = await openRecords([call(1, { start_time_ms: '1000', end_time_ms: '1500.5' })]);
    expect(opened.overview.runs[0]).toMatchObject({ startMs: 1000, endMs: 1500.5 });
    expect(problems(opened)).toEqual([]);
  });

  test.each(['', ','])('__proto__ is a key and an id like any other (%j)', async (comma) => {
    const record = JSON.stringify(call(1, { id: '__proto__', name: 'constructor' }));
    const opened = await openText(record.replace('{}', `{"__proto__":{"polluted":1}${comma}}`));
    expect(names(opened)).toEqual(['constructor']);
    expect(JSON.stringify((await content(opened, 0)).input)).toBe('{"__proto__":{"polluted":1}}');
    expect('polluted' in {}).toBe(false);
  });

  test('terminal colour codes are read, escaped or not', async () => {
    const opened = await openText(`${ONE.replace('done', '\\u001b[31mred')}\n${TWO.replace('done', '\x1b[31mred')}`);
    expect([(await content(opened, 0)).output, (await content(opened, 1)).output]).toEqual([
      '\x1b[31mred',
      '\x1b[31mred',
    ]);
  });

  test('a 50 MB value opens, even before the fields that tell the format', async () => {
    const opened = await openText(jsonLines([{ big: 'word '.repeat(10_000_000), ...call(1) }, call(2)]), {
      scan: false,
    });
    expect(names(opened)).toEqual(['tool_1', 'tool_2']);
    expect(problems(opened)).toEqual([]);
    expect(String((await content(opened, 0)).attributes?.big).length).toBe(50_000_000);
  });

  test('a list of 100,000 items comes to the details a stretch at a time', async () => {
    const { engine } = await openRecords([call(1, { output: Array.from({ length: 100_000 }, (_, n) => ({ n })) })]);
    const { output } = await engine.details.content({ run: 0, step: 0 });
    expect(output?.value).toMatchObject({ type: 'list', entries: { from: 0, total: 100_000 } });
    expect(JSON.stringify(output).length).toBeLessThan(200_000);
  });
});

describe('a field with the name of a wrapper key', () => {
  test.each([
    call(1, { log: { level: 'info', calls: [{ to: 'db' }] } }),
    call(1, { calls: [{ to: 'db' }, { to: 'cache' }] }),
    span('a', null, 0, 100, { data: { rows: [{ n: 1 }] }, after: true }),
    chainRun('a', { items: [{ sku: 1 }] }),
  ])('stays in its step: %j', async (record) => {
    const opened = await openRecords([record]);
    expect(opened.overview.stepCount).toBe(1);
    expect(problems(opened)).toEqual([]);
    expect(JSON.parse((await opened.session.raw().records(0))[0].text)).toEqual(record);
  });

  test('stays beside real nested records', async () => {
    const opened = await openRecords([chainRun('a', { items: [{ sku: 1 }], child_runs: [chainRun('b'), { odd: 1 }] })]);
    expect(names(opened)).toEqual(['a', 'b']);
    expect(JSON.parse((await opened.session.raw().records(0))[0].text)).toMatchObject({
      items: [{ sku: 1 }],
      child_runs: [],
    });
    expect(problems(opened)).toEqual(['1: A record that is not in the LangChain / LangSmith format was skipped']);
  });

  test('does not hide unknown records in a real wrapper', async () => {
    const opened = await openRecords([{ data: [span('a', null)] }, { data: [{ odd: 1 }, { odd: 2 }] }]);
    expect(opened.overview.problems).toMatchObject([{ count: 2, lines: [2] }]);
  });
});

describe('two formats in one file', () => {
  test('a trace quoted in an unknown record is no second format', async () => {
    const opened = await openRecords([call(1), call(2), call(3), { quoted: span('a', null) }]);
    expect(names(opened)).toEqual(ALL);
  });

  const paths = [
    'generic/trip-planner.json',
    'langchain/shop-ok.json',
    'otlp/ai-sdk-shop-ok.jsonl',
    'codex/trip-planner.jsonl',
    'langfuse/trip-planner.json',
    'openai-agents/shop-ok.jsonl',
    'claude-code/trip-planner.jsonl',
    'agentview/trip-planner.jsonl',
    'timeline/version-1.json',
  ];
  const figures = ({ overview }: Opened) =>
    overview.runs.map(({ format, stepCount }) => `${format} ${stepCount}`).sort();

  test.each(paths)('%s and any other open as the two files would', async (first) => {
    for (const second of paths.filter((path) => path !== first)) {
      const apart = await openFiles([file('a', fixture(first)), file('b', fixture(second))], { scan: false });
      const joined = await openText(`${fixture(first)}\n${fixture(second)}`, { scan: false });
      expect(figures(joined), second).toEqual(figures(apart));
    }
  });
});

describe('cut off', () => {
  const secret = ['ghp', fake.token(36)].join('_');
  const calls = [call(1, { input: { note: `é😀 ${secret}` } }), call(2, { output: `use ${secret} now` })];

  test.each([
    ['JSON Lines', jsonLines(calls)],
    ['one line', JSON.stringify({ log: { calls } })],
    ['a pretty-printed document', JSON.stringify(calls, null, 1).replaceAll('\n', '\r\n')],
  ])('at every byte of %s, it opens as far as it goes and its copy is clean', async (_, text) => {
    const bytes = Buffer.from(text);
    const firstEnd = bytes.indexOf('1500') + 8;
    for (let cut = 1; cut < bytes.length - 2; cut++) {
      const opened = await orRefusal(openText(bytes.subarray(0, cut)));
      if (typeof opened === 'string') {
        expect(cut, opened).toBeLessThan(firstEnd);
        if (cut > 20) expect(opened).toMatch(/^The file is cut off/);
        continue;
      }
      if (cut >= firstEnd) expect(opened.overview.steps.endMs[0]).toBe(1500);
      if (Math.abs(cut - firstEnd) > 4) expect(problems(opened).join(), `${cut}`).toMatch(/\d: A record is cut off/);
      const { copy, reopened } = await reopenCopy(opened);
      expect(copy).not.toContain(secret.slice(0, 24));
      expect(shape(reopened), copy).toEqual(shape(opened));
    }
  });

  test('in the middle of a character, with more lines after it', async () => {
    const torn = Buffer.from('{"id":"c2","name":"tool_2","start_time_ms":2000,"input":"😀').subarray(0, -1);
    const opened = await openFiles([
      file('log', `${ONE}\n`, torn, `\n${JSON.stringify(call(3, { output: secret }))}\n`),
    ]);
    expect(names(opened)).toEqual(ALL);
    expect(problems(opened)).toContain('2: A record is cut off');
    expect(opened.overview.runs[0].partial).toBe(true);
    expect((await reopenCopy(opened)).copy).toMatch(/"input":"\?{3}\n.*"output":"\[REDACTED:[\w-]+\]"/);
  });
});

test('the copy of a damaged file is redacted in its damaged parts, and opens the same', async () => {
  const secrets = [1, 2, 3, 4, 5].map(fake.password);
  const opened = await openText(
    [
      ONE,
      `connecting with password=${secrets[0]}`,
      `// api_key: ${secrets[1]}`,
      `{"unknown":{"client_secret":"${secrets[2]}"}}`,
      TWO.replace('{}', `{"password" "x", "token": "${secrets[3]}" "n":1}`),
      `{"id":"c9","input":{"password":"${secrets[4]}`,
      JSON.stringify(call(3, { output: `rejected ${secrets[4]}` })),
    ].join('\n'),
  );
  const { copy, reopened } = await reopenCopy(opened);
  for (const secret of secrets) expect(copy).not.toContain(secret);
  expect(names(reopened)).toEqual(ALL);
  expect(shape(reopened)).toEqual(shape(opened));
});
