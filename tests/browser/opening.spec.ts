import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { gzipSync, strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { fakes } from '../unit/redact/fakes.ts';
import { chooseFiles, downloadOf, expect, openTrace } from './support/page.ts';
import { test } from './support/server.ts';
import {
  button,
  callLine,
  callLines,
  details,
  expectRows,
  onDisk,
  press,
  selectedRow,
  summary,
  tree,
} from './support/waterfall.ts';

const PASSWORD = fakes(2).password();
const CALLS = { name: 'calls.jsonl', text: callLines(3, () => ({ input: { password: PASSWORD } })) };
const CALL_NAMES = ['call_0', 'call_1', 'call_2'];
const SAMPLE = 'fixtures/samples/mcp-session.jsonl';

/** Through the browser's own drag machinery, so that the page gets real entries and handles. */
async function drop(page: Page, path: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const drag = { x: 500, y: 400, data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver'] as const)
    await session.send('Input.dispatchDragEvent', { type, ...drag });
  await expect(page.getByText('Drop to open')).toBeVisible();
  await session.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
  await expect(page.getByText('Drop to open')).toBeHidden();
}

function folderOfTraces(): string {
  const folder = test.info().outputPath('traces');
  mkdirSync(join(folder, 'older'), { recursive: true });
  writeFileSync(join(folder, 'a.jsonl'), callLine(1));
  writeFileSync(join(folder, 'older', 'b.jsonl'), callLine(2));
  writeFileSync(join(folder, 'notes.txt'), 'Nothing but prose.');
  return folder;
}

test('every sample opens in one click and hands the keys to the rows', async ({ page }) => {
  const samples = page.locator('.samples button');
  await expect(samples).toHaveCount(10);
  for (let index = 0; index < 10; index++) {
    await samples.nth(index).click();
    await expect(summary(page)).toContainText(/\d+ steps/);
    await expect(tree(page)).toBeFocused();
    await page.reload();
  }
});

for (const place of ['file://', 'a server']) {
  test(`a dropped file opens and can be followed, and a dropped folder replaces it, from ${place}`, async ({
    page,
    site,
  }) => {
    if (place !== 'file://') await page.goto(site.url);
    const path = onDisk(CALLS.name, CALLS.text);
    await drop(page, path);
    await expectRows(page, CALL_NAMES);
    await button(page, 'Follow').click();
    appendFileSync(path, callLine(3));
    await expectRows(page, [...CALL_NAMES, 'call_3']);
    await drop(page, folderOfTraces());
    await button(page, /^2 files/).click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toContainText([
      'traces/a.jsonl',
      'traces/older/b.jsonl',
    ]);
  });
}

test('a chosen folder opens, and names the file that is no trace', async ({ page }) => {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open a folder').click()]);
  await chooser.setFiles(folderOfTraces());
  await expect(button(page, /^2 files/)).toBeVisible();
  await button(page, '1 problem').click();
  await expect(page.getByRole('dialog', { name: 'Problems' })).toContainText('traces/notes.txt');
});

test('pasted text opens, except where the user is typing', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-write']);
  const paste = async (text: string) => {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await press(page, 'ControlOrMeta+v');
  };
  await paste(CALLS.text);
  await expectRows(page, CALL_NAMES);
  await press(page, '/');
  await paste('call_1');
  await expect(page.locator('.search-status')).toHaveText('1 match');
  await expect(page.getByRole('alert')).toBeHidden();
});

test('bad input is refused by cause, and the open trace stays', async ({ page }) => {
  await openTrace(page, CALLS);
  await press(page, 'End');
  const refusals: [string | Uint8Array, RegExp][] = [
    ['', /empty/],
    [`{"password":"${PASSWORD}","dependencies":{}}`, /format/],
    [Uint8Array.from({ length: 999 }, (_, index) => (index * 7) % 251), /binary/],
    [Buffer.from(`\ufeff${CALLS.text}`, 'utf16le'), /UTF-16/],
    ['[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]', /messages/],
  ];
  for (const [text, cause] of refusals) {
    await chooseFiles(page, { name: 'bad.json', text });
    await expect(page.getByRole('alert')).toContainText(cause);
    await expect(page.getByRole('alert')).not.toContainText(PASSWORD);
    await expect(page.getByRole('main')).toHaveAttribute('aria-busy', 'false');
    await expect(selectedRow(page)).toContainText('call_2');
  }
  await button(page, 'Dismiss').click();
  await expect(tree(page)).toBeFocused();
  await press(page, 'Home');
  await expect(details(page)).toContainText(/call_0.*\[REDACTED:/);
});

test('a large file that is refused after its preview leaves everything as it was', async ({ page }) => {
  await openTrace(page, CALLS);
  await press(page, 'End', 'r', '/');
  await page.keyboard.type('call_2');
  await button(page, 'Tools 3').click();
  const previewed = page.evaluate(
    () =>
      new Promise((resolve) => {
        const look = () => document.querySelector('.summary-note') && resolve(true);
        new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
      }),
  );
  const tooDeep = `{"input":${'['.repeat(600)}${']'.repeat(600)}}\n`;
  await chooseFiles(page, onDisk('large.jsonl', callLines(120_000, () => ({ name: 'other' })) + tooDeep));
  await expect(page.getByRole('alert')).toContainText('limit of 500 levels');
  expect(await previewed).toBe(true);
  await expectRows(page, CALL_NAMES);
  await expect(page.getByRole('banner')).toContainText(CALLS.name);
  await expect(button(page, 'Tools 3')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('.search-status')).toHaveText('1 of 1');
  await expect(details(page)).toContainText(PASSWORD);
});

test('the format can be overridden, and a wrong one is refused', async ({ page }) => {
  const span = { object: 'trace.span', id: 's', trace_id: 't', span_data: { type: 'function', name: 'from_sdk' } };
  await openTrace(page, { name: 'mixed.jsonl', text: `${CALLS.text}${JSON.stringify(span)}\n` });
  const readAs = async (label: string) => {
    await button(page, /^mixed.jsonl/).click();
    await page.getByLabel('Read as').selectOption({ label });
    await button(page, 'Read again').click();
  };
  await readAs('Generic JSON');
  await expectRows(page, CALL_NAMES);
  await readAs('OpenAI Agents SDK');
  await expectRows(page, ['from_sdk']);
  await expect(button(page, 'mixed.jsonl OpenAI Agents SDK')).toBeVisible();
  await readAs('Codex');
  await expect(page.getByRole('alert')).toContainText('can be read as Codex');
  await expectRows(page, ['from_sdk']);
  await expect(details(page)).toContainText('from_sdk');
});

test('a zip opens, and its copy is a zip of the scanned members', async ({ page }) => {
  const members = { 'day/calls.jsonl': strToU8(CALLS.text), 'key.bin': strToU8(`\0\0\0${PASSWORD}`) };
  await openTrace(page, { name: 'traces.zip', text: zipSync({ ...members, 'more.jsonl': strToU8(callLine(9)) }) });
  const copy = unzipSync((await downloadOf(page, () => button(page, 'Download redacted copy').click())).bytes);
  expect(Object.keys(copy).sort()).toEqual(['day/calls.jsonl', 'more.jsonl']);
  expect(strFromU8(copy['day/calls.jsonl'])).toBe(CALLS.text.replaceAll(PASSWORD, '[REDACTED:password-1]'));
});

test('several files of mixed formats open together, and more can be added', async ({ page }) => {
  await openTrace(page, onDisk('calls.jsonl.gz', gzipSync(strToU8(CALLS.text))), SAMPLE);
  await button(page, /^2 files/).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText(['Generic JSON', 'AgentView']);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add files…').click()]);
  await chooser.setFiles('fixtures/codex/trip-planner.jsonl');
  await expect(button(page, /^3 files/)).toBeVisible();
  await expect(page.getByRole('main')).toContainText('3 runs');
});

test('Problems gives each fault with its lines, folded', async ({ page }) => {
  const text = [callLine(0), 'Retrying…\n', callLine(1), 'Retrying…\n', callLine(2), '{"id":"3","na'].join('');
  await openTrace(page, { name: 'damaged.jsonl', text });
  await expectRows(page, CALL_NAMES);
  await button(page, '3 problems').click();
  const problems = page.getByRole('dialog', { name: 'Problems' }).getByRole('listitem');
  await expect(problems).toHaveCount(2);
  await expect(problems.filter({ hasText: 'lines 2, 4 · 2 times' })).toBeVisible();
  await expect(problems.filter({ hasText: 'line 6' })).toContainText('Data is missing');
  await press(page, 'Escape');
  await expect(button(page, '3 problems')).toBeFocused();
});

for (const [change, spoil] of Object.entries({
  grows: (path: string) => appendFileSync(path, callLine(3, { input: PASSWORD })),
  'is written anew': (path: string) => writeFileSync(path, callLine(7)),
  vanishes: (path: string) => rmSync(path),
})) {
  test(`details and the copy stay right when the file ${change} on disk`, async ({ page }) => {
    const path = onDisk(CALLS.name, CALLS.text);
    await openTrace(page, path);
    spoil(path);
    await press(page, 'End', 'r');
    await expect(details(page)).toContainText('call_2');
    await expect(details(page)).toContainText(PASSWORD);
    const { bytes } = await downloadOf(page, () => press(page, 'D'));
    expect(bytes.toString()).toBe(CALLS.text.replaceAll(PASSWORD, '[REDACTED:password-1]'));
  });
}

test('a worker that dies gives a message and a page that opens the next file', async ({ page }) => {
  // The workers that wait on the empty page are those that get the first file.
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const [worker] = page.workers();
  await openTrace(page, CALLS);
  await worker.evaluate(() => {
    setTimeout(() => {
      throw new RangeError('Array buffer allocation failed');
    }, 50);
  });
  await expect(page.getByRole('alert')).toContainText('The worker that held the trace stopped');
  await expect(button(page, 'Choose files')).toBeVisible();
  await openTrace(page, CALLS);
  await expectRows(page, CALL_NAMES);
  await expect(page.getByRole('alert')).toBeHidden();
});
