import { gunzipSync, gzipSync, strFromU8, strToU8, unzipSync, Zip, ZipDeflate, ZipPassThrough, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { fakes } from './redact/fakes.ts';
import { call, chainRun, file, jsonLines, names, orRefusal, span } from './support/input.ts';
import { type Opened, openFiles, openText, outline } from './support/open.ts';

const fake = fakes(3);
const password = fake.password();
const CALLS = strToU8(jsonLines([call(1, { input: { password } }), call(2)]));
const CHAIN = strToU8(jsonLines([chainRun('chain', { outputs: { said: `wrong: ${password}` } })]));
const ALL = ['tool_1', 'tool_2', 'chain'];
const DAMAGED = 'The archive is cut off or damaged. Only what could be unpacked was read.';

const manyCalls = (count: number) =>
  strToU8(jsonLines(Array.from({ length: count }, (_, index) => call(index, { output: fake.words() }))));
const faults = ({ engine }: Opened) =>
  engine.core
    .wording()
    .problems.map(({ file, message }) => `${file}: ${message}`)
    .sort();

async function copyOf({ engine }: Opened) {
  const { name, blob } = await engine.core.redactedCopy();
  return { name, bytes: new Uint8Array(await blob.arrayBuffer()) };
}

/** As a streaming writer makes it: sizes come after each member. */
function zipWithDescriptors(members: Record<string, Uint8Array>, Entry: typeof ZipPassThrough | typeof ZipDeflate) {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [name, bytes] of Object.entries(members)) {
    const entry = new Entry(name);
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

test.each<[string, Uint8Array]>([
  ['a zip', zipSync({ 'a.jsonl': CALLS, logs: { 'b.jsonl': CHAIN } })],
  ['a stored zip', zipSync({ a: CALLS, b: CHAIN }, { level: 0 })],
  ['a zip with data descriptors', zipWithDescriptors({ a: CALLS, b: CHAIN }, ZipDeflate)],
  ['a stored zip with data descriptors', zipWithDescriptors({ a: CALLS, b: CHAIN }, ZipPassThrough)],
  [
    'a zip stored in such a zip',
    zipWithDescriptors({ 'a.zip': zipWithDescriptors({ a: CALLS, b: CHAIN }, ZipDeflate) }, ZipPassThrough),
  ],
  ['gz in a zip', zipSync({ 'a.gz': gzipSync(CALLS), b: CHAIN })],
  ['a zip in gz', gzipSync(zipSync({ a: CALLS, b: CHAIN }))],
  ['a gz of several parts', Buffer.concat([gzipSync(CALLS), gzipSync(CHAIN)])],
  ['a gz that ends in an empty part', Buffer.concat([CALLS, CHAIN, new Uint8Array(0)].map((part) => gzipSync(part)))],
  ...[1, 3, 4, 9, 512, 70_000].map((zeros): [string, Uint8Array] => [
    `a gz padded with ${zeros} zeros`,
    Buffer.concat([gzipSync(CALLS), gzipSync(CHAIN), new Uint8Array(zeros)]),
  ]),
  [
    'a zip from macOS',
    zipSync({ a: CALLS, b: CHAIN, '.DS_Store': new Uint8Array(9), '__MACOSX/._a': new Uint8Array(9) }),
  ],
])('%s opens by its content, and so does its copy', async (_, bytes) => {
  const opened = await openText(bytes, { name: 'download' });
  expect(names(opened)).toEqual(ALL);
  expect(faults(opened)).toEqual([]);
  const reopened = await openText((await copyOf(opened)).bytes);
  expect(names(reopened)).toEqual(ALL);
  expect((await reopened.session.raw().content(2)).output).toEqual({
    said: expect.stringMatching(/^wrong: \[REDACTED:[\w-]+\]$/),
  });
});

describe('the redacted copy', () => {
  test('of a gz is a gz', async () => {
    const { name, bytes } = await copyOf(await openText(gzipSync(CALLS), { name: 'run.jsonl.gz' }));
    expect(name).toBe('run.redacted.jsonl.gz');
    expect(strFromU8(gunzipSync(bytes)).replace(/\[REDACTED:[\w-]+\]/, password)).toBe(strFromU8(CALLS));
  });

  test('of a zip has its shape, redacted names, and only what was scanned', async () => {
    const others = { '.env': strToU8(`KEY=${password}`), 'shot.png': new Uint8Array([137, 80, 0, 0]) };
    const zip = zipSync({ 'ada.king@corp-mail.io/a.jsonl': CALLS, '../b.jsonl.gz': gzipSync(CHAIN), ...others });
    const opened = await openText(zip, { name: 'logs.zip' });
    expect(faults(opened)).toEqual([
      expect.stringMatching(/^\.env: .*not a trace/),
      expect.stringMatching(/^shot\.png: This is a binary/),
    ]);
    const { name, bytes } = await copyOf(opened);
    const members = unzipSync(bytes);
    expect([name, ...Object.keys(members)]).toEqual(['logs.redacted.zip', 'REDACTED-email-1/a.jsonl', 'b.jsonl.gz']);
    expect(strFromU8(gunzipSync(members['b.jsonl.gz']))).toContain('wrong: [REDACTED:');
  });

  test('of files of one name keeps them all', async () => {
    const { bytes } = await copyOf(await openFiles([file('t.json', CALLS), file('t.json', CHAIN)]));
    expect(Object.keys(unzipSync(bytes))).toEqual(['t.json', 't-2.json']);
  });
});

describe('several files', () => {
  test('parts of one trace merge, in any order and when added later', async () => {
    const parts = [file('1', jsonLines([span('c', 'b')])), file('2', gzipSync(strToU8(jsonLines([span('a', null)]))))];
    const opened = await openFiles(parts);
    expect(opened.engine.core.wording().problems).toMatchObject([{ file: '1', lines: [1] }]);
    const overview = await opened.engine.core.open([file('3', jsonLines([span('b', 'a')]))]);
    expect(outline(opened)).toEqual(['other a', '  other b', '    other c']);
    expect([overview.runs.length, overview.problems]).toEqual([1, []]);
  });

  test('one that is refused halfway leaves nothing behind', async () => {
    const latin1 = file('dutch', manyCalls(500), Buffer.from('{"name":"café au lait"}', 'latin1'));
    const opened = await openFiles([file('a', CALLS), latin1, file('empty', '{"resourceSpans":[]}'), file('b', CHAIN)]);
    expect(names(opened)).toEqual(ALL);
    expect(faults(opened)).toEqual([
      expect.stringMatching(/^dutch: .*not UTF-8/),
      expect.stringMatching(/^empty: .*no steps/),
    ]);
    expect((await opened.session.raw().records(2))[0].file).toBe('b');
  });
});

describe('a damaged archive', () => {
  const calls = manyCalls(100);
  const archives: [string, Uint8Array][] = [
    ['gz', gzipSync(calls)],
    ['zip', zipSync({ calls })],
    ['zip with data descriptors', zipWithDescriptors({ calls }, ZipDeflate)],
    ['stored zip', zipSync({ calls }, { level: 0 })],
  ];

  test.each(archives)('%s: cut off, it opens as far as it goes and says so', async (_, bytes) => {
    const opened = await openText(bytes.subarray(0, bytes.length * 0.7), { name: 'cut' });
    expect(opened.overview.stepCount).toBeGreaterThan(55);
    expect(faults(opened)).toContain(`cut: ${DAMAGED}`);
    expect(await orRefusal(openText(bytes.subarray(0, 20)))).toMatch(/^The archive is cut off or damaged/);
  });

  test.each(archives.slice(0, 3))('%s: no changed byte changes a step unnoticed', async (_, bytes) => {
    const expected = strFromU8(calls);
    for (let at = 0; at < bytes.length; at += at < 60 || at > bytes.length - 100 ? 1 : 23) {
      const opened = await orRefusal(openText(bytes.with(at, bytes[at] ^ 0x10), { scan: false }));
      if (typeof opened === 'string' || faults(opened).join().includes(DAMAGED)) continue;
      expect((await opened.session.sources[0].blob.text()) === expected, `byte ${at}`).toBe(true);
    }
  });

  test('zeros do not pass for the rest of a gz, nor does other text pass for padding', async () => {
    const whole = gzipSync(calls);
    const zeros = new Uint8Array(512);
    for (const parts of [
      [whole.subarray(0, -100), zeros],
      [whole.subarray(0, -8), zeros],
      [whole.subarray(0, -1)],
      [whole, zeros, gzipSync(CHAIN)],
      [whole, strToU8('more')],
    ]) {
      expect(faults(await openText(Buffer.concat(parts), { name: 'cut' }))).toContain(`cut: ${DAMAGED}`);
    }
  });

  test('an encrypted member is named, and the rest open', async () => {
    const zip = Buffer.from(zipSync({ locked: CHAIN, calls: CALLS }));
    zip[zip.indexOf('PK\x01\x02') + 8] |= 1;
    const opened = await openText(zip);
    expect(names(opened)).toEqual(['tool_1', 'tool_2']);
    expect(faults(opened)).toEqual([expect.stringMatching(/^locked: .*encrypted/)]);
  });
});

test('a large gz shows its first steps while the rest is unpacked', async () => {
  const { events, overview } = await openText(gzipSync(manyCalls(80_000), { level: 1 }), { scan: false });
  const previews = events.flatMap((event) => (event.type === 'preview' ? [event.overview] : []));
  expect(previews).toMatchObject([{ complete: false, problems: [] }]);
  expect(previews[0].files[0].bytes).toBeLessThan(overview.files[0].bytes / 4);
  expect(previews[0].stepCount).toBeGreaterThan(1000);
  expect([overview.stepCount, overview.files.length, overview.problems]).toEqual([80_000, 1, []]);
});
