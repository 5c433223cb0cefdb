import type { Page } from '@playwright/test';
import { fakePassword, genericTrace } from '../unit/support/calls.ts';
import { downloadOf, expect, expectAccessible, openTrace, test } from './support/page.ts';

const password = fakePassword();
const TRACE = {
  name: 'support.json',
  text: genericTrace([
    { name: 'find_customer', input: { customer: 'Ilse Brandvold', city: 'Tromsø' }, output: 'ilse@brandvold.no' },
    { name: 'read_config', output: { password } },
    { name: 'connect', output: `Ilse Brandvold tried ${password} twice` },
  ]),
};

const panelOf = (page: Page) => page.getByRole('dialog', { name: 'Review redaction' });
const detailsOf = (page: Page) => page.getByRole('region', { name: 'Step details' });

async function openPanel(page: Page) {
  await page.getByRole('button', { name: /^Review/ }).click();
  await expect(panelOf(page).getByRole('button', { name: /^All kinds \d/ })).toBeVisible();
  return panelOf(page);
}

async function redactedCopy(page: Page): Promise<string> {
  if (await panelOf(page).isVisible()) await panelOf(page).getByRole('button', { name: 'Close' }).click();
  const button = page.getByRole('button', { name: 'Download redacted copy' });
  return String((await downloadOf(page, () => button.click())).bytes);
}

test('the panel lists findings, reveals one on request and jumps to its places', async ({ page }) => {
  await openTrace(page, TRACE);
  const panel = await openPanel(page);
  await expect(panel).toContainText('2 values hidden in 3 places.');
  await expect(panel).toContainText('Names and addresses in prose are not found.');
  await panel.getByRole('button', { name: /^2 places of/ }).click();
  await expect(panel.getByRole('list', { name: /^Places of/ })).toContainText('line 4 of support.json');
  expect(await page.content()).not.toContain(password);

  await panel.getByRole('button', { name: /^Reveal (?!email)/ }).click();
  await expect(panel).toContainText(password);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page);

  await panel.getByRole('button', { name: 'connect' }).click();
  await expect(detailsOf(page)).toContainText('twice');
  expect(await page.content()).not.toContain(password);
  expect(await redactedCopy(page)).not.toContain(password);
  await expect((await openPanel(page)).getByRole('button', { name: 'read_config' })).toBeVisible();
  await expect(panel).not.toContainText(password);
});

test('keeping a finding or switching off a kind reaches the download, and the focus stays', async ({ page }) => {
  await openTrace(page, TRACE);
  const panel = await openPanel(page);
  const keep = panel.getByRole('button', { name: 'Keep email-1' });
  await keep.press('Enter');
  await expect(panel).toContainText('1 value hidden in 2 places. 1 left in');
  await expect(keep).toBeFocused();
  expect(await redactedCopy(page)).toContain('ilse@brandvold.no');

  await openPanel(page);
  await keep.click();
  await panel.getByRole('checkbox', { name: 'Hide Credentials' }).uncheck();
  const copy = await redactedCopy(page);
  expect(copy).toContain(password);
  expect(copy).not.toContain('ilse@brandvold.no');
});

test('terms and pointers hide more, and go through a file to another visit', async ({ page }) => {
  await openTrace(page, TRACE);
  const panel = await openPanel(page);
  const add = async (label: string, rule: string) => {
    await panel.getByLabel(label).fill(rule);
    await panel.getByLabel(label).press('Enter');
  };
  await panel.getByRole('tab', { name: 'Your rules' }).click();
  await add('Term to hide', 'Ilse Brandvold');
  await expect(panel.getByRole('list', { name: 'Your terms' })).toContainText('2 places');
  await add('JSON Pointer to hide', 'city');
  await expect(panel.getByRole('alert')).toContainText('begins with a slash');
  await add('JSON Pointer to hide', '/*/city');
  await expect(panel.getByRole('list', { name: 'Your pointers' })).toContainText('1 value');
  await expectAccessible(page);
  const saved = await downloadOf(page, () => panel.getByRole('button', { name: 'Save rules' }).click());

  await page.reload();
  await openTrace(page, TRACE);
  expect(await redactedCopy(page)).toContain('Tromsø');
  await (await openPanel(page)).getByRole('tab', { name: 'Your rules' }).click();
  const load = async (buffer: Buffer) => {
    const chooser = page.waitForEvent('filechooser');
    await panel.getByRole('button', { name: 'Load rules…' }).click();
    await (await chooser).setFiles({ name: 'rules.json', mimeType: 'application/json', buffer });
  };
  await load(Buffer.from(TRACE.text));
  await expect(panel.getByRole('alert')).toContainText('not a Tracefall rules file');
  await load(saved.bytes);
  await expect(panel).toContainText('Loaded 1 term and 1 pointer.');
  expect(await redactedCopy(page)).not.toMatch(/Brandvold|Tromsø/);
});

