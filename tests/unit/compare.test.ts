import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changesIn, markOf } from '../../src/model/compare.ts';
import { describeChange } from '../../src/ui/compare/totals.tsx';
import { align, type Token } from '../../workers/analyze/compare/align.ts';
import { diffText } from '../../workers/analyze/compare/diff-text.ts';
import { maskVolatile } from '../../workers/analyze/compare/volatile.ts';
import { type Opened, openFiles, openText } from './support/open.ts';
import { agent, fails, model, type Sketch, timeline, tool } from './support/sketch.ts';

async function summarise({ engine, session }: Opened) {
  const comparison = await engine.compare.align(0, 1);
  const { before, after, changes, divergence } = comparison;
  const rows = [...before.keys()].map((row) =>
    [session.raw().name(Math.max(before[row], after[row])), markOf(comparison, row), ...changesIn(changes[row])].join(
      ' ',
    ),
  );
  return { rows, divergence, diff: (row: number) => engine.compare.diff(before[row], after[row]) };
}

const compare = async (a: Sketch[], b: Sketch[]) => summarise(await openText(timeline([a, b])));
const compareFixtures = async (...paths: string[]) =>
  summarise(await openFiles(paths.map((path) => ({ path, file: new Blob([readFileSync(`fixtures/${path}`)]) }))));

describe('two runs', () => {
  it('marks added, removed and changed steps', async () => {
    const { rows, divergence } = await compare(
      [tool('login'), tool('search', 'mugs'), tool('cache'), model(), tool('pay', 5)],
      [tool('login'), tool('search', 'cups'), model({ model: 'gpt-4.1' }), tool('check'), tool('pay', 5, fails('no'))],
    );
    expect(rows).toEqual([
      'login same',
      'search changed input',
      'cache removed',
      'chat changed model',
      'check added',
      'pay changed status',
    ]);
    expect(divergence).toBe(1);
  });

  it('takes an extra attempt for an added step', async () => {
    const { rows } = await compare([tool('get', 'b')], [tool('get', 'a'), tool('get', 'b')]);
    expect(rows).toEqual(['get added', 'get same']);
  });

  it('diverges inside an agent before the agent ends differently', async () => {
    const run = (output: string, last: string) => [
      agent('Shop', [tool('a'), tool('b', 1, { output })], { output: last }),
    ];
    expect((await compare(run('x', 'yes'), run('y', 'no'))).divergence).toBe(2);
    expect((await compare([...run('x', 'yes'), tool('c')], run('x', 'no'))).divergence).toBe(0);
  });

  it('ignores the order of parallel calls, but not of consecutive ones', async () => {
    const [paris, rome] = [tool('weather', 'Paris'), tool('weather', 'Rome')];
    const together = [
      { ...paris, startMs: 1, endMs: 9 },
      { ...rome, startMs: 2, endMs: 8 },
    ];
    expect((await compare(together, [rome, paris])).divergence).toBe(-1);
    expect((await compare([paris, rome], [rome, paris])).divergence).toBe(0);
  });

  it('ignores which of two sub-agents started first, and finds a change inside one', async () => {
    const branch = (name: string, query: string, startMs: number, endMs = 90) =>
      agent(name, [tool('search', query, { startMs: startMs + 1, endMs: startMs + 2 })], { startMs, endMs });
    const first = [branch('Flights', 'to Rome', 1), branch('Hotels', 'in Rome', 2)];
    expect((await compare(first, [branch('Hotels', 'in Rome', 1), branch('Flights', 'to Rome', 2)])).divergence).toBe(
      -1,
    );
    const changed = await compare(first, [branch('Hotels', 'in Oslo', 1), branch('Flights', 'to Rome', 2)]);
    expect(changed.rows).toEqual(['Flights same', 'search same', 'Hotels same', 'search changed input']);
    expect(changed.divergence).toBe(3);
    const inTurn = [branch('Hotels', 'in Rome', 1, 9), branch('Flights', 'to Rome', 10)];
    expect((await compare(first, inTurn)).divergence).toBe(0);
  });

  it('ignores key order and encoding, but not types', async () => {
    expect((await compare([tool('t', { a: 1, b: 2 })], [tool('t', '{"b":2,"a":1}')])).divergence).toBe(-1);
    expect((await compare([tool('t', { a: 1 })], [tool('t', { a: '1' })])).divergence).toBe(0);
  });

  it('does not take a payload that was not recorded for a change', async () => {
    const { rows, diff } = await compare([tool('t', 1, { output: 'x' })], [tool('t', 1)]);
    expect(rows).toEqual(['t same']);
    expect((await diff(0))[1].note).toBe('recorded only in A');
  });

  it.each(['langchain/shop-ok.json', 'otlp/ai-sdk-shop-ok.jsonl', 'openai-run-steps/shop-ok.json'])(
    'finds the same work the same in %s',
    async (path) => {
      const { rows, divergence } = await compareFixtures('openai-agents/shop-ok.jsonl', path);
      expect(rows).toContain('reserve same');
      expect(divergence).toBe(-1);
    },
  );

  it('finds the failing tool across formats', async () => {
    const { rows, divergence } = await compareFixtures('openai-agents/shop-ok.jsonl', 'langchain/shop-throws.json');
    expect(rows[divergence]).toBe('reserve changed status');
  });

  it('gives equal secrets equal markers in two files', async () => {
    const file = (path: string, copy: string) => ({
      path,
      file: new Blob([timeline([[tool('mail', { copy, to: 'ana.ruiz@northwind-mail.com' })]], path)]),
    });
    const opened = await openFiles([file('a', 'li.wei@northwind-mail.com'), file('b', 'sam.okoro@northwind-mail.com')]);
    const [input] = await (await summarise(opened)).diff(0);
    expect(input.lines).toEqual([
      { mark: 'removed', parts: ['copy: ', '[REDACTED:email-1]'] },
      { mark: 'added', parts: ['copy: ', '[REDACTED:email-3]'] },
      { mark: 'same', parts: ['to: [REDACTED:email-2]'] },
    ]);
  });
});

