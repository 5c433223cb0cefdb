import type { Page } from '@playwright/test';
import { agent, fails, model, repeat, timeline, tool } from '../unit/support/sketch.ts';
import { expect, expectAccessible, exportOf, openTrace, test } from './support/page.ts';

const HOSTILE = '<img src=x onerror=alert(1)>';

function refund(address: string) {
  const attempts = repeat(3, () => [model(), tool('issue_refund', { order: 7 }, fails(`401 for ${address}`))]);
  const steps = [tool('lookup', HOSTILE, { output: { email: address } }), ...attempts];
  return { name: `${address}.json`, text: timeline([[agent('Refund agent', steps)]]) };
}

const FILE = refund('ana.ruiz@northwind-mail.com');
const captionOf = (page: Page) => page.getByRole('status', { name: 'Replay caption' });
const pictureOf = (page: Page) =>
  page.getByRole('img', { name: /^Map of the run/ }).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

async function openReplay(page: Page): Promise<void> {
  await openTrace(page, FILE);
  await page.getByRole('tab', { name: 'Replay' }).click();
  await expect(page.locator('.replay[aria-busy=false]')).toBeVisible();
}

test('steps by keyboard, and shares the selection with the waterfall', async ({ page }) => {
  await openReplay(page);
  await page.getByRole('slider', { name: 'Replay position' }).focus();
  for (const key of ['Home', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await expect(captionOf(page)).toContainText('Refund agent calls lookup');
  await expect(captionOf(page)).toContainText(HOSTILE);
  await page.keyboard.press('ArrowRight');
  await expect(captionOf(page)).toContainText('email: [REDACTED:email-1]');
  await page.getByRole('button', { name: 'Next failure' }).click();
  await expect(captionOf(page)).toContainText('issue_refund fails, 3 times in a loop');
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Waterfall' }).click();
  await expect(page.getByRole('row', { selected: true })).toContainText('issue_refund');
  await page.getByRole('row', { name: /lookup/ }).click();
  await page.getByRole('tab', { name: 'Replay' }).click();
  await expect(captionOf(page)).toContainText('Refund agent calls lookup');
});

test('plays to the end at the chosen speed', async ({ page }) => {
  await openReplay(page);
  await page.getByRole('combobox', { name: 'Speed' }).selectOption('8');
  await page.getByRole('region', { name: 'Replay map' }).press('Space');
  await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible();
  await expect(page.getByRole('slider', { name: 'Replay position' })).toHaveAttribute('aria-valuetext', 'End');
  await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
});

test('moves the spark, unless motion is reduced', async ({ page }) => {
  await page.clock.install();
  await openReplay(page);
  await page.clock.pauseAt(Date.now() + 60_000);
  const moves = async () => {
    await page.getByRole('button', { name: 'Next step' }).click();
    await page.clock.runFor(200);
    const early = await pictureOf(page);
    await page.clock.runFor(200);
    return early !== (await pictureOf(page));
  };
  expect(await moves()).toBe(true);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await moves()).toBe(false);
});

test('the GIF is a loop under 5 MB whose pixels do not depend on a secret', async ({ page }) => {
  await openTrace(page, FILE);
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  const gif = await exportOf(page, 'Replay GIF');
  expect(gif.name).toBe('tracefall-replay.redacted.gif');
  expect(gif.bytes.length).toBeLessThan(5_000_000);
  const decoded = await page.evaluate(async (base64) => {
    const data = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const decoder = new ImageDecoder({ data, type: 'image/gif' });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const { frameCount = 0, repetitionCount } = decoder.tracks.selectedTrack ?? {};
    const { image } = await decoder.decode({ frameIndex: frameCount - 1 });
    return { frameCount, loops: repetitionCount === Number.POSITIVE_INFINITY, width: image.displayWidth };
  }, gif.bytes.toString('base64'));
  expect(decoded).toMatchObject({ loops: true, width: 960 });
  expect(decoded.frameCount).toBeGreaterThan(50);

  const gifOf = async (file: typeof FILE) => {
    await page.reload();
    await openTrace(page, file);
    return (await exportOf(page, 'Replay GIF')).bytes;
  };
  expect(gif.bytes.equals(await gifOf(refund('li.wei@contoso-post.org')))).toBe(true);
  // The control: text that is no secret does reach the picture.
  expect(gif.bytes.equals(await gifOf({ ...FILE, text: FILE.text.replace('onerror', 'onclick') }))).toBe(false);
});
