import type { Page } from '@playwright/test';
import { agent, fails, model, repeat, type Sketch, timeline, tool } from '../unit/support/sketch.ts';
import { expect, expectAccessible, openTrace, test } from './support/page.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const openRuns = (page: Page, ...runs: Sketch[][]) => openTrace(page, { name: 'trace.json', text: timeline(runs) });
const detailsOf = (page: Page) => page.getByRole('region', { name: 'Step details' });
const selectRow = (page: Page, name: string) => page.getByRole('row').filter({ hasText: name }).first().click();

test('a conversation shows Markdown, loads nothing, and links to its tools', async ({ page }) => {
  const text =
    '**Bold** <b>tag</b> __init__ ![far](http://localhost/a.png) [site](http://localhost/)\n\nann@corp-mail.com: hello';
  const images = [`data:image/png;base64,${PIXEL}`, 'http://localhost/b.png'].map((url) => ({
    type: 'image_url',
    image_url: { url },
  }));
  const question = { role: 'user', content: [{ type: 'text', text }, ...images] };
  const reply = {
    role: 'assistant',
    tool_calls: [{ id: 'a', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }],
  };
  const requests: string[] = [];
  page.on('request', (request) => request.url().startsWith('http') && requests.push(request.url()));
  await openRuns(page, [
    agent('Planner', [
      model({ name: 'first', input: [question], output: reply }),
      tool('weather', { city: 'Oslo' }),
      model({ name: 'second', input: [question, reply, { role: 'tool', tool_call_id: 'a', content: 'rain' }] }),
    ]),
  ]);
  const details = detailsOf(page);
  await selectRow(page, 'second');
  await expect(details).toContainText('rain');
  await expect(details).not.toContainText('Bold');
  await details.getByRole('button', { name: 'Show 2 earlier messages' }).click();
  await expect(details.locator('strong')).toHaveText('Bold');
  await expect(details).toContainText('<b>tag</b> __init__');
  await expect(details).toContainText('[REDACTED:email-1]: hello');
  await expect(details).toContainText('Remote image, not loaded');
  await expect(details).toContainText('Image hidden by redaction');
  await expect(details.locator('a')).toHaveCount(0);
  await expectAccessible(page, '#step-details');

  await details.getByRole('switch', { name: 'Verbatim' }).click();
  await expect(details).toContainText('**Bold**');
  await details.getByRole('button', { name: 'weather' }).first().click();
  await expect(details.getByRole('heading', { level: 2 })).toHaveText('weather');
  await expect(details).toBeFocused();
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  await details.getByRole('button', { name: /^gpt-4o at/ }).click();
  await expect(details.locator('img')).toHaveJSProperty('naturalWidth', 1);
  expect(requests).toEqual([]);
});

test('a long list opens a stretch at a time, by keyboard', async ({ page }) => {
  await openRuns(page, [
    tool(
      'list',
      Array.from({ length: 100_000 }, (_, n) => `row-${n}.`),
    ),
  ]);
  const details = detailsOf(page);
  await selectRow(page, 'list');
  await details.getByRole('button', { name: 'Show more' }).press('Enter');
  await expect(details).toContainText('row-249.');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(details).toContainText('row-99999.');
  await expect(details).not.toContainText('row-50000.');
  await details.getByRole('tab', { name: 'Raw record' }).click();
  await expect(details).toContainText('"kind":"tool"');
  await details.getByRole('button', { name: 'Show more' }).click();
  await expect(details).toContainText(JSON.stringify(Array.from({ length: 2000 }, (_, n) => `row-${n}.`)).slice(0, -1));
});

test('statistics sort, cover all runs and lead to their steps', async ({ page }) => {
  const calls = repeat(3, (n) => [model({ usage: { input: 1000 * (n + 1), output: 50 } }), tool('poll', { job: 1 })]);
  await openRuns(page, [agent('Watcher', [...calls, tool('alert', {})])], [tool('poll', { job: 1 })]);
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
    /8 steps.*6,150 tokens ≈ \$0\.017 estimated cost/,
  );
  await page.getByRole('tab', { name: 'Statistics' }).click();
  const tools = page.getByRole('table', { name: 'Tools' });
  await expect(tools.getByRole('rowheader')).toHaveText(['poll', 'alert']);
  await tools.getByRole('button', { name: 'Tools' }).click();
  await expect(tools.getByRole('rowheader')).toHaveText(['alert', 'poll']);
  await expect(page.getByText('2 calls repeated')).toBeVisible();
  await expectAccessible(page, '.statistics');
  await page.getByRole('button', { name: 'All 2 runs' }).click();
  await expect(tools.getByRole('cell').first()).toHaveText('4');
  await tools.getByRole('button', { name: 'alert' }).click();
  await expect(detailsOf(page).getByRole('heading', { level: 2 })).toHaveText('alert');
});

test('statistics fit a phone, stay tables, and say what their totals leave out', async ({ page, browserName }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  const usage = { input: 123_456_789, output: 1_234_567 };
  const long = 'mcp__a_server_with_a_long_name__and_a_tool_with_a_longer_one';
  const calls = repeat(2, () => [model({ model: long, usage }), tool(long, long.repeat(3), fails('no'))]);
  await openRuns(page, [agent('A', [model()], { usage }), agent('B', [...calls, model()])]);
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('≥ 374,074,068 tokens, 1 call not counted');
  await page.getByRole('tab', { name: 'Statistics' }).click();
  await expect(page.getByRole('row', { name: /^Not split by model/ })).toContainText('123,456,789');
  await expect(page.getByRole('table', { name: 'Duplicate calls' })).toBeVisible();
  const overflowing = (boxes: Element[]) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).length;
  expect(await page.locator('.statistics, .statistics :is(div, table, td)').evaluateAll(overflowing)).toBe(0);
  await expectAccessible(page, '.statistics');
  if (browserName !== 'chromium') return;
  // Playwright takes roles from the markup. Only the browser's own tree shows what the layout left of them.
  const { nodes } = await (await page.context().newCDPSession(page)).send('Accessibility.getFullAXTree');
  const cells = nodes.filter(({ role }) => role?.value === 'cell');
  expect(cells).toHaveLength(await page.locator('.statistics td').count());
  expect(cells.map(({ name }) => name?.value)).toContain('100% (2)');
});

test('the run list copes with 10,000 runs', async ({ page }) => {
  const runs = Array.from({ length: 10_000 }, (_, n) => [
    tool(`job_${n}`, {}, n % 2500 === 7 ? fails('429 Too Many Requests') : {}),
  ]);
  await openTrace(page, { name: 'runs.json', text: timeline(runs) });
  const list = page.getByRole('listbox', { name: 'Runs' });
  await list.press('End');
  await expect(list.getByRole('option', { selected: true })).toHaveAttribute('aria-posinset', '10000');
  await expect(page.getByRole('treegrid')).toContainText('job_9999');
  expect(await list.getByRole('option').count()).toBeLessThan(40);
  await page.getByLabel('Filter runs by cause').selectOption('rate-limit');
  await expect(list.getByRole('option')).toHaveCount(4);
  await page.getByLabel('Sort runs').selectOption('Newest first');
  await list.press('Home');
  await expect(page.getByRole('treegrid')).toContainText('job_7507');
  await expectAccessible(page, '.run-list');
  await page.getByRole('searchbox', { name: 'Search runs' }).fill('no such run');
  await expect(page.getByText('No run matches')).toBeVisible();
  await expectAccessible(page, '.run-list');
});
