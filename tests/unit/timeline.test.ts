import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Flag } from '../../src/model/step.ts';
import { fakePassword, genericTrace } from './support/calls.ts';
import { openFiles, openPath, openRecords, openText, outline, timelineOf } from './support/open.ts';

const FIXTURES = readdirSync('fixtures', { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !['record', 'timeline'].includes(entry.name))
  .flatMap(({ name }) => readdirSync(`fixtures/${name}`).map((file) => `fixtures/${name}/${file}`))
  .filter((path) => /\.jsonl?$/.test(path));

const documentOf = (runs: object[]) => JSON.stringify({ format: 'tracefall', version: 1, runs });
const step = (id: string, fields = {}) => ({ id, kind: 'tool', name: id, startMs: 0, endMs: 1, ...fields });

describe('Timeline JSON', () => {
  it.each(FIXTURES)('of %s reopens to the same runs', async (path) => {
    const original = await openPath(path);
    const exported = await timelineOf(original);
    const reopened = await openText(JSON.stringify(exported, null, 2));
    expect(outline(reopened)).toHaveLength(original.overview.stepCount);
    expect(await timelineOf(reopened)).toEqual(exported);
  });

  it('of version 1 still opens with its figures and diagnosis', async () => {
    const path = 'fixtures/timeline/version-1.json';
    const [run] = (await timelineOf(await openPath(path))).runs;
    const [written] = JSON.parse(readFileSync(path, 'utf8')).runs;
    expect(run).toMatchObject({ outcome: 'failed', totals: written.totals, steps: written.steps });
    expect(run.diagnosis).toMatchObject({ cause: 'tool-error', stepId: written.diagnosis.stepId });
  });

  it('from the future is refused with both versions', async () => {
    await expect(openPath('fixtures/timeline/future.json')).rejects.toThrow(/version 99.*up to version 1.*newer/);
  });

  it('places steps that do not name their run, though the run’s id follows them', async () => {
    const opened = await openText(
      documentOf([
        { steps: [step('a'), step('b', { parentId: 'a' })], id: 'first' },
        { steps: [step('a', { startMs: 5, endMs: 6 })], id: 'second' },
      ]),
    );
    expect(opened.session.trace.runs.map(({ id, stepCount }) => [id, stepCount])).toEqual([
      ['first', 2],
      ['second', 1],
    ]);
    expect(outline(opened)).toEqual(['tool a', '  tool b', 'tool a']);
  });

  it('tells what was not recorded from null, and keeps big integers', async () => {
    const steps = [step('a', { output: null, endMs: null }), step('b', { input: 'BIG' })];
    const opened = await openText(documentOf([{ id: 'r', steps }]).replace('"BIG"', '{"at":1762696930123456789}'));
    const text = await (await opened.engine.core.timelineJson()).blob.text();
    const [run] = JSON.parse(text).runs;
    expect(run.steps[0]).toMatchObject({ output: null, endMs: null });
    expect(run.steps[0]).not.toHaveProperty('input');
    expect(run.steps[1]).not.toHaveProperty('output');
    expect(run.totals.inputTokens).toBeNull();
    expect(text).toContain('{"at":1762696930123456789}');
  });

  it('keeps an orphan an orphan, and so the run incomplete', async () => {
    const exported = await timelineOf(await openText(documentOf([{ id: 'r', steps: [step('a', { parentId: 'x' })] }])));
    const { session } = await openRecords([exported]);
    expect(session.trace.steps.flags[0] & Flag.orphan).toBeTruthy();
    expect(session.trace.runs[0].outcome).toBe('incomplete');
  });

  it('lists the original’s problems once, with their file and line', async () => {
    const exported = await timelineOf(await openText(genericTrace([{}, { start_time_ms: null, end_time_ms: null }])));
    expect(exported.problems.at(-1)).toMatchObject({ file: 'trace.json', line: 3 });
    expect(await timelineOf(await openRecords([exported], { name: 'other.json' }))).toEqual(exported);
  });

  it('keeps apart runs of two formats that share an id', async () => {
    const calls = genericTrace([{}]);
    const [{ id }] = (await timelineOf(await openText(calls))).runs;
    const both = await openFiles([
      { file: new Blob([calls]), path: 'trace.json' },
      { file: new Blob([documentOf([{ id, steps: [step('a')] }])]), path: 'b.json' },
    ]);
    expect((await openRecords([await timelineOf(both)])).overview.runs).toHaveLength(2);
  });

  it('is redacted with the switch off, in ids and problems too', async () => {
    const password = fakePassword();
    const steps = [step(password, { input: { password }, label: password, callId: password, model: password })];
    const problems = [{ message: `Could not read ${password}`, file: password, line: 1 }];
    const opened = await openRecords([{ format: 'tracefall', version: 1, runs: [{ id: password, steps }], problems }]);
    expect(JSON.stringify(opened.engine.core.wording())).not.toContain(password);
    opened.engine.core.setRedacting(false);
    const exported = await timelineOf(opened);
    expect(exported.redaction).toBe('redacted');
    expect(exported.runs[0].steps).toHaveLength(1);
    expect(JSON.stringify(exported)).not.toContain(password);
  });

  it('is whole when it is written in several parts', async () => {
    const calls = Array.from({ length: 300 }, () => ({ output: 'é words '.repeat(2000) }));
    const { runs } = await timelineOf(await openText(genericTrace(calls)));
    expect(runs[0].steps.map(({ output }: { output: string }) => output.length)).toEqual(calls.map(() => 16_000));
  });
});