describe('ids and times', () => {
  const masked = (value: unknown) => maskVolatile(value, { runs: [], freshIds: new Set() });

  it.each([
    [{ request_id: 'a1' }, { request_id: 'b2' }],
    [{ id: 'f3a9c01d77e24b10' }, { id: '0be1d4c2a9f07731' }],
    [{ createdAt: 1_790_000_000 }, { createdAt: 1_790_000_444 }],
    [{ time: 1_790_000_000.5 }, { time: 1_790_000_444.25 }],
    [{ duration_ms: 12 }, { duration_ms: 340 }],
    ['see 123e4567-e89b-12d3-a456-426614174000', 'see 9f1c2d3e-0000-4abc-8def-111122223333'],
    ['for call_Ab3dE9xYz01Q', 'for call_Zz81kLmN0pQr'],
    ['at 2026-11-09T14:02:10.123Z', 'at 2026-12-01 08:00:59+01:00'],
    ['[14:02:10] 3 passed in 0.41s', '[09:55:01] 3 passed in 1.2s'],
  ])('are ignored in %j', (a, b) => expect(masked(a)).toEqual(masked(b)));

  it.each([
    [{ order_id: 'A-20417' }, { order_id: 'A-20418' }],
    [{ id: 17 }, { id: 18 }],
    [{ id: 'INV-2026-002291' }, { id: 'INV-2026-002292' }],
    [{ timeout_ms: 100 }, { timeout_ms: 5000 }],
    [{ duration: 30 }, { duration: 60 }],
    [{ date: '2026-11-09' }, { date: '2026-11-10' }],
    ['run_migrations', 'run_benchmarks'],
    ['the 09:30 train', 'the 10:30 train'],
    ['Book 2027-03-01 09:00', 'Book 2027-03-02 09:00'],
    ['id: 2041755', 'id: 2041756'],
  ])('do not hide a real change in %j', (a, b) => expect(masked(a)).not.toEqual(masked(b)));
});

