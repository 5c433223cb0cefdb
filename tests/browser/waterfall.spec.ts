import type { Locator, Page } from '@playwright/test';
import { fakes } from '../unit/redact/fakes.ts';
import { agent, fails, model, type Sketch, tool } from '../unit/support/sketch.ts';
import { expect, openTrace, test } from './support/page.ts';
import { button, callLines, expectRows, press, searchbox, selectedRow, sketched, tree } from './support/waterfall.ts';

const PASSWORD = fakes(3).password();
const at = (startMs: number, endMs: number) => ({ startMs, endMs });
const RUN = sketched([
  agent(
    'root',
    [
      model({ name: 'gpt-4o', ...at(0, 200) }),
      agent(
        'helper',
        [tool('slow', { password: PASSWORD }, at(200, 700)), tool('quick', 'café "x"', at(210, 300))],
        at(200, 700),
      ),
      tool('broken', JSON.stringify({ note: 'café "x"' }), { ...fails('Timed out'), ...at(700, 800) }),
      tool('last', 1, at(800, 1000)),
    ],
    at(0, 1000),
  ),
]);
const ALL = ['root', 'gpt-4o', 'helper', 'slow', 'quick', 'broken', 'last'];

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on screen`);
  return box;
}

/** The part of the run that the minimap shows as in view, in percent. */
async function expectView(page: Page, left: number, width: number): Promise<void> {
  const view = () =>
    page.locator('.minimap-window').evaluate(({ style }) => [style.left, style.width].map(Number.parseFloat));
  await expect.poll(view).toEqual([expect.closeTo(left, -0.4), expect.closeTo(width, -0.4)]);
}

async function drag(page: Page, over: Locator, from: number, to: number): Promise<void> {
  const { x, y, width, height } = await boxOf(over);
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

test.describe('a small run', () => {
  test.beforeEach(async ({ page }) => {
    await openTrace(page, RUN);
    await expect(tree(page)).toBeFocused();
    await expectRows(page, ALL);
  });

  test('keys walk, collapse and expand the tree', async ({ page }) => {
    await press(page, 'End', 'ArrowUp', 'k', 'ArrowLeft');
    await expect(selectedRow(page)).toContainText('helper');
    await expect(selectedRow(page)).toHaveAttribute('aria-level', '2');
    await press(page, 'ArrowLeft');
    await expect(selectedRow(page)).toHaveAttribute('aria-expanded', 'false');
    await expectRows(page, ['root', 'gpt-4o', 'helper', 'broken', 'last']);
    await press(page, 'ArrowRight', 'ArrowRight');
    await expect(selectedRow(page)).toContainText('slow');
    await press(page, 'c');
    await expectRows(page, ['root']);
    await press(page, 'E');
    await expect(selectedRow(page)).toContainText('broken');
    await press(page, 'C');
    await expectRows(page, ALL);
    await button(page, 'Filters, levels and zoom').click();
    await button(page, '2').click();
    await expectRows(page, ['root', 'gpt-4o', 'helper', 'broken', 'last']);
    await press(page, 'Escape');
    await tree(page).locator('[aria-expanded=false] .twisty').click();
    await expectRows(page, ALL);
  });

  test('keys zoom and pan, and the bars follow', async ({ page }) => {
    await press(page, 'Home', 'w');
    await expectView(page, 0, 62.5);
    await press(page, 'd', 'd', 'a');
    await expectView(page, 12.5, 62.5);
    await press(page, 'e', 'z');
    await expectView(page, 69, 12);
    const [bar, axis] = [await boxOf(selectedRow(page).locator('.bar')), await boxOf(page.locator('.axis'))];
    expect(bar.width / axis.width).toBeCloseTo(10 / 12, 1);
    expect((bar.x - axis.x) / axis.width).toBeCloseTo(1 / 12, 1);
    await expect(page.locator('.axis')).toContainText('700 ms');
    await button(page, 'Reset zoom').click();
    await expect(page.locator('.minimap-window')).toBeHidden();
    await expect(tree(page)).toBeFocused();
  });

  test('the wheel zooms about the pointer, and dragging pans without selecting', async ({ page }) => {
    const bars = tree(page).locator('.row-bar').last();
    await bars.hover();
    await page.keyboard.down('Control');
    await page.mouse.wheel(0, -100);
    await page.keyboard.up('Control');
    await expectView(page, 15, 70);
    await drag(page, bars, 0.5, 0.4);
    await expectView(page, 22, 70);
    await expect(selectedRow(page)).toContainText('root');
    await page.mouse.wheel(-2000, 0);
    await expectView(page, 0, 70);
    await bars.dblclick();
    await expectView(page, 76, 24);
  });

  test('two fingers pinch', async ({ page, context }) => {
    const session = await context.newCDPSession(page);
    await session.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 2 });
    const { x, y, width } = await boxOf(tree(page).locator('.row-bar').last());
    const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...places: number[]) =>
      session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: places.map((place, id) => ({ id, x: x + width * place, y: y + 9 })),
      });
    await touch('touchStart', 0.4, 0.6);
    for (const spread of [0.05, 0.1]) await touch('touchMove', 0.4 - spread, 0.6 + spread);
    await touch('touchEnd');
    await expectView(page, 25, 50);
  });

  test('the minimap marks failures, zooms to a range and moves it', async ({ page }) => {
    const minimap = page.locator('.minimap');
    const [map, mark] = [await boxOf(minimap), await boxOf(page.locator('.minimap-failures'))];
    expect((mark.x + mark.width / 2 - map.x) / map.width).toBeCloseTo(0.8, 2);
    await drag(page, minimap, 0.2, 0.5);
    await expectView(page, 20, 30);
    await drag(page, minimap, 0.3, 0.7);
    await expectView(page, 60, 30);
    await minimap.dblclick();
    await expect(page.locator('.minimap-window')).toBeHidden();
  });

  test('columns and panes resize by pointer and by key', async ({ page }) => {
    for (const name of ['Width of the step names', 'Width of the details']) {
      const splitter = page.getByRole('separator', { name });
      const { x } = await boxOf(splitter);
      await drag(page, splitter, 0, -60);
      await expect.poll(async () => (await boxOf(splitter)).x).toBeCloseTo(x - 60, -0.5);
      await splitter.press('ArrowRight');
      await expect.poll(async () => (await boxOf(splitter)).x).toBeCloseTo(x - 36, -0.5);
    }
  });

  test('filters and the critical path keep ancestors', async ({ page }) => {
    await button(page, 'Failed 1').click();
    await expectRows(page, ['root', 'broken']);
    await button(page, 'Clear filters').click();
    await button(page, 'Tools 4').click();
    await expectRows(page, ['root', 'helper', 'slow', 'quick', 'broken', 'last']);
    await button(page, 'Filters, levels and zoom').click();
    await page.getByLabel('Lasting at least').fill('400');
    await expectRows(page, ['root', 'helper', 'slow']);
    await page.getByLabel('Lasting at least').fill('4000');
    await expect(page.getByText('No step is left to show.')).toBeVisible();
    await press(page, 'Escape', 'x', 'p');
    await expectRows(page, ['root', 'gpt-4o', 'helper', 'slow', 'broken', 'last']);
  });

  test('search matches decoded text, steps through hits, and cannot find a hidden value', async ({ page }) => {
    const status = page.locator('.search-status');
    await press(page, 'c', '/');
    await page.keyboard.insertText('CAFÉ "x"');
    await press(page, 'Enter');
    await expect(selectedRow(page)).toContainText('quick');
    await expect(status).toHaveText('1 of 2');
    await press(page, 'Enter');
    await expect(selectedRow(page)).toContainText('broken');
    await expect(page.getByRole('region', { name: 'Step details' }).locator('mark')).toHaveText('café "x"');
    await searchbox(page).fill('timed OUT');
    await expect(status).toHaveText('1 of 1');
    await searchbox(page).fill('elp');
    await expect(tree(page).locator('mark')).toHaveText('elp');

    await searchbox(page).fill(PASSWORD.slice(0, 8));
    await expect(status).toHaveText('No matches');
    await page.getByRole('switch', { name: 'Redact secrets' }).click();
    await expect(status).toHaveText('1 match');
    await page.getByRole('switch', { name: 'Redact secrets' }).click();
    await expect(status).toHaveText('No matches');
  });

  test('focus is never lost when the view changes by key', async ({ page }) => {
    await press(page, '2');
    await expect(page.getByRole('tab', { name: 'Story' })).toBeFocused();
    await press(page, 'g');
    await expect(tree(page)).toBeFocused();
  });

  test('the palette runs commands, also with single-character keys off', async ({ page }) => {
    await press(page, '?');
    await page.getByRole('checkbox', { name: /single character/ }).uncheck();
    await press(page, 'Escape');
    await expect(tree(page)).toBeFocused();
    await press(page, 'c', 'ArrowDown');
    await expect(selectedRow(page)).toContainText('gpt-4o');

    await press(page, 'ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Command' }).fill('fail next');
    await press(page, 'Enter');
    await expect(selectedRow(page)).toContainText('broken');
    await expect(tree(page)).toBeFocused();

    await page.reload();
    await button(page, 'all keys').click();
    await expect(page.getByRole('checkbox', { name: /single character/ })).not.toBeChecked();
  });
});

test('keys do nothing behind a dialog that a view opened', async ({ page }) => {
  await openTrace(page, sketched([agent('root', [tool('call', 1, fails('401'))], fails('Gave up'))]));
  await button(page, /^Evidence/).click();
  await press(page, 'c', 'Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expectRows(page, ['root', 'call']);
});

test('plumbing that outnumbers the real steps starts hidden, except a failure’s origin', async ({ page }) => {
  const pipe = (name: string, more?: Partial<Sketch>): Sketch => ({
    kind: 'other',
    name,
    flags: ['plumbing'],
    ...more,
  });
  const pipes = [pipe('a', { children: [tool('real')] }), pipe('b'), pipe('c'), pipe('d'), pipe('burst', fails('No'))];
  await openTrace(page, sketched([agent('root', pipes)]));
  await expectRows(page, ['root', 'real', 'burst']);
  await button(page, 'Hide plumbing 4').click();
  await expectRows(page, ['root', 'a', 'real', 'b', 'c', 'd', 'burst']);
});

test('a night of idling is squeezed and marked', async ({ page }) => {
  const night = 9 * 3_600_000;
  await openTrace(
    page,
    sketched([tool('evening', 1, at(0, 1000)), tool('morning', 1, at(night + 1000, night + 2000))]),
  );
  await expect(page.getByTitle('9 h 0 min idle')).toBeVisible();
  const [bar, axis] = [await boxOf(tree(page).locator('.bar').last()), await boxOf(page.locator('.axis'))];
  expect(bar.width / axis.width).toBeGreaterThan(0.45);
});

test('the selected row comes back into view when asked for again, or when the list changes', async ({ page }) => {
  await openTrace(page, {
    name: 'calls.jsonl',
    text: callLines(500, (index) => (index === 300 ? { status: 'error' } : {})),
  });
  await press(page, 'PageDown');
  await expect(selectedRow(page)).toHaveAttribute('aria-rowindex', /^[12]\d$/);
  for (const key of ['e', 'e', 'p', 'p']) {
    await press(page, key);
    await expect(selectedRow(page)).toContainText('call_300');
    await tree(page).evaluate((element) => element.scrollTo(0, 0));
    await expect(selectedRow(page)).toBeHidden();
  }
});

test('the selected row stays in view when the room for rows shrinks', async ({ page }) => {
  await openTrace(page, { name: 'calls.jsonl', text: callLines(100) });
  await press(page, 'End');
  await page.setViewportSize({ width: 1024, height: 600 });
  await expect.poll(() => tree(page).getByRole('row').count()).toBeLessThan(16);
  await expect(selectedRow(page)).toBeInViewport({ ratio: 0.9 });
});
