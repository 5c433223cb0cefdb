import { chooseFiles, expect, jsonLines, openTrace, test } from './support/page.ts';
import {
  button,
  callLines,
  details,
  expectRows,
  onDisk,
  press,
  searchbox,
  selectedRow,
  summary,
  tree,
} from './support/waterfall.ts';

test('scrolling reaches the last of a million rows @both', async ({ page }) => {
  test.slow();
  const path = onDisk(
    'million.jsonl',
    callLines(1_000_000, (index) => ({ name: index < 999_999 ? 'call' : 'last' })),
  );
  await chooseFiles(page, path);
  await expect(summary(page)).toContainText('1,000,000 steps', { timeout: 120_000 });
  const row = (index: number) => tree(page).locator(`[aria-rowindex="${index}"]`);
  await tree(page).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(row(1_000_000)).toBeInViewport({ ratio: 0.9 });
  await expect(row(1_000_000)).toContainText('last');

  // A retried click scrolls first, which in a list this long can take the row out of the document for good.
  await row(999_990).click({ force: true });
  await expect(selectedRow(page)).toHaveAttribute('aria-rowindex', /^9999[89]\d$/);
  await press(page, 'PageUp', 'PageUp', 'ArrowUp');
  await expect(selectedRow(page)).toBeInViewport({ ratio: 0.9 });
  await press(page, 'Home');
  await expect(row(1)).toBeInViewport({ ratio: 0.9 });
  await press(page, 'End');
  await expect(row(1_000_000)).toBeInViewport({ ratio: 0.9 });
});

test('a chain 50,000 deep opens at its failure and stays readable', async ({ page }) => {
  const spans = Array.from({ length: 50_000 }, (_, index) => ({
    object: 'trace.span',
    id: `span_${index}`,
    trace_id: 'trace_1',
    parent_id: index > 0 ? `span_${index - 1}` : null,
    started_at: new Date(1.8e12 + index).toISOString(),
    ended_at: new Date(1.8e12 + 100_000 - index).toISOString(),
    span_data: { type: 'function', name: `link_${index}` },
    error: { message: 'Too deep' },
  }));
  await openTrace(page, jsonLines(spans));
  await expect(selectedRow(page)).toHaveAttribute('aria-level', '50000');
  await expect(selectedRow(page).getByText('link_49999')).toBeInViewport({ ratio: 1 });
  await expect(details(page)).toContainText('Too deep');
  await press(page, 'c');
  await expectRows(page, ['link_0']);
  await press(page, 'e', 'p');
  await expect(selectedRow(page)).toHaveAttribute('aria-level', '50000');
});

test('search shows hits before it has ended', async ({ page }) => {
  await openTrace(
    page,
    onDisk(
      'calls.jsonl',
      callLines(60_000, () => ({ input: 'needle' })),
    ),
  );
  const status = page.locator('.search-status');
  const seen = await status.evaluateHandle((element) => {
    const texts: string[] = [];
    const options = { characterData: true, childList: true, subtree: true };
    new MutationObserver(() => texts.push(element.textContent)).observe(element, options);
    return texts;
  });
  await searchbox(page).fill('needle');
  await expect(status).toHaveText('1 of 60,000');
  expect(await seen.jsonValue()).toContainEqual(expect.stringMatching(/^[1-9][\d,]* so far…$/));
});

test('cancelling ends the workers and puts back what was open', async ({ page }) => {
  await openTrace(page, { name: 'small.jsonl', text: callLines(2, () => ({ name: 'small' })) });
  const workers = page.workers().length;
  // From inside the page, so that the click cannot come after the reading has ended.
  await page.evaluate(() => {
    const cancel = () =>
      document.querySelector('.summary-note') && document.querySelector<HTMLElement>('.progress button')?.click();
    new MutationObserver(cancel).observe(document.body, { childList: true, subtree: true });
  });
  await chooseFiles(page, onDisk('large.jsonl', callLines(300_000)));
  await expect(page.getByText('Cancelled.')).toBeVisible();
  await expectRows(page, ['small', 'small']);
  await expect(page.getByRole('main')).toHaveAttribute('aria-busy', 'false');
  await expect(button(page, 'Download redacted copy')).toBeEnabled();
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(workers);
});
