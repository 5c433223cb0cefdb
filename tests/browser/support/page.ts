import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { FIREFOX_DOWNLOADS } from './browsers.ts';

export { expect };
export const PAGE_PATH = resolve(process.env.TRACEFALL_PAGE ?? 'dist/index.html');
export const PAGE_URL = pathToFileURL(PAGE_PATH).href;

/** `page` starts on the built file, and the test fails on any console error or uncaught exception. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(PAGE_URL);
    await use(page);
    expect(errors).toEqual([]);
  },
});

export interface TextFile {
  name: string;
  text: string | Uint8Array;
}

export function jsonLines(records: unknown[], name = 'trace.jsonl'): TextFile {
  return { name, text: records.map((record) => `${JSON.stringify(record)}\n`).join('') };
}

/** Chooses files, given as paths or as text, without waiting for them. */
export async function chooseFiles(page: Page, ...files: string[] | TextFile[]): Promise<void> {
  const payloads = files.map((file) =>
    typeof file === 'string'
      ? file
      : { name: file.name, mimeType: 'application/octet-stream', buffer: Buffer.from(file.text) },
  );
  await page.getByLabel('Open trace files').setInputFiles(payloads as string[]);
}

/** Chooses files and waits until they are read and scanned. */
export async function openTrace(page: Page, ...files: string[] | TextFile[]): Promise<void> {
  await chooseFiles(page, ...files);
  await expect(page.locator('main[aria-busy=false][data-scan=done]')).toBeVisible();
}

/** Stock Firefox saves a blob without telling Playwright, so its folder is watched. */
async function firefoxDownloadOf(action: () => Promise<unknown>) {
  rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  mkdirSync(FIREFOX_DOWNLOADS);
  await action();
  const isWhole = (name: string) =>
    !name.endsWith('.part') && statSync(join(FIREFOX_DOWNLOADS, name), { throwIfNoEntry: false })?.size;
  await expect.poll(() => readdirSync(FIREFOX_DOWNLOADS).map(isWhole).map(Boolean)).toEqual([true]);
  const [name] = readdirSync(FIREFOX_DOWNLOADS);
  const path = join(FIREFOX_DOWNLOADS, name);
  return { name, path, bytes: readFileSync(path) };
}

/** What `action` makes the page download. */
export async function downloadOf(page: Page, action: () => Promise<unknown>) {
  if (page.context().browser()?.browserType().name() === 'firefox') return firefoxDownloadOf(action);
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  const path = await download.path();
  return { name: download.suggestedFilename(), path, bytes: readFileSync(path) };
}

export function exportOf(page: Page, item: string) {
  return downloadOf(page, async () => {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    await page.getByRole('menuitem', { name: item, exact: true }).click();
  });
}

export async function expectAccessible(page: Page, within = 'html'): Promise<void> {
  const { violations } = await new AxeBuilder({ page })
    .include(within)
    // The page has no frames, and this spares axe a second page for each check.
    .setLegacyMode()
    .options({ rules: { 'target-size': { enabled: true } } })
    .analyze();
  expect(
    violations.map(
      ({ id, nodes }) =>
        `${id}: ${nodes.map(({ html, failureSummary }) => `${html.slice(0, 160)} ${failureSummary}`).join('\n')}`,
    ),
  ).toEqual([]);
}

/** Once nothing is loading, axe is content and nothing scrolls sideways. */
export async function expectUsable(page: Page, within?: string): Promise<void> {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await expectAccessible(page, within);
  const sticksOut = () =>
    [...document.querySelectorAll('html, main, .dialog-body')].some((box) => box.scrollWidth > box.clientWidth);
  expect(await page.evaluate(sticksOut)).toBe(false);
}
