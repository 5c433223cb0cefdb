import { statSync } from 'node:fs';
import type { Browser, Page } from '@playwright/test';
import * as drive from './drive.ts';
import { type FileSpec, traceFile } from './generate/cache.ts';
import { stepsPerRun } from './generate/trace.ts';
import { memory } from './memory.ts';
import { inFreshPage } from './probe.ts';
import { floorMs, secretlintMs, speedscopeMs } from './references.ts';
import type { Figure, Target } from './report.ts';

export const [SMALL, LARGE, HUGE] = [2000, 100_000, 1_000_000];

export type Bench = { browser: Browser; address: string };
type Measure = (bench: Bench, spec: FileSpec) => Promise<Figure[]>;

const TASK_TARGET: Target = [100, 50];
const VIEWS = ['Story', 'Replay', 'Statistics', 'Compare'];
const EXPORTS = ['Timeline JSON', 'HTML report', 'Markdown', 'Interactive copy', 'Replay GIF'];

async function withTrace<Result>(
  { browser, address }: Bench,
  spec: FileSpec,
  work: (page: Page, opening: drive.Opening, path: string) => Promise<Result>,
): Promise<Result> {
  const path = await traceFile(spec);
  return inFreshPage(browser, address, async (page) =>
    work(page, await drive.open(page, path, stepsPerRun(spec)), path),
  );
}

const openMs = (bench: Bench, spec: FileSpec) => withTrace(bench, spec, async (_, opening) => opening.open);

const afterScan = (bench: Bench, spec: FileSpec, work: (page: Page) => Promise<Figure[]>) =>
  withTrace(bench, spec, async (page) => {
    await drive.readableMs(page);
    return work(page);
  });

const floor = async ({ browser }: Bench, spec: FileSpec): Promise<Figure> => ({
  name: 'floor',
  value: await floorMs(browser, spec),
});

/** Fixed costs swamp the floor of a small file, so its ratios are shown but not judged. */
async function againstFloor(spec: FileSpec, name: string, value: number, target: Target): Promise<Figure> {
  const isLarge = statSync(await traceFile({ ...spec, gzip: false })).size > 50e6;
  return { name, value, against: 'floor', target: isLarge ? target : undefined };
}

const whileLoading = ({ firstRows, longestTask }: drive.Opening): Figure[] => [
  { name: 'first rows', value: firstRows, target: [500, 200] },
  { name: 'longest task, loading', value: longestTask, target: TASK_TARGET },
];

async function eachTimed(names: string[], time: (name: string) => Promise<number>): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of names) figures.push({ name, value: await time(name) });
  return figures;
}

export const MEASURES = {
  async open(bench, spec) {
    const reference = await floor(bench, spec);
    return withTrace(bench, spec, async (_, opening) => [
      reference,
      await againstFloor(spec, 'open', opening.open, [1.5, 1]),
      ...whileLoading(opening),
    ]);
  },

  async redact(bench, spec) {
    const reference = await floor(bench, spec);
    return withTrace(bench, spec, async (page, _, path) => [
      reference,
      await againstFloor(spec, 'readable details', await drive.readableMs(page), [4, 2]),
      await againstFloor(spec, 'redacted copy', await drive.redactedCopyMs(page, path), [5, 2.5]),
    ]);
  },

  async search(bench, spec) {
    const reference = await floor(bench, spec);
    return afterScan(bench, spec, async (page) => [
      reference,
      await againstFloor(spec, 'search', await drive.searchMs(page), [1, 0.5]),
    ]);
  },

  // No string holds 1.1 GB, so a million steps have no floor and are set against a tenth of them.
  async scale(bench, spec) {
    const tenth: Figure = { name: 'a tenth', value: await openMs(bench, { ...spec, steps: spec.steps / 10 }) };
    return withTrace(bench, spec, async (page, opening, path) => {
      const readable = await drive.readableMs(page);
      const copied = await drive.redactedCopyMs(page, path);
      const { held, resident } = await memory(bench.browser);
      return [
        tenth,
        { name: 'open', value: opening.open, against: tenth.name, target: [12, 10] },
        ...whileLoading(opening),
        { name: 'readable details', value: readable },
        { name: 'redacted copy', value: copied },
        { name: 'memory held', value: held, unit: 'MB', target: [600, 300] },
        { name: 'memory resident', value: resident, unit: 'MB' },
      ];
    });
  },

  interact: (bench, spec) =>
    afterScan(bench, spec, async (page) => {
      const { paint, details } = await drive.keyMs(page);
      const figures: Figure[] = [
        { name: 'key to paint', value: paint, target: [50, 16] },
        { name: 'key to details', value: details, target: [100, 30] },
      ];
      for (const [name, gesture] of Object.entries(drive.GESTURES)) {
        figures.push({
          name: `longest task, ${name}`,
          value: await drive.longestTaskMs(page, gesture),
          target: TASK_TARGET,
        });
      }
      return figures;
    }),

  views: (bench, spec) => afterScan(bench, spec, (page) => eachTimed(VIEWS, (name) => drive.viewMs(page, name))),

  exports: (bench, spec) => afterScan(bench, spec, (page) => eachTimed(EXPORTS, (name) => drive.exportMs(page, name))),

  async speedscope(bench, spec) {
    const target: Target = spec.steps < LARGE ? [1 / 2, 1 / 3] : [1 / 7, 1 / 12];
    return [
      { name: 'speedscope', value: await speedscopeMs(bench.browser, spec.steps) },
      { name: 'open', value: await openMs(bench, spec), against: 'speedscope', target },
    ];
  },

  async secretlint(bench, spec) {
    const peer: Figure = { name: 'secretlint', value: secretlintMs(await traceFile(spec)) };
    return withTrace(bench, spec, async (page, _, path) => [
      peer,
      { name: 'redacted copy', value: await drive.redactedCopyMs(page, path), against: peer.name },
    ]);
  },
} satisfies Record<string, Measure>;