describe('a tool’s arguments', () => {
  const STARTS = [Date.parse('2027-01-04T10:17:23.456Z'), Date.parse('2027-01-06T16:42:51.789Z')];
  const HOUR = 3_600_000;
  const iso = (ms: number) => new Date(ms).toISOString();
  const call = (input: unknown, startMs: number, more?: Partial<Sketch>) =>
    tool('book', input, { startMs, endMs: startMs + 4000, ...more });
  const compareCalls = (a: unknown, b: unknown) => compare([call(a, STARTS[0])], [call(b, STARTS[1])]);
  const UUIDS = ['123e4567-e89b-12d3-a456-426614174000', '9f1c2d3e-0000-4abc-8def-111122223333'];

  it.each([
    [{ start: '2027-03-01T09:00' }, { start: '2027-03-02T09:00' }],
    [{ start: '2027-01-04T15:15' }, { start: '2027-01-06T18:45' }],
    [{ departs: '2027-03-01T09:12:00+01:00' }, { departs: '2027-03-01T09:47:00+01:00' }],
    [{ timestamp: '2026-12-01T08:31:07.250Z' }, { timestamp: '2026-12-01T08:33:09.100Z' }],
    [{ departs: '2027-01-04T10:47:00Z' }, { departs: '2027-01-06T17:13:00Z' }],
    [{ state: UUIDS[0] }, { state: UUIDS[1] }],
    [{ send_at: 1_803_891_600 }, { send_at: 1_803_978_000 }],
    [{ at: '09:00:00' }, { at: '10:00:00' }],
    ['remind me Mon, 01 Mar 2027 09:00:00 GMT', 'remind me Tue, 02 Mar 2027 09:00:00 GMT'],
    [{ duration_seconds: 30 }, { duration_seconds: 60 }],
    [{ message_id: 17 }, { message_id: 18 }],
    [{ id: UUIDS[0] }, { id: UUIDS[1] }],
    [`GET /orders/${UUIDS[0]}`, `GET /orders/${UUIDS[1]}`],
  ])('differ when %j was chosen', async (a, b) => {
    expect((await compareCalls(a, b)).rows).toEqual(['book changed input']);
    expect((await compareCalls(a, a)).rows).toEqual(['book same']);
  });

  it.each<[string, (ms: number) => unknown]>([
    ['now', (ms) => ({ at: iso(ms + 2000) })],
    ['now to the minute', (ms) => `Sent ${iso(ms).slice(0, 16)}`],
    ['local time', (ms) => ({ at: iso(ms + 5.5 * HOUR).slice(0, 19) })],
    ['the time of day', (ms) => `[${iso(ms).slice(11, 19)}] started`],
    ['epoch seconds', (ms) => ({ timestamp: Math.floor(ms / 1000) })],
    ['epoch microseconds', (ms) => ({ time: ms * 1000 })],
    ['a week ago', (ms) => ({ since: iso(ms - 168 * HOUR) })],
    ['15 minutes ago', (ms) => ({ since: iso(ms - HOUR / 4) })],
    ['in half an hour', (ms) => ({ expires: iso(ms + HOUR / 2) })],
    ['an address in memory', (ms) => `<Store object at 0x7f${ms.toString(16)}>`],
    ['the graph’s state', (ms) => ({ state: { messages: [{ id: UUIDS[STARTS.indexOf(ms)] }] } })],
    ['the graph’s thread', (ms) => ({ config: { configurable: { thread_id: UUIDS[STARTS.indexOf(ms)] } } })],
    ['a request id', (ms) => ({ request_id: `r${ms % 1000}` })],
  ])('are the same when they hold %s', async (_, make) => {
    expect((await compareCalls(make(STARTS[0]), make(STARTS[1]))).rows).toEqual(['book same']);
  });

  it('are the same when only one run was made at the time that both chose', async () => {
    const input = { at: iso(STARTS[0]) };
    expect((await compareCalls(input, input)).rows).toEqual(['book same']);
  });

  it('show the chosen time in the diff, and first differ where the model asks', async () => {
    const run = (start: string, startMs: number) => {
      const input = { sent: iso(startMs), start };
      const output = { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'book', arguments: input } }] };
      return [model({ output, startMs, endMs: startMs + 1 }), call(input, startMs + 2)];
    };
    const { rows, diff } = await compare(run('2027-03-01T09:00', STARTS[0]), run('2027-03-02T09:00', STARTS[1]));
    expect(rows).toEqual(['chat changed output', 'book changed input']);
    expect((await diff(1))[0].lines.map(({ mark, parts }) => `${mark} ${parts.join('')}`)).toEqual([
      'same sent: ‹time›',
      'removed start: 2027-03-01T09:00',
      'added start: 2027-03-02T09:00',
    ]);
  });

  it('pair parallel calls by their chosen times', async () => {
    const [first, second] = ['2027-03-01T09:00', '2027-03-02T09:00'];
    const both = (inputs: string[], startMs: number) => inputs.map((input, at) => call(input, startMs + at));
    expect((await compare(both([first, second], STARTS[0]), both([second, first], STARTS[1]))).divergence).toBe(-1);
  });

  it('may pass on an id that the run was handed, but not pick another from the same list', async () => {
    const run = (listed: string[], id: string) => [tool('list', 1, { output: listed }), tool('cancel', { id })];
    expect((await compare(run([UUIDS[0]], UUIDS[0]), run([UUIDS[1]], UUIDS[1]))).divergence).toBe(-1);
    expect((await compare(run(UUIDS, UUIDS[0]), run(UUIDS, UUIDS[1]))).rows[1]).toBe('cancel changed input');
  });
});

