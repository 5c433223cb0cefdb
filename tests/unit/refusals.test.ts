import { gzipSync, strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { fakes } from './redact/fakes.ts';
import { call, file, jsonLines, names, orRefusal } from './support/input.ts';
import { openFiles, openText } from './support/open.ts';

const password = fakes(4).password();
const TRACE = jsonLines([call(1, { output: 'café' })]);
const chat = [
  { role: 'user', content: password },
  { role: 'assistant', content: 'Hello' },
];
const anthropic = [chat[0], { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'look', input: {} }] }];

test.each<[string, string | Uint8Array, RegExp]>([
  ['an empty file', '', /^The file is empty\. Check/],
  ['white space and a BOM', '\ufeff \r\n', /^The file is empty/],
  ['an empty list', '[]', /^The file is empty/],
  ['an empty gz', gzipSync(new Uint8Array(0)), /^The file is empty/],
  ['an empty zip', zipSync({}), /^There are no files/],
  ['an empty page', '{"object":"list","data":[],"has_more":false}', /^The file holds an empty list of records/],
  ['an export with no spans', '{"resourceSpans":[]}', /^The file is in the OpenTelemetry format, but holds no steps/],
  ['unknown records in a known wrapper', '{"resourceSpans":[{"odd":1}]}', /holds no steps/],
  ['only unknown records', jsonLines([{ password }, { b: 2 }]), /^This is JSON, but not a trace.*Tracefall reads/],
  ['a long unknown list', JSON.stringify({ rows: Array(400_000).fill({ a: 1 }) }), /^This is JSON, but not a trace/],
  ['prose', `my password is ${password}`, /^This text holds no JSON records/],
  ['an image', new Uint8Array([137, 80, 78, 71, 13, 10, 26, 10, 0, 0]), /^This is a binary file/],
  ['UTF-16', Buffer.from(`\ufeff${TRACE}`, 'utf16le'), /not UTF-8.*UTF-16/],
  ['UTF-16 with no BOM', Buffer.from(TRACE, 'utf16le'), /not UTF-8.*UTF-16/],
  ['big-endian UTF-16 with no BOM', Buffer.from(TRACE, 'utf16le').swap16(), /not UTF-8.*UTF-16/],
  ['Latin-1', Buffer.from(TRACE, 'latin1'), /^The file is not UTF-8 text\. Save it again/],
  ['chat messages', JSON.stringify(chat), /^This is a list of chat messages\. They have no times/],
  ['a chat request', JSON.stringify({ model: 'm', messages: chat }), /^This is a list of chat messages/],
  ['Anthropic messages', JSON.stringify(anthropic), /^This is a list of Anthropic messages\. They have no times/],
  ['Anthropic messages, one a line', jsonLines(anthropic), /^This is a list of Anthropic messages/],
  ['an Anthropic request', JSON.stringify({ messages: anthropic }), /^This is a list of Anthropic messages/],
  ['a first record that is cut off', `{"id":"${password}","na`, /^The file is cut off/],
])('%s is refused with its cause, quoting nothing', async (_, input, expected) => {
  const message = await orRefusal(openText(input));
  expect(message).toMatch(expected);
  expect(message).not.toContain(password);
});

test('a refusal leaves open what was open', async () => {
  const opened = await openText(TRACE);
  const { core } = opened.engine;
  await expect(core.open([file('a', ''), file('b', 'x')])).rejects.toThrow(/^None of the 2 files is a trace/);
  await expect(core.reread('codex')).rejects.toThrow('No record in the file can be read as Codex');
  expect(names(opened)).toEqual(['tool_1']);
  expect((await core.reread()).files).toMatchObject([{ format: 'generic' }]);
});

describe('past a limit, the refusal names it', () => {
  /** Blobs share their parts, so this takes a megabyte of memory. */
  const megabytes = (count: number) => new Blob(Array(count).fill(new Blob(['x'.repeat(1_000_000)])));

  test('file size', async () => {
    const huge = megabytes(LIMITS.fileBytes / 1_000_000 + 1);
    expect(await orRefusal(openFiles([{ path: 'huge', file: huge }]))).toMatch(/limit of 4(\.0+)? GB/);
  });

  test.each([
    ['', 1],
    [TRACE, 2],
  ])('one record', async (before, line) => {
    const long = file('long', before, '{"input":"', megabytes(LIMITS.recordBytes / 1_000_000 + 5), '"}');
    expect(await orRefusal(openFiles([long]))).toContain(`line ${line} is over the limit of 200 MB for one record`);
  });

  test('nesting', async () => {
    const nested = (levels: number) => TRACE + TRACE.replace('{}', '['.repeat(levels - 1) + ']'.repeat(levels - 1));
    expect((await openText(nested(LIMITS.nesting))).overview.stepCount).toBe(2);
    for (const levels of [LIMITS.nesting + 1, 100_000]) {
      expect(await orRefusal(openText(nested(levels)))).toContain('line 2 nests deeper than the limit of 500 levels');
    }
  });

  test('unpacked size', async () => {
    const zip = Buffer.from(zipSync({ trace: strToU8(TRACE) }));
    zip.writeUInt32LE(LIMITS.unpackedBytes + 1, zip.indexOf('PK\x01\x02') + 24);
    expect(await orRefusal(openText(zip))).toMatch(/unpacks to more than the limit of 1\.50? GB/);
    const parts = Array(500).fill(gzipSync(new Uint8Array(10_000_000)));
    expect(await orRefusal(openFiles([file('zeros.gz', ...parts)]))).toMatch(/limit of 1\.50? GB/);
  });

  test('files', async () => {
    const paths = Array.from({ length: LIMITS.files + 1 }, (_, index) => `${index}.json`);
    const zip = zipSync(Object.fromEntries(paths.map((path) => [path, new Uint8Array(0)])), { level: 0 });
    expect(await orRefusal(openFiles(paths.map((path) => file(path))))).toContain('limit of 10,000 files');
    expect(await orRefusal(openText(zip))).toContain('limit of 10,000 files');
  });
});
