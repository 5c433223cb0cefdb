import type { Page } from '@playwright/test';
import { fakePassword } from '../unit/support/calls.ts';
import { agent, fails, model, tool } from '../unit/support/sketch.ts';
import { chooseFiles, expect, openTrace, test } from './support/page.ts';
import { press, searchbox, selectedRow, sketched, tree } from './support/waterfall.ts';

const PASSWORD = fakePassword();
const RUNS = sketched(
  [agent('support', [model(), tool('refund', { password: PASSWORD }, fails('401 Unauthorized'))], fails('Gave up'))],
  [agent('billing', [tool(`login ${PASSWORD}`, 'needle')])],
);

/** A line stays for seconds only, so the test keeps what the live region gains, as a screen reader does. */
async function listen(page: Page): Promise<() => Promise<string>> {
  const heard = await page.getByRole('log').evaluateHandle((log) => {
    const lines: string[] = [];
    new MutationObserver((changes) => {
      for (const { addedNodes } of changes) for (const line of addedNodes) lines.push(`${line.textContent}`);
    }).observe(log, { childList: true });
    return lines;
  });
  return () => heard.evaluate((lines) => lines.join(' '));
}

test('the outcome, the scan, the switch, a filter and a hit are each said once', async ({ page }) => {
  const heard = await listen(page);
  const expected: string[] = [];
  const expectSaid = (words: string) => {
    expected.push(words);
    return expect.poll(heard).toBe(expected.join(' '));
  };
  await openTrace(page, RUNS);
  await expectSaid('Redaction hides 1 value. The run failed: refund was refused for bad credentials.');
  await press(page, 'c');
  await expectSaid('1 step listed.');
  await press(page, ']');
  await expectSaid('The run finished, with no failure recorded.');
  await press(page, 'r');
  await expectSaid('Secrets show on screen.');
  await searchbox(page).fill('needle');
  await expectSaid('1 match.');
  await press(page, 'Enter');
  await expectSaid(`1 of 1. login ${PASSWORD}`);

  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  expect(await page.content()).not.toContain(PASSWORD);
  await expectSaid('1 of 1.');
  await tree(page).press('C');
  await expectSaid('2 steps listed.');
});

test('rows, runs, views and dialogs tell their name and state, and only once', async ({ page }) => {
  await openTrace(page, RUNS);
  await expect(selectedRow(page)).toContainText('root cause');
  await press(page, 'Home', 'ArrowLeft');
  await expect(selectedRow(page).getByRole('gridcell', { expanded: false, name: /support/ })).toHaveAttribute(
    'aria-expanded',
    'false',
  );
  await expect(selectedRow(page).locator('[role=gridcell][aria-selected=true]')).toHaveCount(3);
  await expect(page.getByRole('listbox', { name: 'Runs' }).getByRole('option').first()).toHaveAccessibleDescription('');

  await press(page, '2');
  await expect(page.getByRole('region', { name: 'Story of the run' })).toBeVisible();
  await press(page, '3');
  await expect(page.getByRole('status', { name: 'Replay caption' })).toHaveAttribute('aria-atomic', 'true');
  await press(page, '4');
  await expect(page.getByRole('region', { name: 'Figures' })).toBeVisible();
  await press(page, 'R');
  await expect(page.locator(':focus')).toHaveAccessibleDescription('Review redaction');
});

test('a refused file is not said to be opening', async ({ page }) => {
  await chooseFiles(page, { name: 'note.txt', text: 'hello' });
  await expect(page.getByRole('alert')).toContainText('not a trace');
  await expect(page.getByRole('status').filter({ hasText: 'Opening' })).toHaveCount(0);
});
