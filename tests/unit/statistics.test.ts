import { describe, expect, it } from 'vitest';
import { costLabel, formatCost, type Sorting } from '../../src/model/statistics.ts';
import { openText } from './support/open.ts';
import { agent, fails, model, repeat, type Sketch, timeline, tool } from './support/sketch.ts';

const open = async (...runs: Sketch[][]) => (await openText(timeline(runs))).engine.statistics;
const between = (startMs: number, endMs: number | null) => ({ startMs, endMs });
const BY_TOTAL: Sorting = { by: 'totalMs', descending: true };

describe('times', () => {
  it('summarises each tool over the calls that have a time', async () => {
    const timed = repeat(20, (n) => [tool('search', n, { ...between(0, (n + 1) * 10), ...(n < 3 && fails('no')) })]);
    const unfinished = { ...between(0, null), status: 'pending' } as const;
    const statistics = await open([...timed, tool('search', 20, unfinished), tool('wait', 0, unfinished)]);
    const [search, wait] = statistics.table(0, 'tool', BY_TOTAL, 10).rows;
    expect(search).toMatchObject({
      name: 'search',
      calls: 21,
      failed: 3,
      errorRate: 3 / 21,
      totalMs: 2100,
      meanMs: 105,
      medianMs: 105,
      p95Ms: 190,
      maxMs: 200,
    });
    expect(wait).toMatchObject({ calls: 1, totalMs: Number.NaN, maxMs: Number.NaN });
    expect(statistics.table(0, 'tool', { by: 'maxMs', descending: false }, 1)).toMatchObject({
      count: 2,
      rows: [{ name: 'search' }],
    });
    expect(await statistics.steps(0, { grouping: 'tool', key: search.key, failedOnly: true })).toHaveLength(3);
  });

  it('takes overlapping and overhanging children out of self time once', async () => {
    const children = [between(100, 400), between(200, 300), between(350, 500), between(900, 1500)].map((times) =>
      tool('t', 0, times),
    );
    const statistics = await open([agent('Planner', children, between(0, 1000))]);
    expect(statistics.table(0, 'agent', BY_TOTAL, 1).rows[0].selfMs).toBe(500);
  });

  it('calls slow only what is strictly over the threshold, and no agent', async () => {
    const statistics = await open([
      agent('A', [tool('on', 0, between(0, 5000)), tool('over', 0, between(0, 5001))], between(0, 9000)),
    ]);
    expect(statistics.slowCalls(0, 5000)).toMatchObject({ count: 1, slowest: [{ name: 'over' }, { name: 'on' }] });
  });
});

describe('duplicate calls', () => {
  it('match in any key order and through JSON in strings, within a run', async () => {
    const first = [
      tool('get', { a: 1, b: { c: 2, d: 3 } }),
      tool('get', '{"b":{"d":3,"c":2},"a":1}'),
      tool('get', { a: 2 }),
      tool('put', { a: 2 }),
      tool('get'),
      tool('get'),
    ];
    const statistics = await open(first, [tool('get', { a: 2 })]);
    expect(await statistics.duplicates(null, 10)).toMatchObject({
      repeats: 1,
      withoutInput: 2,
      groups: [{ name: 'get', calls: 2 }],
    });
    expect([...(await statistics.steps(null, { duplicatesOf: 0 }))]).toEqual([0, 1]);
  });
});

describe('tokens and cost', () => {
  const usage = { input: 1000, output: 100 };
  const inWords = async (...steps: Sketch[]) => {
    const { cost } = (await open(steps)).spent(0);
    return `${formatCost(cost)} ${costLabel(cost)}`;
  };

  it('prefers the recorded cost, marks an estimate, and never gives 0 for the unknown', async () => {
    const recorded = { ...model({ usage }), costUsd: 1.5 };
    expect(await inWords(recorded)).toBe('$1.50 recorded cost');
    expect(await inWords(model({ usage }))).toBe('≈ $0.0035 estimated cost');
    expect(await inWords(model({ usage, model: 'our-own' }))).toBe('– cost unknown');
    expect(await inWords(recorded, model({ usage, model: 'our-own' }), model())).toBe(
      '≥ $1.50 recorded cost, 2 calls not priced',
    );
  });

  it('counts a roll-up only where its calls lack their own tokens', async () => {
    expect(await inWords(agent('A', [model({ usage })], { usage }))).toBe('≈ $0.0035 estimated cost');
    expect(await inWords(agent('A', [model(), model()], { usage }))).toBe('≈ $0.0035 estimated cost');
    expect(await inWords(agent('A', [model(), model({ model: 'o3' })], { usage }))).toBe('– cost unknown');
  });

  it('gives what only an agent records a row of its own, so that the rows add up', async () => {
    const statistics = await open([
      agent('A', [model(), model()], { usage }),
      model({ usage: { input: 7, output: 1 } }),
    ]);
    const { rows } = statistics.table(0, 'usage', { by: 'inputTokens', descending: true }, 10);
    expect(rows).toMatchObject([
      { name: 'Not split by model', calls: Number.NaN, inputTokens: 1000, outputTokens: 100, uncounted: 0 },
      { name: 'gpt-4o', calls: 3, inputTokens: 7, outputTokens: 1, uncounted: 2, cost: { unpriced: 2 } },
    ]);
    expect(statistics.usage(0)).toMatchObject({
      tokens: { input: 1007, output: 101, uncounted: 0 },
      cost: { usd: rows[0].usd + rows[1].usd },
      unsplit: true,
      costFromTotals: false,
    });
    expect([...(await statistics.steps(0, { grouping: 'usage', key: rows[0].key, failedOnly: false }))]).toEqual([0]);
    expect(statistics.table(0, 'model', BY_TOTAL, 10).count).toBe(1);
  });

  it('counts the calls that a total leaves out', async () => {
    const { engine } = await openText(timeline([[agent('A', [model({ usage }), model(), model()])]]));
    expect(engine.statistics.spent(0).tokens).toMatchObject({ input: 1000, uncounted: 2 });
    expect((await engine.story.story(0)).facts).toContainEqual(['Tokens, 2 calls not counted', '≥\u00a01,100']);
  });

  it('keeps the peak when it thins out the growth of the context', async () => {
    const statistics = await open(
      repeat(1000, (n) => [model({ usage: { input: n === 501 ? 9999 : n + 1, output: 1 } })]),
    );
    const { context, calls, tokens } = statistics.usage(0);
    expect([calls, tokens.output, tokens.cached]).toEqual([1000, 1000, null]);
    expect(context.length).toBeLessThan(100);
    expect(context).toContainEqual({ step: 501, tokens: 9999 });
  });
});
