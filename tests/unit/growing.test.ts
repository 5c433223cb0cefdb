import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { fakes } from './redact/fakes.ts';
import { call, jsonLines, names, problems, reopenCopy, span } from './support/input.ts';
import { openText, outline } from './support/open.ts';

const password = fakes(9).password();
const CALLS = [call(1), call(2, { output: `é😀 no ${password}` }), call(3, { input: { password } })];

test.each([
  ['JSON Lines', jsonLines(CALLS)],
  ['CR LF lines', jsonLines(CALLS).replaceAll('\n', '\r\n')],
  ['a pretty-printed list', `${JSON.stringify(CALLS, null, 1)}\n`],
])('%s, opened and followed at any byte, ends as the whole file would', async (_, text) => {
  const blob = new Blob([text]);
  const whole = await openText(blob);
  const { copy } = await reopenCopy(whole);
  for (let first = text.indexOf('1500') + 5; first < blob.size - 2; first += 3) {
    const opened = await openText(blob.slice(0, first));
    let { overview } = opened;
    for (let size = first + 37; size < blob.size + 37; size += 37) {
      overview = (await opened.engine.core.grow(blob.slice(0, size))) ?? overview;
    }
    expect([overview.steps, overview.problems], `from ${first}`).toEqual([whole.overview.steps, []]);
    expect(await opened.session.raw().records(2)).toEqual(await whole.session.raw().records(2));
    // Half a password, once seen, keeps its number.
    expect((await (await opened.engine.core.redactedCopy()).blob.text()).replaceAll('-2]', '-1]')).toBe(copy);
  }
});

test('half a line waits, and is in no download', async () => {
  const [first, , third] = CALLS.map((each) => jsonLines([each]));
  const opened = await openText(first);
  expect(await opened.engine.core.grow(new Blob([first]))).toBeNull();
  expect(await opened.engine.core.grow(new Blob([first, third.slice(0, -9)]))).toBeNull();
  expect((await reopenCopy(opened)).copy).toBe(first);
  await opened.engine.core.grow(new Blob([first, third]));
  expect(names(opened)).toEqual(['tool_1', 'tool_3']);
});

test('a secret that a new line labels is hidden in the old ones', async () => {
  const { engine, session } = await openText(jsonLines(CALLS.slice(0, 2)));
  await engine.core.grow(new Blob([jsonLines(CALLS)]));
  expect((await session.screen().content(1)).output).toMatch(/^é😀 no \[REDACTED:[\w-]+\]$/);
});

test('steps keep their serial numbers when their parent comes', async () => {
  const child = jsonLines([span('b', 'a')]);
  const opened = await openText(child);
  const grown = await opened.engine.core.grow(new Blob([child, 'noise\n', jsonLines([span('a', null)])]));
  expect(outline(opened)).toEqual(['other a', '  other b']);
  expect(grown?.steps.serial[1]).toBe(opened.overview.steps.serial[0]);
  expect(grown && problems({ overview: grown })).toEqual(['2: Text that is not a JSON record was skipped']);
});

test('a file that was written anew or emptied is not followed', async () => {
  const opened = await openText(jsonLines([call(1)]));
  for (const latest of [jsonLines([call(2), call(3)]), '']) {
    await expect(opened.engine.core.grow(new Blob([latest]))).rejects.toThrow('written anew');
  }
  expect(names(opened)).toEqual(['tool_1']);
});

test('a file that vanishes after opening still gives its details and its copy', async () => {
  const folder = mkdtempSync(`${tmpdir()}/tracefall-`);
  writeFileSync(`${folder}/log`, jsonLines(CALLS));
  const opened = await openText(await openAsBlob(`${folder}/log`));
  rmSync(folder, { recursive: true });
  expect((await opened.session.raw().content(2)).input).toEqual({ password });
  expect(names((await reopenCopy(opened)).reopened)).toEqual(['tool_1', 'tool_2', 'tool_3']);
});
