import { describe, expect, test } from 'vitest';
import { Flag, Result } from '../../src/model/step.ts';
import { call, chainRun, iso, names, problems, START_MS, span } from './support/input.ts';
import { type Opened, openRecords, openText, outline } from './support/open.ts';

const flagged = (opened: Opened, flag: number) =>
  names(opened).filter((_, step) => opened.overview.steps.flags[step] & flag);

describe('links', () => {
  test('children may come before their parents', async () => {
    const opened = await openRecords([span('c', 'a', 50, 60), span('b', 'a', 10, 20), span('a', null)]);
    expect(outline(opened)).toEqual(['other a', '  other b', '  other c']);
    expect(problems(opened)).toEqual([]);
  });

  test('a step whose parent is missing is kept, with its children', async () => {
    const opened = await openRecords([span('a', null), span('b', 'gone'), span('c', 'b'), span('d', 'gone')]);
    expect(outline(opened)).toEqual(['other a', 'other b', '  other c', 'other d']);
    expect(flagged(opened, Flag.orphan)).toEqual(['b', 'd']);
    expect(problems(opened)).toEqual(['2,4: A step names a parent that is not in the file']);
    expect(opened.overview.runs[0].outcome).toBe('incomplete');
  });

  test('a step that is its own parent, and a cycle, are cut loose', async () => {
    const opened = await openRecords([span('a', 'a'), span('b', 'd'), span('c', 'b'), span('d', 'c'), span('e', 'd')]);
    expect(outline(opened)).toEqual(['other a', 'other b', '  other c', '    other d', '      other e']);
    expect(problems(opened)).toEqual(['1: A step is its own parent', '2: Steps are each other’s parents']);
  });

  test('a cycle among steps that name no run', async () => {
    const opened = await openRecords([chainRun('a', { parent_run_id: 'b' }), chainRun('b', { parent_run_id: 'a' })]);
    expect(names(opened)).toEqual(['a', 'b']);
    expect(opened.overview.runs).toHaveLength(1);
  });

  const DEPTH = 50_000;
  const ids = Array.from({ length: DEPTH }, (_, index) => `s${index}`);
  const opening = (id: string) => `${JSON.stringify(chainRun(id)).slice(0, -1)},"child_runs":[`;
  const closing = (id: string) => `],${JSON.stringify(chainRun(id)).slice(1)}`;
  test.each([
    ['parent ids', () => JSON.stringify(ids.map((id, index) => span(id, ids[index - 1] ?? null)).reverse())],
    ['nested child runs', () => ids.map(opening).join('') + ']}'.repeat(DEPTH)],
    [
      'child runs before their parent’s fields',
      () => '{"child_runs":['.repeat(DEPTH) + ids.map(closing).reverse().join(''),
    ],
  ])('a chain 50,000 deep by %s', async (_, write) => {
    const opened = await openText(write());
    const { steps } = opened.overview;
    expect([steps.count, steps.size[0], steps.depth[DEPTH - 1]]).toEqual([DEPTH, DEPTH, DEPTH - 1]);
    expect(opened.session.raw().name(DEPTH - 1)).toBe(ids[DEPTH - 1]);
    expect((await opened.session.raw().records(0))[0].text.length).toBeLessThan(300);
    expect(problems(opened)).toEqual([]);
  });
});

