import type { Page } from '@playwright/test';
import { agent, model, repeat, timeline, tool } from '../unit/support/sketch.ts';
import { expect, expectAccessible, openTrace, test } from './support/page.ts';

const rowsOf = (page: Page) => page.getByRole('listbox', { name: 'Aligned steps' });
const currentOf = (page: Page) => rowsOf(page).getByRole('option', { selected: true });
const diffOf = (page: Page) => page.getByRole('region', { name: 'Step differences' });

test('compares with a run from an added file of another format', async ({ page }) => {
  await openTrace(page, 'fixtures/openai-agents/shop-ok.jsonl');
  await page.getByRole('tab', { name: 'Compare' }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Add a file' }).click(),
  ]);
  await chooser.setFiles('fixtures/langchain/shop-throws.json');

  await expect(currentOf(page)).toContainText('reserve');
  await expect(diffOf(page)).toContainText('finished in A, failed in B');
  await expect(diffOf(page)).toContainText('the warehouse is offline');
  await expect(page.getByRole('tabpanel')).toContainText('Finished → Failed');
  await expect(rowsOf(page).getByRole('option').last()).toContainText('removed');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Swap the runs' }).click();
  await expect(rowsOf(page).getByRole('option').last()).toContainText('added');
  await page.getByRole('button', { name: 'Show in A' }).click();
  await expect(page.getByRole('row', { selected: true })).toContainText('reserve');
});

test('finds the differences of two 10,000-step runs by keyboard, and keeps their text inert and redacted', async ({
  page,
}) => {
  const steps = repeat(5000, (round) => [model({ usage: { input: 10, output: 2 } }), tool('search', { round })]);
  const changed = steps
    .with(7001, tool('search', { round: '<b>x</b> for ana.ruiz@northwind-mail.com' }))
    .toSpliced(9000, 0, tool('escalate'));
  await openTrace(page, { name: 'runs.json', text: timeline([[agent('Shop', steps)], [agent('Shop', changed)]]) });
  await page.getByRole('tab', { name: 'Compare' }).click();

  await expect(currentOf(page)).toHaveAttribute('aria-posinset', '7003');
  await expect(diffOf(page)).toContainText('<b>x</b> for [REDACTED:email-1]');
  expect(await rowsOf(page).getByRole('option').count()).toBeLessThan(60);
  await rowsOf(page).press('ArrowRight');
  await expect(currentOf(page)).toContainText('escalate');
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  await expect(currentOf(page)).toContainText('escalate');
  await page.getByRole('button', { name: 'First divergence' }).click();
  await expect(diffOf(page)).toContainText('ana.ruiz@northwind-mail.com');
  await page.getByRole('button', { name: 'Only differences' }).click();
  await expect(rowsOf(page).getByRole('option')).toHaveCount(2);
});
