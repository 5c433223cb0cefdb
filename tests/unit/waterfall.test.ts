import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { criticalPath } from '../../src/model/critical-path.ts';
import { listRows, NO_FILTER, Row, type RowOptions, rowAtOrBefore } from '../../src/model/rows.ts';
import { Kind, NO_STEP, Phase, Status } from '../../src/model/step.ts';
import { formatTick, ticksOf, timeScaleOf } from '../../src/model/time-scale.ts';
import { openText } from './support/open.ts';
import { agent, fails, model, type Sketch, timeline, tool } from './support/sketch.ts';

const HOUR = 3_600_000;
const timed = (name: string, startMs: number | null, endMs: number | null, more?: Partial<Sketch>) =>
  tool(name, 1, { startMs, endMs, ...more });

/** The run stands second, so that its steps do not start at index 0. */
async function runOf(roots: Sketch[]) {
  const { overview, session } = await openText(timeline([[timed('earlier', -9, -8)], roots]), { scan: false });
  const { steps } = overview;
  const nameOf = (step: number) => session.raw().name(step);
  const all = Array.from({ length: steps.count }, (_, step) => step);
  return { steps, run: overview.runs[1], nameOf, all, stepOf: (name: string) => all.map(nameOf).indexOf(name) };
}

describe('rows', async () => {
  const pipe = (name: string, children: Sketch[], more?: Partial<Sketch>) =>
    agent(name, children, { kind: 'other', flags: ['plumbing'], ...more });
  const memory = { phase: 'memory' } as Partial<Sketch>;
  const { steps, run, nameOf, stepOf } = await runOf([
    agent('root', [
      pipe('wrap', [model(), tool('a', 1, memory)]),
      agent('sub', [tool('b')]),
      pipe('burst', [], fails('No')),
    ]),
  ]);
  const list = (options: Partial<RowOptions>) =>
    listRows(steps, run, {
      filter: NO_FILTER,
      masks: [],
      hidePlumbing: false,
      forced: NO_STEP,
      collapseFrom: Number.POSITIVE_INFINITY,
      toggled: new Map(),
      ...options,
    });
  /** Level, name, then + when collapsed and ? when only context. */
  const outline = (options: Partial<RowOptions>) => {
    const { steps: listed, level, state } = list(options);
    const signs = (row: number) => `${state[row] & Row.collapsed ? '+' : ''}${state[row] & Row.context ? '?' : ''}`;
    return Array.from(listed, (step, row) => `${level[row]}${nameOf(step)}${signs(row)}`).join(' ');
  };

  test.each<[string, Partial<RowOptions>, string]>([
    ['everything', {}, '1root 2wrap 3chat 3a 2sub 3b 2burst'],
    ['no plumbing but a failure’s origin', { hidePlumbing: true }, '1root 2chat 2a 2sub 3b 2burst'],
    ['a kind', { filter: { ...NO_FILTER, kinds: 1 << Kind.tool } }, '1root? 2wrap? 3a 2sub? 3b'],
    [
      'a kind, without plumbing',
      { filter: { ...NO_FILTER, kinds: 1 << Kind.model }, hidePlumbing: true },
      '1root? 2chat',
    ],
    ['a phase', { filter: { ...NO_FILTER, phases: 1 << Phase.memory } }, '1root? 2wrap? 3a'],
    ['a status', { filter: { ...NO_FILTER, statuses: 1 << Status.error } }, '1root? 2burst'],
    ['a duration', { filter: { ...NO_FILTER, minMs: 300 } }, '1root 2wrap 2sub'],
    ['a forced step', { filter: { ...NO_FILTER, minMs: 1e9 }, forced: stepOf('b') }, '1root? 2sub? 3b?'],
    ['two levels', { collapseFrom: 2 }, '1root 2wrap+ 2sub+ 2burst'],
    [
      'a row opened by hand',
      { collapseFrom: 2, toggled: new Map([[steps.serial[stepOf('sub')], false]]) },
      '1root 2wrap+ 2sub 3b 2burst',
    ],
  ])('lists %s', (_, options, expected) => expect(outline(options)).toBe(expected));

  test('counts siblings as they are listed', () => {
    const { position, childCount, parentRow } = list({ hidePlumbing: true });
    const places = [0, 1, 2, 3, 4, 5].map((row) => `${position[row]}/${childCount[parentRow[row] + 1]}`);
    expect(places).toEqual(['1/1', '1/4', '2/4', '3/4', '1/1', '4/4']);
  });

  test('finds the row of a step, or the one before a hidden step', () => {
    const rows = list({ collapseFrom: 2 });
    expect(['earlier', 'root', 'a', 'sub', 'burst'].map((name) => rowAtOrBefore(rows, stepOf(name)))).toEqual([
      -1, 0, 1, 2, 3,
    ]);
  });
});

