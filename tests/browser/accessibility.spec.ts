import { readFileSync } from 'node:fs';
import { chooseFiles, expect, expectAccessible, expectUsable, openTrace, test } from './support/page.ts';
import { button, callLines, press, searchbox, selectedRow, tree } from './support/waterfall.ts';

const DAMAGED = { name: 'support.jsonl', text: `${readFileSync('fixtures/samples/support-bot.jsonl', 'utf8')}Done.\n` };

for (const colorScheme of ['light', 'dark'] as const) {
  for (const width of [375, 768, 1024, 1440]) {
    test(`axe finds nothing at ${width} px, ${colorScheme}`, async ({ page }) => {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      await expectUsable(page);

      await openTrace(page, DAMAGED);
      await expect(selectedRow(page)).toContainText('root cause');
      await press(page, 'w');
      await searchbox(page).fill('refund');
      await expect(page.locator('.search-status[data-done]')).toBeVisible();
      await chooseFiles(page, { name: 'empty.json', text: '' });
      await expect(page.getByRole('alert')).toBeVisible();
      await expectUsable(page);

      for (const name of ['Export', 'Filters, levels and zoom']) {
        await button(page, name).click();
        await expectAccessible(page, '.popup');
        await press(page, 'Escape');
        await expect(button(page, name)).toBeFocused();
      }

      const expectDialog = async (name: string) => {
        await expect(page.getByRole('dialog', { name })).toBeVisible();
        await expectUsable(page, 'dialog');
        await press(page, 'Escape');
      };
      const commands = {
        Commands: '',
        Keys: 'all keys',
        Problems: 'problems',
        'Open files': 'their format',
        'How to get a trace': 'how to',
        Licences: 'licences',
      };
      for (const [name, typed] of Object.entries(commands)) {
        await button(page, 'Commands').press('Enter');
        if (typed) await page.keyboard.insertText(typed).then(() => press(page, 'Enter'));
        await expectDialog(name);
        await expect(button(page, 'Commands')).toBeFocused();
      }
      if (width > 1024) return;
      await button(page, /run 1 of 4/).click();
      await expectDialog('Runs');
    });
  }
}

test('at 200% zoom the keys keep the selected row on screen', async ({ page }) => {
  await page.setViewportSize({ width: 640, height: 400 });
  await openTrace(page, { name: 'calls.jsonl', text: callLines(100) });
  await tree(page).focus();
  for (const key of ['End', 'Home', 'PageDown']) {
    await press(page, key);
    await expect(selectedRow(page)).toBeInViewport({ ratio: 0.9 });
  }
});
