import { copyFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { fromLines, repeated } from '../unit/support/lines.ts';
import { expect, expectAccessible, expectUsable, exportOf, openTrace, test } from './support/page.ts';

const ADDRESS = ['ada', 'example.org'].join('@');
const HOSTILE = '</title><img src=//a.test/x onerror=alert(1)><script>alert(1)</script>';
const REFUND = {
  name: 'refund.json',
  text: fromLines([
    ['agent support: Max turns exceeded', { input: `Refund the teapot ${HOSTILE}` }],
    ['  tool search_orders', { output: [] }],
    ...repeated(3, () => [
      '  model m',
      [`  tool issue_refund: 401 Unauthorized for ${ADDRESS} ${HOSTILE}`, { input: { item: 'teapot' } }],
    ]),
    ['  model m', { output: `![x](//a.test/x) [y](//a.test/y) ${HOSTILE}` }],
  ]),
};
const HEADLINE = 'The run failed: issue_refund was refused for bad credentials.';

test('the verdict names the cause and leads to its evidence', async ({ page }) => {
  await openTrace(page, REFUND);
  const summary = page.getByRole('region', { name: 'Summary' });
  const details = page.getByRole('region', { name: 'Step details' });
  await expect(summary.getByRole('heading', { name: HEADLINE })).toBeVisible();
  await expect(details).toContainText('First of 3 identical attempts. Root cause, high confidence.');
  await summary.getByRole('button', { name: /^Evidence/ }).click();
  await expectAccessible(page);
  await page.getByRole('dialog').getByRole('button', { name: 'The agent' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(details).toContainText('A contributing cause.');
});

test('the story folds repeats, follows the switch and prints alone', async ({ page }) => {
  await openTrace(page, REFUND);
  await page.getByRole('tab', { name: 'Story' }).click();
  const card = page.getByRole('listitem').filter({ hasText: 'tried 3 times' });
  await expect(card).toContainText('Why this failed401 Unauthorized for [REDACTED:email-1]');
  await expectAccessible(page);
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  await expect(card).toContainText(ADDRESS);

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('tab', { name: 'Story' })).toBeHidden();
  const cut = (box: Element) => box.scrollHeight - box.clientHeight;
  expect(await page.locator('.story-view').evaluate(cut)).toBe(0);
  await page.emulateMedia({ media: 'screen' });

  await card.getByText('Developer detail').click();
  await card.getByRole('button', { name: 'Show in the waterfall' }).click();
  await expect(page.getByRole('treegrid', { name: 'Waterfall' })).toBeVisible();
});

for (const [item, payloads] of [
  ['HTML report', false],
  ['HTML report with payloads', true],
] as const) {
  test(`the ${item} opens offline, redacted and inert`, async ({ page, context }, info) => {
    await openTrace(page, REFUND);
    await page.getByRole('switch', { name: 'Redact secrets' }).click();
    const { path, bytes } = await exportOf(page, item);
    expect(bytes.length).toBeLessThan(30_000);
    expect(`${bytes}`).not.toContain(ADDRESS);
    expect(`${bytes}`.includes('teapot')).toBe(payloads);

    const saved = info.outputPath('report.html');
    copyFileSync(path, saved);
    // Leaving the app first keeps its workers' blob URLs out of the count.
    await page.goto('about:blank');
    const requested: string[] = [];
    page.on('request', (request) => requested.push(request.url()));
    await context.setOffline(true);
    await page.goto(pathToFileURL(saved).href);
    await expect(page).toHaveTitle(HEADLINE);
    await expect(page.getByRole('listitem').filter({ hasText: 'tried 3 times' })).toContainText(HOSTILE);
    await expect(page.getByRole('contentinfo')).toContainText('Redacted by Tracefall');
    await expect(page.locator('script, img, a, button, link')).toHaveCount(0);
    await expect(page.locator('.story-card').first()).toHaveCSS('border-top-style', 'solid');
    await expect(page.locator('meta[http-equiv]')).toHaveAttribute(
      'content',
      /^default-src 'none'; style-src 'sha256-[^']+';/,
    );
    expect(requested).toHaveLength(1);
    await expectAccessible(page);
  });
}

test('a wide table keeps its words whole on a phone, in the story and in the report', async ({ page }, info) => {
  const row = (cell: string) => `${`|${cell}`.repeat(8)}|\n`;
  const output = `${row('Warehouse')}${row('-')}${row('$1,140.00')}\n> Offline`;
  await page.setViewportSize({ width: 375, height: 800 });
  await openTrace(page, { name: 'table.json', text: fromLines(['agent support', ['  model m', { output }]]) });
  await page.getByRole('tab', { name: 'Story' }).click();
  const expectDrawn = async () => {
    const header = page.locator('.story th').first();
    await expect(header).toHaveCSS('border-top-style', 'solid');
    expect((await header.boundingBox())?.height).toBeLessThan(30);
    await expect(page.locator('.story blockquote')).toHaveCSS('border-left-style', 'solid');
    await expectUsable(page);
  };
  await expectDrawn();

  const saved = info.outputPath('report.html');
  copyFileSync((await exportOf(page, 'HTML report with payloads')).path, saved);
  await page.goto(pathToFileURL(saved).href);
  await expectDrawn();
});

test('Markdown is saved and copied, and so is the prompt', async ({ page, context, browserName }) => {
  test.skip(browserName !== 'chromium', 'Only Chromium lets a test read the clipboard.');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openTrace(page, REFUND);
  const saved = `${(await exportOf(page, 'Markdown')).bytes}`;
  expect(saved).toContain('## The run failed: `issue_refund` was refused for bad credentials.');
  const copy = async (name: string) => {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    await page.getByRole('menuitem', { name }).click();
  };
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await copy('Copy Markdown');
  await expect.poll(clipboard).toBe(saved);
  await copy('Copy as a prompt');
  await expect.poll(clipboard).toMatch(/^Below is the record.*Refund the teapot.*\[REDACTED:email-1\]/s);
});