test('Structure only takes the prose from the screen and makes the download Timeline JSON', async ({ page }) => {
  await openTrace(page, TRACE);
  await (await openPanel(page)).getByRole('checkbox', { name: 'Structure only' }).check();
  const copy = await redactedCopy(page);
  expect(JSON.parse(copy).runs[0].steps[0]).toMatchObject({ name: 'find_customer', input: '[object, 2 fields]' });
  await expect(detailsOf(page)).toContainText('[object, 2 fields]');
  expect(copy + (await page.content())).not.toMatch(/Brandvold|Tromsø|support\.json/);
});

test('text selected with the mouse is hidden everywhere', async ({ page }) => {
  await openTrace(page, TRACE);
  await page.getByRole('row', { name: /connect/ }).click();
  await detailsOf(page)
    .getByText('twice')
    .dblclick({ position: { x: 16, y: 12 } });
  await page.getByRole('button', { name: 'Hide everywhere' }).click();
  await expect(detailsOf(page)).toContainText('[REDACTED:term-1] Brandvold');
  expect(await redactedCopy(page)).not.toContain('Ilse');
});

test('text selected with the keyboard is hidden everywhere', async ({ page }) => {
  await openTrace(page, TRACE);
  await expect(detailsOf(page)).toContainText('Ilse Brandvold');
  await page.getByRole('button', { name: 'Hide text…' }).press('Enter');
  await expect(page.getByRole('dialog').locator('textarea')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'Hide text…' })).toBeFocused();
  await page.keyboard.press('H');
  const box = page.getByRole('textbox', { name: /^Select text here/ });
  await expect(box).toBeFocused();
  await expectAccessible(page);
  const lines = (await box.inputValue()).split('\n');
  const line = lines.findIndex((text) => text.includes('Ilse'));
  const keys = { ArrowDown: line, ArrowRight: lines[line].indexOf('Ilse'), 'Shift+ArrowRight': 14, Enter: 1 };
  for (const [key, times] of Object.entries(keys)) for (let n = 0; n < times; n++) await page.keyboard.press(key);
  await expect(page.getByText('Hidden in 2 places')).toBeVisible();
  expect(await redactedCopy(page)).not.toContain('Brandvold');
});

test('the panel pages and filters 100,000 findings', async ({ page }) => {
  const addresses = (call: number) => Array.from({ length: 1000 }, (_, index) => `u${call}.${index}@brandvold.no`);
  const calls = Array.from({ length: 100 }, (_, call) => ({ output: call ? addresses(call) : addresses(0).join(' ') }));
  await openTrace(page, { name: 'many.json', text: genericTrace(calls) });
  const panel = await openPanel(page);
  await panel.getByRole('button', { name: 'Previous findings' }).click();
  await expect(panel).toContainText('99,951–100,000 of 100,000');
  await panel.getByRole('searchbox', { name: 'Filter findings' }).fill('email-54321');
  await expect(panel.getByRole('list', { name: 'Findings' }).getByRole('listitem')).toHaveCount(1);
  await panel.getByRole('button', { name: 'Reveal email-54321' }).click();
  await expect(panel).toContainText('u54.320@brandvold.no');
});
