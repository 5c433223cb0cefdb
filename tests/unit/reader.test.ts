import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseExactly } from '../../workers/read/parse.ts';
import { RecordReader } from '../../workers/read/reader.ts';
import { mutate, random } from './support/mutate.ts';

type Value = Record<string, unknown>;

function read(text: string, chunkSizes: number[] = [Number.POSITIVE_INFINITY]) {
  const bytes = new TextEncoder().encode(text);
  const records: { value: Value; line: number; ranges: number[]; key: string; damaged?: boolean }[] = [];
  const problems: [message: string, line: number][] = [];
  const reader = new RecordReader({
    source: 0,
    wrappers: ['data', 'spans'],
    nestingLimit: 5000,
    onRecord: ({ value, place, key, damaged }) => records.push({ value: value as Value, ...place, key, damaged }),
    onProblem: (message, line) => problems.push([message, line]),
  });
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = chunkSizes[turn % chunkSizes.length];
    reader.push(bytes.subarray(at, at + size), true);
    at += size;
  }
  reader.finish();
  const whole = records.filter(({ damaged, value }) => !damaged && value.id !== undefined);
  const losses = problems.filter(([message]) => !message.endsWith('skipped.'));
  return { records, problems, losses, whole, wholeIds: whole.map(({ value }) => value.id) };
}

const record = (id: number) => ({
  id,
  text: 'a "}" \\ é😀 /* {',
  list: [{ n: 1 }, { n: 2 }],
  inner: { ok: true },
  end: 7,
});
const RECORDS = [1, 2, 3, 4].map(record);
const LINES = RECORDS.map((each) => JSON.stringify(each));
const LAYOUTS = {
  'JSON Lines': `${LINES.join('\n')}\n`,
  'back to back': LINES.join(''),
  'one line': JSON.stringify(RECORDS),
  'a record a line': `[\n${LINES.join(',\n')}\n]`,
  'an indented record a line': `[\n  ${LINES.join(',\n  ')}\n]`,
  'pretty-printed': JSON.stringify(RECORDS, null, 2),
  'in a wrapper': JSON.stringify({ before: 1, data: RECORDS, after: 2 }),
  'pretty-printed in a wrapper': JSON.stringify({ data: { spans: RECORDS } }, null, '\t'),
  'a wrapper a line': LINES.map((line) => `{"data":[{"spans":[${line}]}]}\n`).join(''),
  'an event stream': `${LINES.map((line) => `event: step\ndata: ${line}\n\n`).join('')}data: [DONE]\n`,
};
const CUT_OFF = 'A record is cut off. It was read as far as it goes.';

describe.each(Object.entries(LAYOUTS))('%s', (_, layout) => {
  test.each(['\n', '\r\n', '\r'])('gives its records, ranges and lines with the line end %j', (lineEnd) => {
    const text = `\ufeff${layout.replaceAll('\n', lineEnd)}`;
    const bytes = Buffer.from(text);
    const { whole, problems } = read(text);
    expect(problems).toEqual([]);
    expect(whole.map(({ value }) => value)).toEqual(RECORDS);
    expect(whole.map(({ ranges }) => JSON.parse(bytes.toString('utf8', ranges[0], ranges[1])))).toEqual(RECORDS);
    const linesBefore = whole.map(({ ranges }) => bytes.toString('utf8', 0, ranges[0]).split(lineEnd).length);
    expect(whole.map(({ line }) => line)).toEqual(linesBefore);
  });

  test('cut anywhere, keeps every record before the cut', () => {
    const ends = read(layout).whole.map(({ ranges }) => Buffer.from(layout).toString('utf8', 0, ranges[1]).length);
    for (let cut = 0; cut < layout.length; cut++) {
      expect(read(layout.slice(0, cut)).wholeIds).toEqual([1, 2, 3, 4].filter((_, index) => ends[index] <= cut));
    }
  });
});

