// Follow, with real file handles from the origin's private file system in place of the picker.
import type { Page } from '@playwright/test';
import { fakes } from '../unit/redact/fakes.ts';
import { downloadOf, expect } from './support/page.ts';
import { test } from './support/server.ts';
import {
  button,
  callLine,
  callLines,
  details,
  expectRows,
  press,
  selectedRow,
  summary,
  tree,
} from './support/waterfall.ts';

function write(page: Page, text: string, keepExistingData = true): Promise<void> {
  return page.evaluate(
    async (given) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('live.jsonl', { create: true });
      const stream = await handle.createWritable(given);
      if (given.keepExistingData) await stream.seek((await handle.getFile()).size);
      await stream.write(given.text);
      await stream.close();
    },
    { text, keepExistingData },
  );
}

async function follow(page: Page, url: string, text: string): Promise<void> {
  await page.addInitScript(() => {
    const showOpenFilePicker = async () => [await (await navigator.storage.getDirectory()).getFileHandle('live.jsonl')];
    Object.assign(window, { showOpenFilePicker });
  });
  await page.goto(url);
  await write(page, text);
  await button(page, 'Follow a growing file').click();
  await expect(button(page, 'Follow')).toHaveAttribute('aria-pressed', 'true');
}

test('new lines appear while selection, scroll and zoom stay', async ({ page, site }) => {
  await follow(page, site.url, callLines(200));
  await tree(page).evaluate((element) => element.scrollTo(0, 2700));
  await tree(page).getByText('call_105').click();
  await press(page, 'z');
  const place = async () => Math.round((await selectedRow(page).locator('.bar').boundingBox())?.x ?? -1);
  const [rowBox, barX] = [await selectedRow(page).boundingBox(), await place()];

  // One call belongs above the view, and the last line is half written.
  const late = callLine(201, { end_time_ms: 9000 });
  await write(page, callLine(200, { start_time_ms: 5, end_time_ms: 6 }) + late.slice(0, 30));
  await expect(summary(page)).toContainText('201 steps');
  await expect(page.getByText('No problems in the file')).toBeVisible();
  await write(page, late.slice(30));
  await expect(summary(page)).toContainText('202 steps');
  await expect(selectedRow(page)).toContainText('call_105');
  await expect(details(page)).toContainText('call_105');
  expect(await selectedRow(page).boundingBox()).toEqual(rowBox);
  expect(await place()).toBe(barX);
  await expect(tree(page)).toBeFocused();
});

test('a file opened in mid-record heals, and a late secret is hidden in earlier steps', async ({ page, site }) => {
  const secret = fakes(4).words().replaceAll(' ', '');
  const labelled = callLine(1, { input: { password: secret } });
  await follow(page, site.url, callLine(0, { output: `Rejected ${secret} today` }) + labelled.slice(0, 20));
  await expect(details(page)).toContainText(secret);
  await write(page, labelled.slice(20));
  await expectRows(page, ['call_0', 'call_1']);
  await expect(page.getByText('No problems in the file')).toBeVisible();
  await expect(details(page)).toContainText('Rejected [REDACTED:');
  const copy = (await downloadOf(page, () => press(page, 'D'))).bytes.toString();
  expect(copy).toContain('call_1');
  expect(copy).not.toContain(secret);
});

test('following stops, and says why, when the file is written anew or removed', async ({ page, site }) => {
  await follow(page, site.url, callLines(2));
  await write(page, callLine(7), false);
  await expect(page.getByRole('alert')).toContainText('written anew');
  await expect(button(page, 'Follow')).toHaveAttribute('aria-pressed', 'false');
  await expectRows(page, ['call_0', 'call_1']);

  await follow(page, site.url, '');
  await page.evaluate(async () => (await navigator.storage.getDirectory()).removeEntry('live.jsonl'));
  await expect(page.getByRole('alert')).toContainText('The followed file is gone');
  await expectRows(page, ['call_7']);
});

test('without file handles the page says why there is no Follow', async ({ page }) => {
  await page.addInitScript(() => Object.assign(window, { showOpenFilePicker: undefined }));
  await page.reload();
  await expect(page.getByText('Follow needs file handles')).toBeVisible();
  await expect(button(page, 'Follow a growing file')).toBeHidden();
});
