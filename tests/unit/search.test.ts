import { expect, test } from 'vitest';
import { createScanner } from '../../workers/redact/scanner.ts';
import { createEngine, createSession } from '../../workers/session/engine.ts';
import { fakes } from './redact/fakes.ts';
import { call, chainRun, file, jsonLines } from './support/input.ts';
import { type Opened, openFiles, openRecords, openText } from './support/open.ts';

let searches = 0;

async function hits({ engine, events }: Opened, query: string, run = 0): Promise<number[]> {
  const id = ++searches;
  await engine.core.search(id, query, run);
  expect(events.findLast((event) => event.type === 'hits')).toMatchObject({ search: id, done: true });
  return events.flatMap((event) => (event.type === 'hits' && event.search === id ? [...event.steps] : []));
}

test('finds names, inputs, outputs and errors in any case, and takes the query literally', async () => {
  const opened = await openRecords([
    call(0, { name: 'Lisbon_weather' }),
    call(1, { input: { trip: [{ to: 'LISBON' }] } }),
    call(2, { output: 'a.*b (lisbon' }),
    call(3, { status: 'error', error: 'No such city: Lisbon' }),
    call(4, { output: { count: 31415 } }),
  ]);
  expect(await hits(opened, 'lisbon')).toEqual([0, 1, 2, 3]);
  expect(await hits(opened, '.*b (')).toEqual([2]);
  expect(await hits(opened, '31415')).toEqual([4]);
  expect(await hits(opened, 'start_time_ms')).toEqual([]);
});

test.each(['Zürich', 'say "hi"', 'C:\\temp', 'a/b', '😀', 'one\ttwo'])(
  'finds %j however JSON escaped it',
  async (query) => {
    const ascii = (value: unknown) =>
      JSON.stringify(value).replace(/[^ -~]|\//g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const lines = [
      JSON.stringify(call(0, { output: query })),
      ascii(call(1, { output: query })),
      ascii(call(2, { output: ascii({ query }) })),
      ascii(call(3)),
    ];
    expect(await hits(await openText(lines.join('\n')), query)).toEqual([0, 1, 2]);
  },
);

test('a hidden value is found only with redaction off', async () => {
  const password = fakes(2).password();
  const opened = await openRecords([call(0, { output: `bad ${password}` }), call(1, { input: { password } }), call(2)]);
  expect(await hits(opened, password.slice(0, 7))).toEqual([]);
  expect(await hits(opened, 'REDACTED')).toEqual([0, 1]);
  opened.engine.core.setRedacting(false);
  expect(await hits(opened, password)).toEqual([0, 1]);
});

test('begins with the given run, and keeps to the step that holds the text rather than those around it', async () => {
  const holder = (id: string) => chainRun(id, { inputs: { text: 'needle' } });
  const opened = await openRecords([chainRun('a', { child_runs: [holder('b')] }), holder('c')]);
  expect([await hits(opened, 'needle', 0), await hits(opened, 'needle', 1)]).toEqual([
    [1, 2],
    [2, 1],
  ]);
});

test('searches what was read of a damaged record', async () => {
  const opened = await openText(jsonLines([call(0), call(1, { input: 'needle' })]).slice(0, -6));
  expect(await hits(opened, 'needle')).toEqual([1]);
});

test('a search while the first steps are previewed waits for the whole file’s secrets', async () => {
  const password = fakes(6).password();
  const filler = Array.from({ length: 90 }, (_, index) => call(index + 1, { output: 'word '.repeat(20_000) }));
  const text = jsonLines([call(0, { output: `bad ${password}` }), ...filler, call(99, { input: { password } })]);
  let early: Promise<unknown> | undefined;
  const session = createSession([createScanner()], ({ type }) => {
    if (type !== 'preview') return;
    early = Promise.all([core.search(1, 'bad', 0), session.share().then((view) => view.content(0))]);
  });
  const { core } = createEngine(session);
  await core.open([file('log', text)]);
  expect(await early).toMatchObject([undefined, { output: expect.stringMatching(/^bad \[REDACTED:/) }]);
});

test('finds each of a few hits among many steps, in one file or two, and markers too', async () => {
  const outputs = new Map([
    [0, 'Lisbon'],
    [31, 'to "Lisbon"'],
    [32, 'lisbon'],
    [150, 'ann@example.org'],
    [299, 'LISBON'],
  ]);
  const calls = Array.from({ length: 300 }, (_, step) => call(step, { output: outputs.get(step) ?? 'Porto' }));
  const halves = [calls.slice(0, 40), calls.slice(40)].map((half, index) => file(`${index}.jsonl`, jsonLines(half)));
  for (const opened of [await openRecords(calls), await openFiles(halves)]) {
    expect(await hits(opened, 'lisbon')).toEqual([0, 31, 32, 299]);
    expect(await hits(opened, 'email-1')).toEqual([150]);
    expect(await hits(opened, 'ann@')).toEqual([]);
  }
});