describe('repeated ids', () => {
  const REPEATED = 'Two different steps have the same id';

  test('a copy of a step is that step, with both records', async () => {
    const opened = await openRecords([span('a', null), span('a', null)]);
    expect(names(opened)).toEqual(['a']);
    expect((await opened.session.raw().records(0)).map(({ line }) => line)).toEqual([1, 2]);
    expect(problems(opened)).toEqual(['2: A step is recorded more than once, with the same id and times']);
  });

  test.each([
    ['name', span('a', null, 0, 100, { name: 'other' })],
    ['start', span('a', null, 50, 100)],
    ['end', span('a', null, 0, 900)],
  ])('a step with another %s is kept apart', async (_, second) => {
    const opened = await openRecords([span('a', null), second]);
    expect(opened.overview.stepCount).toBe(2);
    expect(new Set(opened.session.trace.steps.id).size).toBe(2);
    expect(problems(opened)).toEqual([`2: ${REPEATED}`]);
  });

  test('calls that differ only in their payload are kept apart', async () => {
    const opened = await openRecords([call(1, { output: 'first' }), call(1, { output: 'second' })]);
    const view = opened.session.raw();
    expect([(await view.content(0)).output, (await view.content(1)).output]).toEqual(['first', 'second']);
    expect(problems(opened)).toEqual(['2: Two calls have the same id']);
  });

  test('the same span id in two traces is two steps', async () => {
    const other = (id: string, parent: string | null) =>
      span(id, parent, 0, 100, { context: { trace_id: 't2', span_id: id } });
    const opened = await openRecords([span('a', null), other('a', null), other('b', 'a'), span('c', 'a')]);
    expect(outline(opened)).toEqual(['other a', '  other c', 'other a', '  other b']);
    expect(opened.overview.runs.map(({ stepCount }) => stepCount)).toEqual([2, 2]);
    expect(problems(opened)).toEqual([]);
  });
});

describe('times', () => {
  test('none are invented', async () => {
    const opened = await openRecords([span('a', null), span('b', 'a', 0, 0, { start_time: null, end_time: null })]);
    expect([opened.overview.steps.startMs[1], opened.overview.steps.endMs[1]]).toEqual([Number.NaN, Number.NaN]);
    expect(problems(opened)).toContain('2: A step has no times');
  });

  test('an end before its start is unknown', async () => {
    const opened = await openRecords([span('a', null), span('b', 'a', 80, 20)]);
    expect([opened.overview.steps.startMs[1], opened.overview.steps.endMs[1]]).toEqual([START_MS + 80, Number.NaN]);
    expect(problems(opened)).toEqual(['2: A step ends before it starts']);
  });

  test('a child outside its parent is flagged and never shifted', async () => {
    const opened = await openRecords([span('a', null), span('early', 'a', -50, 10), span('late', 'a', 90, 300)]);
    expect(flagged(opened, Flag.outsideParent)).toEqual(['early', 'late']);
    expect([opened.overview.steps.startMs[1], opened.overview.steps.endMs[2]]).toEqual([START_MS - 50, START_MS + 300]);
    expect(problems(opened)).toEqual(['2,3: A step lies partly outside its parent’s time']);
  });

  test('an early start, which Langfuse allows, is flagged but no problem', async () => {
    const observation = (id: string, parentObservationId: string | null, from: number) => ({
      id,
      name: id,
      traceId: 't',
      type: 'SPAN',
      parentObservationId,
      startTime: iso(from),
      endTime: iso(100),
    });
    const opened = await openRecords([observation('a', null, 0), observation('b', 'a', -50)]);
    expect(flagged(opened, Flag.outsideParent)).toEqual(['b']);
    expect(problems(opened)).toEqual([]);
  });

  test('a time with no zone is UTC, whatever the viewer’s zone', async ({ onTestFinished }) => {
    const zone = process.env.TZ;
    onTestFinished(() => void (zone ? Object.assign(process.env, { TZ: zone }) : delete process.env.TZ));
    process.env.TZ = 'Asia/Tokyo';
    const { overview } = await openRecords([
      chainRun('a', { start_time: '2026-01-01T00:00:00', end_time: '2026-01-01 00:01' }),
    ]);
    expect(overview.runs[0]).toMatchObject({ startMs: START_MS, endMs: START_MS + 60_000 });
  });
});

test('content that the exporter left out is not an empty result', async () => {
  const tool = (id: string, more: object) =>
    span(id, null, 0, 100, { attributes: { 'openinference.span.kind': 'TOOL', ...more } });
  const { overview } = await openRecords([
    tool('a', {}),
    tool('b', { 'output.value': '__REDACTED__' }),
    tool('c', { 'output.value': '[]' }),
  ]);
  expect([...overview.steps.result]).toEqual([Result.unknown, Result.unknown, Result.empty]);
});
