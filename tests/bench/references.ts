import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from '@playwright/test';
import { type FileSpec, traceFile } from './generate/cache.ts';

import { inFreshPage } from './probe.ts';

const PEERS = join(import.meta.dirname, 'peers');

function parseAndAnswer(): void {
  globalThis.onmessage = async ({ data: { file, byLine } }: MessageEvent<{ file: File; byLine: boolean }>) => {
    const text = await file.text();
    if (!byLine) JSON.parse(text);
    else for (const line of text.split('\n')) if (line) JSON.parse(line);
    postMessage(text.length);
  };
}

/** The floor: a worker that does nothing but read the same file, uncompressed, and parse it. */
export async function floorMs(browser: Browser, spec: FileSpec): Promise<number> {
  const path = await traceFile({ ...spec, gzip: false });
  return inFreshPage(browser, pathToFileURL(join(import.meta.dirname, 'floor.html')).href, async (page) => {
    const source = `const __name = (value) => value; (${parseAndAnswer})()`;
    const timing = page.evaluate(
      async ({ source, byLine }) => {
        const worker = new Worker(URL.createObjectURL(new Blob([source])));
        const chosenAt = await probe.chosenAt;
        worker.postMessage({ file: document.querySelector('input')?.files?.[0], byLine });
        const characters = await new Promise((resolve) => {
          worker.onmessage = ({ data }) => resolve(data);
        });
        if (!characters) throw new Error('The file is too long for one string, so it has no floor.');
        return performance.now() - chosenAt;
      },
      { source, byLine: spec.container !== 'document' },
    );
    return (await Promise.all([timing, page.setInputFiles('input', path)]))[0];
  });
}

function peerFile(path: string): string {
  const file = join(PEERS, 'node_modules', path);
  if (!existsSync(file))
    spawnSync('npm install --ignore-scripts', { cwd: PEERS, shell: true, stdio: ['ignore', 2, 2] });
  if (!existsSync(file)) throw new Error('Could not install the peers. Run npm install in tests/bench/peers.');
  return file;
}

/** Until speedscope has drawn the same number of steps and bytes, given as Trace Event JSON. */
export async function speedscopeMs(browser: Browser, steps: number): Promise<number> {
  const path = await traceFile({ format: 'trace-events', steps, container: 'document' });
  return inFreshPage(browser, pathToFileURL(peerFile('speedscope/dist/release/index.html')).href, async (page) => {
    await page.locator('input[type=file]').waitFor({ state: 'attached' });
    const timing = page.evaluate(async () => {
      const chosenAt = await probe.chosenAt;
      await probe.until(
        () => document.title.endsWith(' - speedscope') && document.querySelectorAll('canvas').length > 1,
      );
      return (await probe.painted()) - chosenAt;
    });
    return (await Promise.all([timing, page.setInputFiles('input[type=file]', path, { timeout: 0 })]))[0];
  });
}

/** Until secretlint, with its recommended rules, has written a masked copy. Includes starting Node. */
export function secretlintMs(path: string): number {
  const copy = `${path}.masked`;
  const options = ['--format', 'mask-result', '--output', copy, '--no-glob'];
  const command = [peerFile('secretlint/bin/secretlint.js'), ...options, path];
  const start = performance.now();
  const { stderr } = spawnSync(process.execPath, command, { cwd: PEERS });
  const elapsed = performance.now() - start;
  if (!existsSync(copy)) throw new Error(`secretlint wrote no copy. ${stderr}`);
  rmSync(copy);
  return elapsed;
}
