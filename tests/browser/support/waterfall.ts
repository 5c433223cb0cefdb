// The shell's parts by their public names, and small traces to show in them.
import { writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { type Sketch, timeline } from '../../unit/support/sketch.ts';
import { expect, type TextFile, test } from './page.ts';

export const tree = (page: Page) => page.getByRole('treegrid', { name: 'Waterfall' });
export const selectedRow = (page: Page) => tree(page).getByRole('row', { selected: true });
export const summary = (page: Page) => page.getByRole('region', { name: 'Summary' });
export const details = (page: Page) => page.getByRole('region', { name: 'Step details' });
export const searchbox = (page: Page) => page.getByRole('searchbox', { name: 'Search steps' });
export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export async function expectRows(page: Page, names: string[]): Promise<void> {
  await expect(tree(page).locator('.row-name > .ellipsis')).toHaveText(names);
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export function sketched(...runs: Sketch[][]): TextFile {
  return { name: 'run.json', text: timeline(runs) };
}

/** A line of Generic JSON: the tool call `call_<index>`. */
export function callLine(index: number, more: object = {}): string {
  const call = { id: `${index}`, name: `call_${index}`, input: 0, status: 'success' };
  return `${JSON.stringify({ ...call, start_time_ms: index * 10, end_time_ms: index * 10 + 8, ...more })}\n`;
}

export function callLines(count: number, more?: (index: number) => object): string {
  return Array.from({ length: count }, (_, index) => callLine(index, more?.(index))).join('');
}

/** Writes a real file for this test, and gives its path. */
export function onDisk(name: string, content: string | Uint8Array): string {
  const path = test.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}
