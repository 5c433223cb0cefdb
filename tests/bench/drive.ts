import { statSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { NEEDLE } from './generate/simulate.ts';
import { median } from './report.ts';

const REGION = 'section, aside, [role=region]';

export type Opening = { firstRows: number; open: number; longestTask: number };

/** Chooses the file and waits until the waterfall is usable. */
export async function open(page: Page, path: string, expectedSteps: number): Promise<Opening> {
  const input = page.getByLabel('Open trace files');
  await input.waitFor({ state: 'attached' });
  const timing = page.evaluate(async () => {
    const chosenAt = await probe.chosenAt;
    probe.longestTask();
    const hasRows = () => document.querySelector('[role=treegrid] [role=row][aria-level]');
    const [firstRows, opened] = await Promise.all([
      probe.until(hasRows).then(probe.painted),
      probe.until(() => hasRows() && !document.querySelector('main[aria-busy=true]')).then(probe.painted),
    ]);
    return { firstRows: firstRows - chosenAt, open: opened - chosenAt, longestTask: probe.longestTask() };
  });
  const [opening] = await Promise.all([timing, input.setInputFiles(path)]);

  const summary = await page.getByRole('region', { name: 'Summary' }).innerText();
  if (
    !new RegExp(
      `(?<![\\d,.])${expectedSteps.toLocaleString('en-US')}\\s+steps|steps\\s+${expectedSteps.toLocaleString('en-US')}(?![\\d,.])`,
      'i',
    ).test(summary)
  ) {
    throw new Error(`Expected ${expectedSteps} steps, but the Summary says: ${summary.replace(/\s+/g, ' ')}`);
  }
  if (!(await page.getByRole('switch', { name: 'Redact secrets' }).isChecked())) throw new Error('Redaction is off.');
  return opening;
}

/** From the choice of the file until the secret scan has ended and the details can be read. */
export function readableMs(page: Page): Promise<number> {
  return page.evaluate(async (region) => {
    await probe.until(() => document.querySelector('main[data-scan=done]'));
    await probe.until(() => probe.named(region, 'Step details')?.matches(':not([aria-busy=true])'));
    const end = await probe.painted();
    probe.expectAnswered(probe.named(region, 'Step details'));
    return end - (await probe.chosenAt);
  }, REGION);
}

type Saved = { sinceChoice: number; sinceClick: number; bytes: number };

/** Clicks the control and waits until its download is on disk. */
async function save(page: Page, selector: string, name: string): Promise<Saved> {
  const started = page.waitForEvent('download', { timeout: 0 });
  const clicking = page.evaluate(
    async ({ selector, name }) => {
      await probe.until(() => probe.named(selector, name)?.matches(':not(:disabled, [aria-disabled=true])'));
      const clickedAt = performance.timeOrigin + performance.now();
      probe.named(selector, name)?.click();
      return { clickedAt, chosenAt: performance.timeOrigin + (await probe.chosenAt) };
    },
    { selector, name },
  );
  const refusal = clicking.then(() => page.evaluate(() => probe.until(() => false))).then(() => started);
  const path = await (await Promise.race([started, refusal])).path();
  const savedAt = Date.now();
  const { chosenAt, clickedAt } = await clicking;
  return { sinceChoice: savedAt - chosenAt, sinceClick: savedAt - clickedAt, bytes: statSync(path).size };
}

export async function redactedCopyMs(page: Page, source: string): Promise<number> {
  const { sinceChoice, bytes } = await save(page, 'button', 'Download redacted copy');
  if (bytes < statSync(source).size / 2) throw new Error(`The redacted copy has only ${bytes} bytes.`);
  return sinceChoice;
}

export async function exportMs(page: Page, name: string): Promise<number> {
  await page.getByRole('button', { name: 'Export' }).click();
  const { sinceClick, bytes } = await save(page, '[role=menuitem]', name);
  if (bytes === 0) throw new Error(`${name} is empty.`);
  return sinceClick;
}

export async function searchMs(page: Page): Promise<number> {
  const { elapsed, status } = await page
    .getByRole('searchbox', { name: 'Search steps' })
    .evaluate(async (box: HTMLInputElement, needle) => {
      const text = () => document.querySelector('.search-status[data-done=true]')?.textContent;
      const [before, start] = [text(), performance.now()];
      box.value = needle;
      box.dispatchEvent(new InputEvent('input', { bubbles: true }));
      const end = await probe.until(() => text() && text() !== before);
      return { elapsed: end - start, status: text() ?? '' };
    }, NEEDLE);
  if (!/[1-9]/.test(status)) throw new Error(`The search missed its word: ${status}`);
  return elapsed;
}

export function viewMs(page: Page, name: string): Promise<number> {
  return page.getByRole('tab', { name, exact: true }).evaluate(async (tab: HTMLElement) => {
    const start = performance.now();
    const panel = () => document.getElementById(tab.getAttribute('aria-controls') ?? '');
    const isReady = () =>
      tab.ariaSelected === 'true' && panel()?.textContent && !panel()?.querySelector('[aria-busy=true]');
    tab.click();
    let end: number;
    // A view can turn busy only after its first frame.
    do end = await probe.until(isReady).then(probe.painted);
    while (!isReady() || !(await probe.painted().then(isReady)));
    probe.expectAnswered(panel());
    return end - start;
  });
}

const waterfall = (page: Page) => page.getByRole('treegrid', { name: 'Waterfall' });

/** Medians over 20 presses of an arrow key: until the selection is drawn, and until the details follow. */
export async function keyMs(page: Page): Promise<{ paint: number; details: number }> {
  await waterfall(page).press('Home');
  const presses: { paint: number; details: number }[] = [];
  while (presses.length < 20) {
    await page.waitForTimeout(100);
    const timing = page.evaluate(async (region) => {
      const selected = () => document.querySelector('[role=treegrid] [aria-selected=true]')?.outerHTML;
      const details = () => probe.named(region, 'Step details');
      const [row, text] = [selected(), details()?.textContent];
      const { timeStamp } = await new Promise<Event>((resolve) => {
        addEventListener('keydown', resolve, { capture: true, once: true });
      });
      const [paint, loaded] = await Promise.all([
        probe.until(() => selected() !== row).then(probe.painted),
        probe.until(() => details()?.ariaBusy !== 'true' && details()?.textContent !== text).then(probe.painted),
      ]);
      return { paint: paint - timeStamp, details: loaded - timeStamp };
    }, REGION);
    await page.evaluate(() => probe.painted());
    presses.push((await Promise.all([timing, page.keyboard.press('ArrowDown')]))[0]);
  }
  return { paint: median(presses.map(({ paint }) => paint)), details: median(presses.map(({ details }) => details)) };
}

async function pressAll(page: Page, keys: Iterable<string>): Promise<void> {
  await waterfall(page).focus();
  for (const key of keys) await page.keyboard.press(key, { delay: 20 });
}

export const GESTURES = {
  async scrolling(page: Page) {
    await waterfall(page).hover();
    for (let turn = 0; turn < 30; turn++) await page.mouse.wheel(0, turn < 20 ? 600 : 50_000);
    await pressAll(page, ['End', 'PageUp', 'PageUp', 'Home', 'PageDown', 'PageDown']);
  },
  zooming: (page: Page) => pressAll(page, 'wwwwwwwwddddaaaassssssss'),
  async filtering(page: Page) {
    const failed = page
      .getByRole('tabpanel')
      .getByRole('button', { name: /^Failed/ })
      .first();
    await failed.click();
    await page.waitForTimeout(500);
    await failed.click();
  },
};

export async function longestTaskMs(page: Page, gesture: (page: Page) => Promise<void>): Promise<number> {
  await page.evaluate(() => probe.longestTask());
  await gesture(page);
  await page.waitForTimeout(500);
  return page.evaluate(() => probe.longestTask());
}
