// FUZZ_SECONDS=1200 runs it for that long. FUZZ_SEED sets the first case; FUZZ_KEEP names a folder for failing input.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import type { Download } from '../../src/model/engine.ts';
import { GROUPINGS } from '../../src/model/statistics.ts';
import { NO_STEP } from '../../src/model/step.ts';
import { orRefusal } from './support/input.ts';
import { mutate, plant, type Random, random } from './support/mutate.ts';
import { HAS_SHARED, type Opened, openText, SHARED } from './support/open.ts';

const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SHORT_RUN_CASES = 120;
const LARGEST_SAMPLE = 60_000;
/** Thousands of times what a case takes. */
const HANG_MS = 60_000;

function samplesIn(folder: string): string[] {
  return (readdirSync(folder, { recursive: true }) as string[])
    .filter((path) => /^(?!record\/)[\w-]+\/(?!expected)[^/]+\.(?:jsonl?|txt)$/.test(path))
    .sort()
    .map((path) => readFileSync(`${folder}/${path}`, 'utf8'))
    .filter((text) => text.length <= LARGEST_SAMPLE);
}

const SAMPLES = [
  ...samplesIn(fileURLToPath(new URL('../../fixtures', import.meta.url))),
  ...(HAS_SHARED && SECONDS > 0 ? samplesIn(`${SHARED}/corpus`) : []),
];

/** Everything that the page can ask for, by the name of the call. */
async function askEverything({ engine, overview, events }: Opened, { below }: Random) {
  const { core, diagnosis, story, replay, compare, review, details, statistics } = engine;
  const textOf = async ({ name, blob }: Download) => `${name}\n${await blob.text()}`;
  const answers: Record<string, unknown> = {
    wording: core.wording(),
    causes: await diagnosis.causes(),
    findings: await review.findings({ category: null, text: '', leftIn: false }, 0, 100),
    copy: await (await core.redactedCopy()).blob.text(),
    timeline: await (await core.timelineJson()).blob.text(),
    tables: [...GROUPINGS, 'usage' as const].map((grouping) =>
      statistics.table(null, grouping, { by: 'name', descending: false }, 50),
    ),
    statistics: [statistics.usage(null), statistics.slowCalls(null, 1), await statistics.duplicates(null, 10)],
  };
  for (const { index: run, firstStep, stepCount } of overview.runs.slice(0, 3)) {
    await core.search(run, 'e', run);
    answers[`diagnosis ${run}`] = [await diagnosis.diagnose(run), await diagnosis.verdict(run)];
    answers[`story ${run}`] = [await story.story(run), await story.report(run, true), await story.prompt(run)];
    answers[`markdown ${run}`] = await textOf(await story.markdown(run));
    answers[`replay ${run}`] = [await replay.map(run, run % 2 === 0), await replay.previews(run, run % 2 === 0)];
    answers[`compare ${run}`] = await compare.align(run, below(overview.runs.length));
    answers[`run ${run}`] = [statistics.spent(run), await details.content({ run, step: NO_STEP })];
    for (let step = firstStep; step < firstStep + Math.min(stepCount, 20); step++) {
      answers[`step ${step}`] = [core.stepTexts([step]), details.facts(step), await diagnosis.role(step)];
      answers[`details ${step}`] = [await details.content({ run, step }), await details.records(step, step % 2 === 0)];
      answers[`diff ${step}`] = await compare.diff(step, below(overview.stepCount));
    }
  }
  answers.events = events;
  return answers;
}

async function check(text: string, secrets: string[], dice: Random): Promise<void> {
  const opened = await orRefusal(openText(text));
  const answers = typeof opened === 'string' ? { refusal: opened } : await askEverything(opened, dice);
  for (const [call, answer] of Object.entries(answers)) {
    const said = JSON.stringify(answer, (_, value) => (typeof value === 'bigint' ? String(value) : value));
    const leaked = secrets.find((secret) => said.includes(secret));
    if (leaked) throw new Error(`${leaked} leaks through ${call}`);
  }
  if (typeof opened === 'string' || !('timeline' in answers)) return;
  const { runs } = JSON.parse(String(answers.timeline));
  const exported = runs.reduce((sum: number, run: { steps: unknown[] }) => sum + run.steps.length, 0);
  expect(exported, 'steps in the Timeline JSON').toBe(opened.overview.stepCount);
  expect(runs.length, 'runs').toBeGreaterThan(0);
  expect(Object.keys(Object.prototype)).toEqual([]);
}

test('mutated traces open or are refused, with no crash, hang or leak', {
  timeout: SECONDS * 1000 + 120_000,
}, async () => {
  const deadline = Date.now() + SECONDS * 1000;
  const failures: string[] = [];
  let seed = FIRST_SEED;
  for (; SECONDS > 0 ? Date.now() < deadline : seed < FIRST_SEED + SHORT_RUN_CASES; seed++) {
    const dice = random(seed);
    const planted = plant(dice.pick(SAMPLES), seed, dice);
    const text = mutate(planted.text, dice) + (dice.below(10) === 0 ? `\n${dice.pick(SAMPLES)}` : '');
    const secrets = planted.plants.filter(({ carrier }) => text.includes(carrier)).map(({ secret }) => secret);
    let timer: NodeJS.Timeout | undefined;
    const hang = new Promise((_, reject) => {
      timer = setTimeout(reject, HANG_MS, new Error('It hangs.'));
    });
    await Promise.race([check(text, secrets, dice), hang]).catch((error: Error) => {
      failures.push(`seed ${seed}: ${error.stack?.split('\n').slice(0, 4).join('\n')}`);
      if (process.env.FUZZ_KEEP) writeFileSync(`${process.env.FUZZ_KEEP}/${seed}.txt`, `${text}`);
    });
    clearTimeout(timer);
  }
  if (SECONDS > 0) console.info(`${seed - FIRST_SEED} cases from seed ${FIRST_SEED}`);
  expect(failures.join('\n\n')).toBe('');
});
