import type { Locator, Page } from '@playwright/test';
import { fakes } from '../unit/redact/fakes.ts';
import { agent, fails, model, tool } from '../unit/support/sketch.ts';
import { downloadOf, expect, openTrace, PAGE_URL } from './support/page.ts';
import { test } from './support/server.ts';
import {
  button,
  details,
  expectRows,
  onDisk,
  press,
  selectedRow,
  sketched,
  summary,
  tree,
} from './support/waterfall.ts';

const PASSWORD = fakes(1).password();
const FAILED_RUN = sketched([
  agent(
    'support',
    [model(), tool('lookup', { order: 7 }), tool('refund', { password: PASSWORD }, fails('401 Unauthorized'))],
    fails('Gave up'),
  ),
]);

async function tabTo(page: Page, target: Locator, key = 'Tab'): Promise<void> {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} never reaches ${target}`);
}

for (const place of ['file://', 'a sub-path']) {
  test(`the whole job by keyboard, from ${place}, with no request @both`, async ({ page, site }) => {
    const url = place === 'file://' ? PAGE_URL : site.url;
    const requests: string[] = [];
    page.on('request', (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
    await page.goto(url);

    const chooser = page.waitForEvent('filechooser');
    await tabTo(page, page.getByLabel('Open trace files'));
    await press(page, 'Space');
    await (await chooser).setFiles(onDisk('run.json', FAILED_RUN.text));
    await expect(summary(page)).toContainText(/The run failed.*4 steps/);
    await expect(tree(page)).toBeFocused();
    await expect(selectedRow(page)).toContainText(/refund.*root cause/);

    await press(page, 'Home', 'ArrowLeft');
    await expectRows(page, ['support']);
    await press(page, 'e');
    await expect(selectedRow(page)).toContainText('refund');
    await press(page, 'Enter');
    await expect(details(page)).toBeFocused();
    await expect(details(page)).toContainText('[REDACTED:');
    expect(await page.content()).not.toContain(PASSWORD);
    await press(page, 'Escape');
    await expect(tree(page)).toBeFocused();

    await tabTo(page, page.getByRole('switch', { name: 'Redact secrets', checked: true }), 'Shift+Tab');
    await press(page, 'Space');
    await expect(details(page)).toContainText(PASSWORD);

    await tabTo(page, button(page, 'Export'));
    await press(page, 'Enter');
    await expect(page.getByRole('menuitem').first()).toBeFocused();
    await press(page, 'End');
    await expect(page.getByRole('menuitem', { name: 'Timeline JSON' })).toBeFocused();
    const exported = (await downloadOf(page, () => press(page, 'Enter'))).bytes.toString();
    expect(JSON.parse(exported).runs).toMatchObject([{ outcome: 'failed' }]);
    expect(exported).not.toContain(PASSWORD);

    await tabTo(page, button(page, 'Download redacted copy'));
    const copy = await downloadOf(page, () => press(page, 'Enter'));
    expect(copy.bytes.toString().replace(/\[REDACTED:[\w-]+\]/, () => PASSWORD)).toBe(FAILED_RUN.text);
    expect(copy.bytes.toString()).not.toContain(PASSWORD);

    await openTrace(page, { name: 'copy.json', text: copy.bytes });
    await expect(page.getByRole('banner')).toContainText('copy.json');
    await expectRows(page, ['support', 'chat gpt-4o', 'lookup', 'refund']);
    expect(requests.filter((asked) => asked !== url)).toEqual([]);
    expect(site.requests).toEqual(place === 'file://' ? [] : ['/tools/tracefall/']);
    expect(await page.evaluate(() => [location.href, localStorage.length, sessionStorage.length])).toEqual([url, 0, 0]);
  });
}

test('the policy is what keeps the page and its workers from fetching @both', async ({ context, site }) => {
  // A page of its own, because a refusal is a console error.
  const page = await context.newPage();
  const tryFetching = async (url: string) => {
    await page.goto(url);
    return page.evaluate(async (origin) => {
      const code = `fetch('${origin}/from-worker').then(() => postMessage('sent'), () => postMessage('refused'))`;
      const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
      const fromWorker = await new Promise((resolve) =>
        worker.addEventListener('message', ({ data }) => resolve(data)),
      );
      const fromPage = await fetch(`${origin}/from-page`).then(
        () => 'sent',
        () => 'refused',
      );
      return [fromWorker, fromPage];
    }, new URL(site.url).origin);
  };
  expect(await tryFetching(PAGE_URL)).toEqual(['refused', 'refused']);
  expect(await tryFetching(site.url)).toEqual(['refused', 'refused']);
  expect(site.requests).toEqual(['/tools/tracefall/']);
  expect(await tryFetching(site.urlWithoutPolicy)).toEqual(['sent', 'sent']);
  expect(site.requests.slice(-2)).toEqual(['/from-worker', '/from-page']);
});

test('HTML and script in every field stay text, even without the policy', async ({ page, site }) => {
  await page.goto(site.urlWithoutPolicy);
  const html = '</script><img class=planted src=/planted onerror="document.title=1"><script>document.title=1</script>';
  const messages = [{ role: 'user', content: `${html} ![x](/planted) [y](javascript:document.title=1)` }];
  const fields = { name: html, label: html, model: html, error: html, attributes: { [html]: html }, status: 'error' };
  const runs = [1, 2].map((run) => ({
    id: `${html}${run}`,
    name: html,
    steps: ['agent', 'model', 'tool'].map((kind, index) => ({
      ...fields,
      id: `${html}${run}${index}`,
      parentId: index > 0 ? `${html}${run}0` : null,
      kind,
      startMs: index,
      endMs: 9,
      input: kind === 'tool' ? { [html]: html } : messages,
      output: html,
    })),
  }));
  const text = `${JSON.stringify({ format: 'tracefall', version: 1, runs })}\n${html}\n`;
  await openTrace(page, { name: '<img class=planted src=planted>.json', text });
  const expectInert = async () => {
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await expect(page.locator('.planted, main script, main img[src*=planted], [href^=javascript]')).toHaveCount(0);
  };

  await expect(tree(page).getByRole('row')).toContainText([html, html, html]);
  for (const row of await tree(page).getByRole('row').all()) {
    await row.click();
    for (const name of ['Attributes', 'Raw record', 'Content']) {
      await details(page).getByRole('tab', { name }).click();
      await expect(details(page).getByRole('tabpanel')).toContainText('<img class=planted');
      await expectInert();
    }
  }
  for (const name of ['Story', 'Replay', 'Statistics', 'Compare']) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expectInert();
  }
  for (const name of [/^\d+ problems?$/, /^<img class=planted/, /^Review/]) {
    await button(page, name).first().click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await expectInert();
    await press(page, 'Escape');
  }
  await expect(page).toHaveTitle('Tracefall');
  expect(site.requests).toEqual(['/no-policy/']);
});