describe('alignment', () => {
  const tokens = (count: number, make: (at: number) => Partial<Token>): Token[] =>
    Array.from({ length: count }, (_, at) => ({ shape: at % 3, input: 0, output: 0, ...make(at) }));
  const partnersOf = async (a: Token[], b: Token[]) => [...(await align(a, b, () => undefined))];

  it('pairs only equal shapes, in order', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(3), fc.nat(2))),
        fc.array(fc.tuple(fc.nat(3), fc.nat(2))),
        async (...sides) => {
          const [a, b] = sides.map((side) => side.map(([shape, input]) => ({ shape, input, output: 0 })));
          let last = -1;
          for (const [at, partner] of (await partnersOf(a, b)).entries()) {
            if (partner < 0) continue;
            expect(partner).toBeGreaterThan(last);
            expect(b[partner].shape).toBe(a[at].shape);
            last = partner;
          }
        },
      ),
    ));

  it.each([3, 3000])('finds %i steps inserted among 10,000', async (inserted) => {
    const a = tokens(10_000, (at) => ({ input: at * 16 }));
    const b = a.toSpliced(4000, 0, ...tokens(inserted, (at) => ({ input: -16 - at * 16 })));
    expect(await partnersOf(a, b)).toEqual(a.map((_, at) => (at < 4000 ? at : at + inserted)));
  });

  it('aligns 10,000 steps by shape when every payload differs', async () => {
    const a = tokens(10_000, (at) => ({ input: at * 16 }));
    const b = tokens(10_000, (at) => ({ input: -16 - at * 16 })).toSpliced(5000, 0, { shape: 9, input: 7, output: 0 });
    expect(await partnersOf(a, b)).toEqual(a.map((_, at) => (at < 5000 ? at : at + 1)));
  });

  it('pairs nothing in runs that share nothing', async () => {
    const partners = await partnersOf(
      tokens(4000, () => ({ shape: 1 })),
      tokens(4000, () => ({ shape: 2 })),
    );
    expect(new Set(partners)).toEqual(new Set([-1]));
  });
});

describe('the diff', () => {
  it('folds unchanged lines and picks out changed words', () => {
    const lines = Array.from({ length: 50 }, (_, at) => `line ${at}`);
    const diff = diffText(lines.join('\n'), lines.with(20, 'line twenty').join('\n'));
    expect(diff.filter(({ mark }) => mark !== 'same')).toEqual([
      { mark: 'gap', parts: ['17 unchanged lines'] },
      { mark: 'removed', parts: ['line ', '20'] },
      { mark: 'added', parts: ['line ', 'twenty'] },
      { mark: 'gap', parts: ['26 unchanged lines'] },
    ]);
  });

  it('shows a change at the end of a very long line, and stays short for unrelated texts', () => {
    const [, added] = diffText(`${'word '.repeat(50_000)}red`, `${'word '.repeat(50_000)}blue`);
    expect(added.parts[1]).toBe('blue');
    expect(added.parts[0].length).toBeLessThan(300);
    const text = (word: string) => Array.from({ length: 20_000 }, (_, at) => `${word} ${at}`).join('\n');
    expect(diffText(text('a'), text('b')).at(-1)).toEqual({ mark: 'gap', parts: ['19,940 more lines'] });
  });

  it('states a change in totals, and never takes unknown for zero', () => {
    expect(describeChange(200, 150, String)).toBe('−50 (−25%)');
    expect(describeChange(0, 3, String)).toBe('+3');
    expect(describeChange(Number.NaN, 3, String)).toBe('change unknown');
  });
});
