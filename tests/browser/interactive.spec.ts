import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { fakePassword, genericTrace } from '../unit/support/calls.ts';
import { unpackCopy } from './support/embedded.ts';
import { downloadOf, expect, exportOf, openTrace, PAGE_PATH, test } from './support/page.ts';

const password = fakePassword();
const HOSTILE = '</script><!--<script>document.title="run"</script><img src=x onerror="document.title=1">';
const TRACE = {
  name: `Brandvold ${password}.json`,
  text: genericTrace([
    { name: 'read_config', output: { password } },
    { name: 'render', input: 'Ilse Brandvold', output: HOSTILE },
    { name: 'connect', status: 'error', error: `401 Unauthorized for ${password}` },
  ]),
};

const detailsOf = (page: Page) => page.getByRole('region', { name: 'Step details' });

/** Opens a saved file with the network off, and returns the requests that it goes on to make. */
async function visit(page: Page, name: string, html: Buffer | string): Promise<string[]> {
  const path = test.info().outputPath(name);
  writeFileSync(path, html);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(path).href);
  const requests: string[] = [];
  page.on('request', (request) => /^(?:blob|data):/.test(request.url()) || requests.push(request.url()));
  return requests;
}

test('an interactive copy opens offline on the same step, holds no secret and exports again', async ({ page }) => {
  await openTrace(page, TRACE);
  await page.getByRole('button', { name: /^Review/ }).click();
  await page.getByRole('tab', { name: 'Your rules' }).click();
  await page.getByLabel('Term to hide').fill('Brandvold');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  await page.getByRole('row', { name: /read_config/ }).click();
  await expect(detailsOf(page)).toContainText(password);

  const copy = await exportOf(page, 'Interactive copy');
  const { trace, rest } = unpackCopy(String(copy.bytes), readFileSync(PAGE_PATH, 'utf8'));
  expect(copy.name).toMatch(/\.redacted\.html$/);
  expect(copy.name + trace + copy.bytes).not.toMatch(new RegExp(`${password}|brandvold`, 'i'));
  expect(rest.length).toBeLessThan(1500);

  const requests = await visit(page, 'copy.html', copy.bytes);
  await expect(page.getByText('This is a redacted copy.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('connect');
  await expect(detailsOf(page).getByRole('heading', { name: /read_config/ })).toBeVisible();
  await page.getByRole('row', { name: /render/ }).click();
  await expect(detailsOf(page)).toContainText(HOSTILE);
  expect(await page.locator('img[src=x]').count()).toBe(0);
  expect(await page.title()).toContain('Tracefall');

  await page.getByRole('tab', { name: 'Statistics' }).click();
  const second = await exportOf(page, 'Interactive copy');
  expect([second.name, unpackCopy(String(second.bytes), '').trace]).toEqual([copy.name, trace]);
  expect(requests).toEqual([]);
  await visit(page, 'second.html', second.bytes);
  await expect(page.getByRole('tab', { name: 'Statistics' })).toHaveAttribute('aria-selected', 'true');
});

test('a copy of several files under Structure only opens on the same run', async ({ page }) => {
  await openTrace(page, 'fixtures/samples/support-bot.jsonl', 'fixtures/generic/trip-planner.json');
  await page.getByRole('button', { name: /^Review/ }).click();
  await page.getByRole('checkbox', { name: 'Structure only' }).check();
  await page.keyboard.press('Escape');
  await expect(page.locator('main[data-scan=done]')).toBeVisible();
  await page.keyboard.press(']');
  await page.getByRole('row').last().click();
  await expect(detailsOf(page)).toHaveAttribute('aria-busy', 'false');
  const row = await page.getByRole('row', { selected: true }).innerText();

  const copy = await exportOf(page, 'Interactive copy');
  expect(JSON.parse(unpackCopy(String(copy.bytes), '').trace).redaction).toBe('structure-only');
  await visit(page, 'copy.html', copy.bytes);
  await expect(page.getByRole('row', { selected: true })).toHaveText(row, { useInnerText: true });
});

test('a damaged copy says so and still opens other files', async ({ page }) => {
  await openTrace(page, TRACE);
  const html = String((await exportOf(page, 'Interactive copy')).bytes);
  await visit(page, 'damaged.html', html.replace(/(class="embedded-part">.{40}).{40}/, '$1'));
  await expect(page.getByRole('alert')).toContainText('The trace in this copy is damaged');
  await openTrace(page, TRACE);
});

test('the page offers itself for offline use, with its policy and licences', async ({ page }) => {
  const button = page.getByRole('button', { name: 'Download Tracefall for offline use' });
  const app = await downloadOf(page, () => button.click());
  const policy = () => page.locator('meta[http-equiv]').getAttribute('content');
  const original = await policy();
  await visit(page, app.name, app.bytes);
  expect(await policy()).toBe(original);
  expect(await page.locator('#licences').textContent()).toContain('preact');
  await openTrace(page, TRACE);
  await expect(detailsOf(page)).toContainText('401 Unauthorized for [REDACTED:');
});

test('the page stays under 250 kB gzipped', () => {
  expect(gzipSync(readFileSync(PAGE_PATH), { level: 9 }).length).toBeLessThan(250_000);
});
