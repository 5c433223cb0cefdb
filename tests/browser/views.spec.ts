// What every view owes its users. accessibility.spec.ts has the waterfall, the popups and the shell's dialogs.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { expect, expectUsable, exportOf, openTrace, test } from './support/page.ts';
import { button, press, tree } from './support/waterfall.ts';

const NAME = 'Marta Kowalczyk';

function recorded(ending: string) {
  const text = readFileSync(`fixtures/openai-agents/shop-${ending}.jsonl`, 'utf8');
  return {
    name: `${ending}.jsonl`,
    text: text.replaceAll('Can you', `I am ${NAME}, marta@kowalczyk-post.pl. Can you`),
  };
}

const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true });

const SETTINGS = {
  'light at 1440 px': { width: 1440, height: 900, media: { colorScheme: 'light' } },
  'dark at 375 px': { width: 375, height: 740, media: { colorScheme: 'dark' } },
  'forced colours at 200% zoom': { width: 640, height: 400, media: { forcedColors: 'active' } },
} as const;

for (const [setting, { width, height, media }] of Object.entries(SETTINGS)) {
  test(`axe finds nothing in the views, the details and the review: ${setting}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia(media);
    await openTrace(page, recorded('throws'), recorded('ok'));
    const visit = async (names: string[], within: string) => {
      for (const name of names) {
        await tab(page, name).click();
        await expectUsable(page, within);
      }
    };
    await visit(['Content', 'Attributes', 'Raw record'], '#step-details');
    await visit(['Compare', 'Statistics', 'Replay', 'Story'], '.centre');

    await button(page, /^Evidence/).press('Enter');
    await expectUsable(page, 'dialog');
    await press(page, 'Escape');
    await expect(button(page, /^Evidence/)).toBeFocused();
    await press(page, 'H');
    await expectUsable(page, 'dialog');
    await press(page, 'Escape', 'R');
    await page.getByRole('button', { name: /places/ }).click();
    await visit(['Findings', 'Your rules'], 'dialog');
    await press(page, 'Escape');
    await expect(button(page, /^Evidence/)).toBeFocused();
  });
}

test('focus follows the number keys, and shows at every stop of every view', async ({ page }) => {
  await openTrace(page, recorded('throws'), recorded('ok'));
  for (const [index, name] of ['Story', 'Replay', 'Statistics', 'Compare'].entries()) {
    await press(page, `${index + 2}`);
    await expect(tab(page, name)).toBeFocused();
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    const focused = page.locator('main :focus');
    for (await press(page, 'Tab'); await focused.count(); await press(page, 'Tab')) {
      const marked = focused
        .and(page.locator(':not([aria-activedescendant])'))
        .or(focused.locator('[aria-selected=true]'));
      await expect(marked).toHaveCSS('outline-style', 'solid');
      await expect(focused).toBeInViewport();
    }
    await tab(page, name).focus();
  }
});

test('a name selected in the story leaves the report, and an added run is announced', async ({ page }) => {
  await openTrace(page, recorded('throws'));
  await press(page, '2');
  await page
    .locator('.story')
    .getByText(NAME)
    .evaluate((element, name) => {
      const text = element.firstChild as Text;
      const at = text.data.indexOf(name);
      getSelection()?.setBaseAndExtent(text, at, text, at + name.length);
    }, NAME);
  await button(page, 'Hide everywhere').click();
  await expect(page.getByRole('status').filter({ hasText: 'Hidden in' })).toBeVisible();
  expect((await exportOf(page, 'HTML report')).bytes.toString()).not.toMatch(/marta|kowalczyk/i);

  await press(page, '5');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add a file…').press('Enter')]);
  await chooser.setFiles('fixtures/langchain/shop-ok.json');
  await expect(page.getByRole('status').filter({ hasText: 'Opened 2 runs' })).toBeAttached();
  await expect(tab(page, 'Compare')).toBeFocused();

  await press(page, 'H');
  await button(page, 'Add them to your rules').press('Enter');
  await expect(page.getByLabel('Term to hide')).toBeFocused();
});

test('on a phone the status bar leads to the details', async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await openTrace(page, recorded('throws'));
  await expect(tree(page)).toBeVisible();
  await expect(tab(page, 'Raw record')).not.toBeInViewport();
  await button(page, 'Details').click();
  await expect(tab(page, 'Raw record')).toBeInViewport();
});
