import { fakePassword } from '../unit/support/calls.ts';
import { agent, model, repeat, tool } from '../unit/support/sketch.ts';
import { expect, expectUsable, openTrace, test } from './support/page.ts';
import { button, details, press, searchbox, selectedRow, sketched } from './support/waterfall.ts';

const hay = (lines: number) => 'hay\n\n'.repeat(lines);
const said = (content: string) => ({ role: 'user', content });
const PLACES = [
  tool('far_down', hay(100), { output: `${hay(100)}needle` }),
  tool('paged_away', `${hay(20_000)}needle`),
  tool(
    'folded',
    Array.from({ length: 30 }).reduce((inner) => ({ inner }), 'needle'),
  ),
  model({ model: 'late_message', input: Array.from({ length: 300 }, (_, n) => said(n === 200 ? 'needle' : 'hay')) }),
  model({ model: 'beside_messages', input: { messages: [said(hay(100))], metadata: { tag: 'needle' } } }),
];

for (const width of [1440, 375]) {
  test(`the details show the place that matched, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await openTrace(page, sketched([agent('root', PLACES)]));
    await details(page).getByRole('tab', { name: 'Attributes' }).click();
    await searchbox(page).fill('needle');
    for (const { name, model = name } of PLACES) {
      await searchbox(page).press('Enter');
      await expect(selectedRow(page)).toContainText(model);
      await expect(details(page)).toHaveAttribute('aria-busy', 'false');
      await expect(searchbox(page)).toBeFocused();
      await expect(searchbox(page)).toBeInViewport();
      if (width < 860) await button(page, 'Details').click();
      await expect(details(page).locator('mark')).toBeInViewport();
    }
    await expectUsable(page);
    const allFields = details(page).getByRole('switch', { name: 'All fields' });
    await expect(allFields).toBeChecked();
    await searchbox(page).press('Shift+Enter');
    await expect(allFields).not.toBeChecked();
  });
}

test('Enter goes on into the other runs, where a hidden value stays unfindable', async ({ page }) => {
  const password = fakePassword();
  const runs = Array.from({ length: 10_000 }, (_, n) => [tool(`job_${n}`, n === 9000 ? { password } : 'hay')]);
  runs[0] = repeat(2, (n) => [tool(`first_${n}`, 'needle')]);
  runs[7000] = [tool('far', 'needle')];
  await openTrace(page, sketched(...runs));
  const status = page.locator('.search-status[data-done=true]');
  await searchbox(page).fill('needle');
  await expect(status).toHaveText('1 of 2 1 in other runs');
  await press(page, 'Enter', 'Enter');
  await expect(selectedRow(page)).toContainText('far');
  await expect(status).toHaveText('1 of 1 2 in other runs');
  await press(page, 'Enter');
  await expect(selectedRow(page)).toContainText('first_0');
  await press(page, 'Shift+Enter', 'Shift+Enter');
  await expect(selectedRow(page)).toContainText('first_1');
  await expect(searchbox(page)).toBeFocused();

  await searchbox(page).fill(password);
  await expect(status).toHaveText('No matches');
  await searchbox(page).fill('REDACTED:');
  await expect(status).toHaveText('None here 1 in other runs');
  await press(page, 'Enter');
  await expect(details(page).locator('mark')).toContainText('password-1');
});

test('on a phone, a trace opens at its summary, and a hit’s row comes into sight under the search box', async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await page.getByRole('button', { name: /^A refund that fails/ }).click();
  await expect(selectedRow(page)).toContainText('root cause');
  await expect(page.getByRole('heading', { name: /^The run failed/ })).toBeInViewport();
  await searchbox(page).fill('expired');
  await expect(page.locator('.search-status[data-done]')).toBeVisible();
  for (let hit = 0; hit < 3; hit++) {
    await button(page, 'Next match').click();
    await expect(selectedRow(page)).toBeInViewport({ ratio: 0.9 });
    await expect(button(page, 'Next match')).toBeInViewport({ ratio: 0.9 });
  }
});
