import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HAS_SHARED, type Opened, openPath, openText, SHARED, timelineOf } from './support/open.ts';

interface ExportedStep {
  id: string;
  parentId: string | null;
  kind: string;
  name: string;
  status: string;
  startMs: number | null;
  endMs: number | null;
}
interface ExportedRun {
  outcome: string;
  totals: Record<string, number | null>;
  steps: ExportedStep[];
}

async function figuresOf(opened: Opened) {
  const runs: ExportedRun[] = (await timelineOf(opened)).runs;
  const steps = runs.flatMap((run) => run.steps);
  const tools = steps.filter((step) => step.kind === 'tool');
  const toolCalls: Record<string, number> = {};
  for (const { name } of tools) toolCalls[name] = (toolCalls[name] ?? 0) + 1;
  const total = (name: string) => {
    const known = runs.flatMap((run) => run.totals[name] ?? []);
    return known.length > 0 ? known.reduce((sum, count) => sum + count) : null;
  };
  const times = steps.flatMap((step) => [step.startMs ?? [], step.endMs ?? []].flat());
  return {
    runs: runs.length,
    toolCalls,
    failedToolCalls: tools.filter((step) => step.status === 'error').length,
    modelCalls: total('modelCalls'),
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    durationMs: steps.some((step) => step.endMs !== null) ? Math.max(...times) - Math.min(...times) : null,
    outcome: runs[0].outcome,
    tree: steps.map(({ id, parentId, kind, status, startMs, endMs }) => [id, parentId, kind, status, startMs, endMs]),
  };
}

const folders = HAS_SHARED
  ? readdirSync(`${SHARED}/corpus`, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  : [];
if (!HAS_SHARED) it.skip('the shared corpus is not beside the project, so its tests did not run');

describe.each(folders.map(({ name }) => name))('corpus: %s', (folder) => {
  const entries = JSON.parse(readFileSync(`${SHARED}/corpus/${folder}/expected.json`, 'utf8'));
  it.each<Record<string, unknown>>(entries)(
    '$file',
    async ({ file, origin, note, records, durationMs, ...expected }) => {
      const opened = await openPath(`${SHARED}/corpus/${folder}/${file}`);
      const figures = await figuresOf(opened);
      expect(figures).toMatchObject(expected);
      if (expected.toolCalls) expect(figures.toolCalls).toEqual(expected.toolCalls);
      if (durationMs === null) expect(figures.durationMs).toBeNull();
      if (typeof durationMs === 'number')
        expect(Math.abs(Number(figures.durationMs) - durationMs)).toBeLessThanOrEqual(2);

      const { core } = opened.engine;
      expect(await figuresOf(await openText((await core.redactedCopy()).blob)), 'redacted copy').toEqual(figures);
      expect(await figuresOf(await openText((await core.timelineJson()).blob)), 'Timeline JSON').toEqual(figures);
    },
  );
});
