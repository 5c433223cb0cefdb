import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../browser/support/browsers.ts';
import { type Case, selectCases, wordsOf } from './cases.ts';
import { traceFile } from './generate/cache.ts';
import { type Bench, HUGE, MEASURES } from './measures.ts';
import { type Figure, medians, printFigures } from './report.ts';

const USAGE = `npm run bench -- [--only WORD,WORD] [--repeats N] [--full] [--list]
  --only     cases with these words, such as open,otlp or redact,100000,document
  --repeats  measurements behind each median (3)
  --full     every format, container, shape and size
  --list     name the chosen cases and stop`;

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

async function runCase(bench: Bench, each: Case, repeats: number): Promise<void> {
  const path = await traceFile(each.spec);
  console.log(`\n${wordsOf(each).join(' ')} (${(statSync(path).size / 1e6).toFixed(1)} MB)`);
  try {
    const results: Figure[][] = [];
    while (results.length < repeats) results.push(await MEASURES[each.measure](bench, each.spec));
    printFigures(medians(results));
  } catch (error) {
    console.log(`  FAILED: ${messageOf(error).split('\n')[0]}`);
    process.exitCode = 1;
  }
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      only: { type: 'string' },
      repeats: { type: 'string', default: '3' },
      full: { type: 'boolean', default: false },
      list: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  const repeats = Number(values.repeats);
  if (!Number.isInteger(repeats) || repeats < 1) throw new Error('--repeats takes a whole number from 1.');
  const cases = selectCases(values.only?.split(',') ?? [], values.full);
  if (cases.length === 0) throw new Error('No case has all of those words. See --full --list.');
  if (values.list) return console.log(cases.map((each) => wordsOf(each).join(' ')).join('\n'));

  const built = resolve(process.env.TRACEFALL_PAGE ?? 'dist/index.html');
  if (!existsSync(built)) throw new Error(`${built} is missing. Run npm run build first.`);
  const browser = await chromium.launch(chromiumOptions());
  try {
    console.log(
      `Chromium ${browser.version()}, ${availableParallelism()} cores of ${cpus()[0]?.model}, medians of ${repeats}`,
    );
    const gzipped = gzipSync(readFileSync(built), { level: 9 }).length / 1000;
    printFigures([{ name: 'index.html, gzipped', value: gzipped, unit: 'kB', target: [250, 180] }]);
    for (const each of cases) {
      await runCase({ browser, address: pathToFileURL(built).href }, each, repeats);
      // Kept, the million-step files of a full run would fill 25 GB.
      if (values.full && each.spec.steps === HUGE) rmSync(await traceFile(each.spec));
    }
  } finally {
    await browser.close();
  }
}

await main().catch((error: unknown) => {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exitCode = 2;
});