describe('a record that is cut off before others', () => {
  const cuts = (line: string) => Array.from({ length: line.length - 8 }, (_, index) => line.slice(0, index + 8));

  test.each<[string, (lines: string[]) => string, number]>([
    ['in JSON Lines', (lines) => lines.join('\n'), 2],
    ['with CR LF', (lines) => lines.join('\r\n'), 2],
    ['in indented lines', (lines) => `  ${lines.join('\n  ')}`, 2],
    ['in log lines', (lines) => lines.map((line) => `12:00 INFO app: ${line}\n`).join(''), 2],
    ['in an event stream', (lines) => lines.map((line) => `data: ${line}\n\n`).join(''), 3],
    ['in a list', ([first, cut, ...rest]) => `[\n  ${first},\n  ${cut}\n  ${rest.join(',\n  ')}\n]`, 3],
  ])('%s is one problem with its line', (_, join, line) => {
    for (const cut of cuts(LINES[1])) {
      const { wholeIds, losses } = read(join([LINES[0], cut, LINES[2], LINES[3]]));
      expect({ cut, wholeIds, losses }).toEqual({ cut, wholeIds: [1, 3, 4], losses: [[CUT_OFF, line]] });
    }
  });

  test('twice in a row, or just before the last line', () => {
    for (const cut of cuts(LINES[1])) {
      expect(read([cut, cut, LINES[2], LINES[3]].join('\n')).wholeIds, cut).toEqual([3, 4]);
      expect(read([cut, cut, LINES[3]].join('\n')).wholeIds, cut).toEqual([4]);
    }
  });

  test('inside a wrapper ends with its line', () => {
    const [first, second, ...rest] = LAYOUTS['a wrapper a line'].split('\n');
    for (const cut of cuts(second)) {
      const { wholeIds, losses } = read([first, cut, ...rest].join('\n'));
      expect(
        wholeIds.filter((id) => id !== 2),
        cut,
      ).toEqual([1, 3, 4]);
      expect(losses, cut).toEqual([[CUT_OFF, 2]]);
    }
  });

  test.each(['{"id":2,"text":"cut', '{"id":2,"te', '{"id":2,', '{"id":2,"list":[{"n":1', '{"id":2,"text":"a"'])(
    'by a writer that went on in the same line: %s',
    (cut) => {
      const { wholeIds, problems } = read(`${LINES[0]}\n${cut}{"id":3,"text":"new"}\n${LINES[3]}\n`);
      expect({ wholeIds, problems }).toEqual({ wholeIds: [1, 3, 4], problems: [[CUT_OFF, 2]] });
    },
  );

  test.each(['pretty-printed', 'pretty-printed in a wrapper'] as const)('by the loss of any one line, %s', (name) => {
    const lines = LAYOUTS[name].split('\n');
    const [, from, to] = read(LAYOUTS[name]).whole.map(({ line }) => line - 1);
    for (let lost = from; lost < to; lost++) {
      const { wholeIds } = read(lines.toSpliced(lost, 1).join('\n'));
      expect(
        wholeIds.filter((id) => id !== 2),
        `line ${lost + 1}`,
      ).toEqual([1, 3, 4]);
    }
  });

  test.each(['{"id":\n', '{"id":[\n', '{"id":"a', '{"id":1,\n x\n', '/* \n{"id":1\n'])('%j, many times over', (cut) => {
    // Anything quadratic would not end.
    const { wholeIds } = read(`${cut.repeat(30_000)}\n${LINES[0]}\n${LINES[1]}\n`);
    expect(wholeIds).toEqual([1, 2]);
  });
});

test('valid JSON is never taken for damage, however its lines are broken', () => {
  const value = { id: 1, list: [{ id: 2, list: [{ id: 3 }] }, { id: 4 }], inner: { id: 5 } };
  const tokens = JSON.stringify({ id: 0, data: [value, value] }).split(/(?<=[[{,:])|(?=[\]},:])/);
  const gaps = fc.array(fc.constantFrom('', '', '\n', '\n  '), { minLength: tokens.length, maxLength: tokens.length });
  const property = fc.property(gaps, (chosen) => {
    const { records, problems } = read(tokens.map((token, index) => token + chosen[index]).join(''));
    expect(problems).toEqual([]);
    expect(records.map((each) => each.value)).toEqual([value, value, { id: 0, data: [] }]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any split into chunks gives the same records, ranges, lines and problems', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  const property = fc.property(fc.constantFrom(...Object.values(LAYOUTS)), fc.nat(), sizes, (layout, seed, chunks) => {
    const text = mutate(layout, random(seed));
    expect(read(text, chunks), JSON.stringify(text)).toEqual(read(text));
  });
  fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: 500 });
});

test('a list that begins with a plain value still gives its records', () => {
  for (const first of ['null', '7', '"oops"']) {
    expect(read(`{"data":[${first},${LINES[0]}]}`).wholeIds).toEqual([1]);
    expect(read(`[${first},\n${LINES[0]}]`).problems).toEqual([['Text that is not a JSON record was skipped.', 1]]);
  }
});

test('big integers keep their digits, and digits at a cut are not taken for a number', () => {
  expect(read('{"id":12345678901234567890,"f":0.12345678901234566}').records[0].value).toEqual({
    id: '12345678901234567890',
    f: 0.12345678901234566,
  });
  expect(read('{"id":1,"t":1234').records[0].value).toEqual({ id: 1 });
  expect(read('{"id":1,"t":1234567890123456789').records[0].value).toEqual({ id: 1 });
  expect(parseExactly('{"n":-12345678901234567890}')).toEqual({ n: -12345678901234567890n });
});

test('a missing value is damage, and a raw control character is not', () => {
  expect(read('{"id":1,"a":,"b":2}').records[0]).toMatchObject({ damaged: true, value: { id: 1, b: 2 } });
  expect(read('{"id":1,"a":"x\ty\x1b[0m"}').records[0]).toMatchObject({ damaged: false, value: { a: 'x\ty\x1b[0m' } });
});

test('cuts a file for the scan between records, never between a member and what stands beside it', () => {
  const first = JSON.stringify({ note: 'x'.repeat(1 << 20), type: 'Secret', data: { tls: 'value' } });
  const cuts: number[] = [];
  const ignore = () => undefined;
  const onCut = (offset: number) => cuts.push(offset);
  const reader = new RecordReader({ source: 0, wrappers: ['data'], onRecord: ignore, onProblem: ignore, onCut });
  reader.push(Buffer.from(`${first}\n{"next":1}\n`));
  reader.finish();
  expect(cuts).toEqual([first.length + 1]);
});
