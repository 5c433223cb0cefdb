import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fakePassword, genericTrace } from '../unit/support/calls.ts';
import { unpackCopy } from './support/embedded.ts';
import { downloadOf, expect, exportOf, openTrace, PAGE_PATH, test } from './support/page.ts';

/** Runs in the page. Keeps every text that a worker sends or that is put in the document, however briefly. */
function listen(): void {
  const heard: string[] = [];
  Object.assign(window, { heard });
  const plain = (_: string, value: unknown) => {
    if (ArrayBuffer.isView(value)) return value instanceof Uint8Array ? new TextDecoder().decode(value) : null;
    if (value instanceof Map || value instanceof Set) return [...value];
    return typeof value === 'bigint' ? String(value) : value;
  };
  const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
  const seen = new WeakSet<MessageEvent>();
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get() {
      const message = data?.get?.call(this);
      if (!seen.has(this)) heard.push(`worker: ${JSON.stringify(message, plain)}`);
      seen.add(this);
      return message;
    },
  });
  new MutationObserver((changes) => {
    for (const { target, oldValue, addedNodes, attributeName } of changes) {
      const now = attributeName ? (target as Element).getAttribute(attributeName) : target.nodeValue;
      const added = [...addedNodes].map((node) => (node as Element).outerHTML ?? node.nodeValue);
      heard.push(`page: ${oldValue} ${now} ${added.join()}`);
    }
  }).observe(document.body, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
}

test('an early error never shows the password that only the last record labels', async ({ page }) => {
  const password = fakePassword();
  // Large enough for the first rows to be shown while the rest is still being read.
  const filler = Array.from({ length: 3000 }, () => ({ output: 'All is well here. '.repeat(170) }));
  const error = `login refused: ${password} was not accepted`;
  const calls = [
    { name: 'connect', status: 'error', error, end_time_ms: 9e6 },
    { name: `retry ${password}`, input: password },
    ...filler,
    { name: 'read_config', output: { db_password: password } },
  ];
  const heard = async () => (await page.evaluate('heard.splice(0)')) as string[];
  await page.evaluate(listen);
  await openTrace(page, { name: 'late.json', text: genericTrace(calls) });
  await expect(page.getByRole('region', { name: 'Step details' })).toContainText('login refused: [REDACTED:');
  for (const name of ['Story', 'Replay', 'Statistics', 'Waterfall']) {
    await page.getByRole('tab', { name }).click();
    await expect(page.locator('main [aria-busy=true]')).toHaveCount(0);
  }
  await page.getByRole('button', { name: /^Review/ }).click();
  await page.getByRole('button', { name: /places of/ }).click();
  await expect(page.getByRole('list', { name: /^Places of/ })).toContainText('was not accepted');
  await page.keyboard.press('Escape');

  const texts = await heard();
  expect(texts.some((text) => text.includes('"type":"preview"'))).toBe(true);
  expect(texts.filter((text) => text.includes(password))).toEqual([]);

  // The control: with the switch off, both listeners do hear it.
  await page.getByRole('switch', { name: 'Redact secrets' }).click();
  await expect(page.getByRole('region', { name: 'Step details' })).toContainText(password);
  const sources = (await heard()).filter((text) => text.includes(password)).map((text) => text.split(':')[0]);
  expect(new Set(sources)).toEqual(new Set(['worker', 'page']));
});

const LEAK_CHECKER = '../shared/tools/leak-check.mjs';
const TEXT_EXPORTS = ['Timeline JSON', 'HTML report', 'HTML report with payloads', 'Markdown'];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** As a reader sees it: the escapes of HTML and Markdown would hide a leak from the leak checker. */
function unescaped(text: string): string {
  return text
    .replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) => (code ? String.fromCodePoint(code) : (ENTITIES[name] ?? all)))
    .replace(/\\([!-/:-@[-`{-~])|\u200b/g, '$1');
}

for (let seed = 1; seed <= Number(process.env.LEAK_SEEDS ?? 1); seed++) {
  test(`no download holds a secret of the leak checker, seed ${seed}`, async ({ page }) => {
    test.skip(!existsSync(LEAK_CHECKER), `${LEAK_CHECKER} is not there`);
    const path = (name: string) => test.info().outputPath(name);
    const score = (text: string | Buffer) => {
      writeFileSync(path('copy'), text);
      return spawnSync('node', [LEAK_CHECKER, 'score', '--truth', path('truth.json'), path('copy')], {
        encoding: 'utf8',
      });
    };
    execFileSync('node', [LEAK_CHECKER, 'make', '--seed', `${seed}`, '--out', path('')]);
    await openTrace(page, path('trace.json'));

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    const copies = new Set<string>();
    const exports = new Set<string>();
    for (const redacting of [true, false]) {
      await page.getByRole('switch', { name: 'Redact secrets' }).setChecked(redacting);
      const button = page.getByRole('button', { name: 'Download redacted copy' });
      copies.add(String((await downloadOf(page, () => button.click())).bytes));
      for (const item of TEXT_EXPORTS) {
        const text = String((await exportOf(page, item)).bytes);
        exports.add(text);
        if (item !== 'Timeline JSON') exports.add(unescaped(text));
      }
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await page.getByRole('button', { name: 'Export', exact: true }).click();
      await page.getByRole('menuitem', { name: 'Copy as a prompt' }).click();
      await expect.poll(clipboard).not.toBe('');
      exports.add(unescaped(await clipboard()));
      const interactive = String((await exportOf(page, 'Interactive copy')).bytes);
      const { trace, rest } = unpackCopy(interactive, readFileSync(PAGE_PATH, 'utf8'));
      copies.add(trace);
      exports.add(rest);
    }

    expect(copies.size).toBe(1);
    const own = score([...copies][0]);
    console.log(`seed ${seed}: ${own.stdout.trim().split('\n').at(-1)}`);
    expect.soft(own.status, own.stdout).toBe(0);
    expect(score([...exports].join('\n')).stdout).toMatch(/^secrets (\d+)\/\1 personal (\d+)\/\2 /m);
  });
}