describe('critical path', () => {
  const pathOf = async (roots: Sketch[]) => {
    const { steps, run, nameOf, all } = await runOf(roots);
    const onPath = criticalPath(steps, run);
    return all.filter((step) => onPath[step]).map(nameOf);
  };

  test('takes the slowest of parallel steps, and nothing under the others', async () => {
    const quick = timed('quick', 100, 200, { children: [timed('under', 100, 200)] });
    const children = [timed('first', 0, 100.5), quick, timed('slow', 100, 900), timed('last', 900, 1000)];
    expect(await pathOf([timed('root', 0, 1000, { children })])).toEqual(['root', 'first', 'slow', 'last']);
  });

  test('finds the slowest of many that end in reverse order', async () => {
    const parallel = Array.from({ length: 200 }, (_, index) => timed(`call ${index}`, index, 9000 - index));
    expect(await pathOf(parallel)).toEqual(['call 0']);
  });

  test('waits for a step that is still running', async () => {
    const roots = [timed('first', 0, 10), timed('hung', 10, null, { status: 'pending' }), timed('beside', 20, 90)];
    expect(await pathOf(roots)).toEqual(['first', 'hung']);
  });

  test('does not wait for a step that merely lacks a time', async () => {
    const roots = [timed('moment', 0, null), timed('work', 10, 90), timed('untimed', null, null)];
    expect(await pathOf(roots)).toEqual(['moment', 'work']);
  });
});

describe('time scale', () => {
  const scaleOf = async (roots: Sketch[]) => {
    const { steps, run } = await runOf(roots);
    return timeScaleOf(steps, run);
  };
  const night = [timed('evening', 0, 1000), timed('morning', 9 * HOUR, 9 * HOUR + 1000)];

  test('squeezes a gap in which only a parent was open', async () => {
    const scale = await scaleOf([timed('session', 0, 9 * HOUR + 1000, { children: night })]);
    expect(scale.stretches.filter(({ idle }) => idle)).toMatchObject([{ startMs: 1000, endMs: 9 * HOUR }]);
    expect(scale.place(1000)).toBeCloseTo(0.48, 2);
  });

  test('leaves a long call at its length', async () => {
    const scale = await scaleOf([...night, timed('long', 1000, 9 * HOUR)]);
    expect(scale.stretches).toHaveLength(1);
  });

  test('keeps order, spans the line and can be inverted, whatever the gaps', async () => {
    const spans = fc.array(fc.tuple(fc.nat(100 * HOUR), fc.integer({ min: 1, max: 5000 })), {
      minLength: 1,
      maxLength: 30,
    });
    const check = fc.asyncProperty(spans, async (drawn) => {
      const scale = await scaleOf(drawn.map(([start, length]) => timed('call', start, start + length)));
      const times = drawn.flatMap(([start, length]) => [start, start + length]).sort((a, b) => a - b);
      const places = times.map(scale.place);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect([places[0], places.at(-1)]).toEqual([0, expect.closeTo(1, 9)]);
      expect(places.map(scale.timeAt)).toEqual(times.map((ms) => expect.closeTo(ms, 2)));
    });
    await fc.assert(check, { seed: 1, numRuns: 50 });
  });

  test('has round ticks in the view, none in a gap, and none without times', async () => {
    const ticks = async (roots: Sketch[], from: number, to: number) =>
      ticksOf(await scaleOf(roots), { from, to }, 5).map(({ ms, stepMs }) => formatTick(ms, stepMs));
    expect(await ticks([timed('call', 5000, 15_000)], 0.25, 0.5)).toEqual(['2.5 s', '3 s', '3.5 s', '4 s', '4.5 s']);
    expect(await ticks(night, 0, 1)).toEqual(['0', '500 ms', '9:00:00.0', '9:00:00.5']);
    expect(await ticks([timed('call', null, null)], 0, 1)).toEqual([]);
  });

  test.each([
    [0.25, 0.05, '0.25 ms'],
    [150_000, 30_000, '2:30'],
    [3_725_250, 50, '1:02:05.25'],
  ])('writes %d ms at a step of %d as %s', (ms, stepMs, words) => expect(formatTick(ms, stepMs)).toBe(words));
});
