import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gunzipSync, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { FILE_CHANGED } from '../../../src/model/engine.ts';
import { DEFAULT_RULES } from '../../../src/model/redaction.ts';
import { createRedaction } from '../../../workers/redact/redactor.ts';
import { createScanner } from '../../../workers/redact/scanner.ts';
import { fakes } from './fakes.ts';
import { base64, countingScanner, hidden, line } from './records.ts';
import { noTick, redact, sourceOf } from './run.ts';

const fake = fakes(7);

describe('shapes and personal data', () => {
  test.each([
    ['github-token', `ghp_${fake.token(36)}`],
    ['anthropic-key', `sk-ant-api03-${fake.token(80)}`],
    ['aws-key-id', `AKIA${fake.from('ABCDEFGH234567', 16)}`],
    ['jwt', `${base64('{"alg":"HS256"}')}.${base64('{"sub":"12"}')}.${fake.token(43)}`],
    ['possible-secret', `acme_${fake.token(40)}`],
    ['email', 'ann.lee+work@example.org'],
    ['phone', '+44 20 7946 0958'],
    ['phone', '(415) 555-0132'],
    ['card', '4242 4242 4242 4242'],
    ['iban', 'GB82 WEST 1234 5698 7654 32'],
    ['ssn', '219-09-9999'],
    ['ip', '203.0.113.9'],
    ['ip', '8.8.8.8'],
    ['ip', '23.1.4.7'],
    ['ip', '2001:db8::8a2e:370:7334'],
  ])('%s', async (kind, value) => {
    expect(await hidden([`saw ${value} there`])).toEqual([`saw [REDACTED:${kind}-1] there`]);
  });

  test.each([
    '090-1234-5678',
    '03-1234-5678',
    '138-1234-5678',
    '(11) 91234-5678',
    '(02) 9876 5432',
    '(020) 7946 0958',
    '(09) 123-4567',
    '079 123 45 67',
    '070-123 45 67',
    '0470 12 34 56',
    '8 (912) 345-67-89',
    '8-912-345-67-89',
    '0171/1234567',
    '06-12345678',
  ])('the national number %s goes with no label', async (number) => {
    expect(await hidden([`Ann, ${number}, Monday`])).toEqual(['Ann, [REDACTED:phone-1], Monday']);
  });

  test.each([
    ['wrong version: ', '93.41.7.120', ''],
    ['build ', '54.12.33.201', ' is down'],
    ['GET hosts/', '54.12.33.201', ''],
    ['remote==', '81.2.69.160', ''],
    ['upgrade failed for ', '3.1.4.7', ':443'],
  ])('an address goes after "%s"', async (before, address, after) => {
    expect(await hidden([before + address + after])).toEqual([`${before}[REDACTED:ip-1]${after}`]);
  });

  test.each([
    'tracking number: 138-1234-5678',
    'order_number: 03-2024-0001',
    'invoice_no = "06-20240115"',
    '0120 00 00 00 ff 12 a0',
    'robotsk_abcdefghijklmnopqrstuvwxyz01',
  ])('%s stays', async (text) => {
    expect(await hidden([text])).toEqual([text]);
  });

  test('an address goes from a field for a version or a count', async () => {
    expect(await hidden({ version: '93.41.7.120', usage: 'most from 54.12.33.201' })).toEqual({
      version: '[REDACTED:ip-1]',
      usage: 'most from [REDACTED:ip-2]',
    });
  });

  test('a generated password goes even when it has no digit', async () => {
    expect(await hidden(['A temporary password is generated for root@localhost: koXbTelamuQZ'])).toEqual([
      'A temporary password is generated for root@localhost: [REDACTED:password-1]',
    ]);
  });

  test('only the user name goes from a home path', async () => {
    expect(await hidden(['/Users/annlee/app', 'C:\\Users\\annlee\\app'])).toEqual([
      '/Users/[REDACTED:user-name-1]/app',
      'C:\\Users\\[REDACTED:user-name-1]\\app',
    ]);
  });

  test('a private key loses its body, even when cut short or given as lines', async () => {
    const lines = [
      `-----BEGIN ${'PRIVATE'} KEY-----`,
      fake.token(64),
      fake.token(64),
      fake.token(12),
      '-----END PRIVATE KEY-----',
    ];
    for (const value of [lines.join('\n'), lines.slice(0, 3).join('\n'), lines]) {
      const { copy } = await redact(line({ out: value }));
      for (const part of lines.slice(1, 4)) expect(copy).not.toContain(part);
    }
  });
});

describe('streams', () => {
  const events: [string, (piece: string, stream: number) => string][] = [
    [
      'chat chunks',
      (content, index) => `data: ${line({ id: 'chatcmpl-1', choices: [{ index, delta: { content } }] })}\n`,
    ],
    [
      'response events',
      (delta, stream) => line({ type: 'response.output_text.delta', item_id: `msg_${stream}`, delta }),
    ],
    ['token events', (token, stream) => line({ run_id: `r${stream}`, name: 'new_token', kwargs: { token } })],
  ];
  test.each(events)('a secret does not survive in interleaved %s, one to a chunk', async (_, event) => {
    const pieces = `the password is ${fake.password()} for now`.match(/.{1,3}/g) ?? [];
    const { copy } = await redact(pieces.flatMap((piece) => [event(piece, 0), event('la ', 1)]));
    const spelled = [...copy.matchAll(/"(?:content|delta|token)":"(.*?)"/g)].filter((_, index) => index % 2 === 0);
    expect(spelled.map((match) => match[1]).join('')).toBe('the password is [REDACTED:password-1] for now');
    expect((await redact(copy)).copy).toBe(copy);
  });

  test('streamed arguments still parse', async () => {
    const pieces = JSON.stringify({ pin: 4821, password: 'a"b\\c9' }).match(/.{1,2}/g) ?? [];
    const { copy } = await redact(pieces.map((json) => line({ index: 0, delta: { partial_json: json } })));
    const joined = copy
      .trim()
      .split('\n')
      .map((event) => JSON.parse(event).delta.partial_json);
    expect(JSON.parse(joined.join(''))).toEqual({ pin: '[REDACTED:code-1]', password: '[REDACTED:password-1]' });
  });
});

describe('memory and embedded files', () => {
  test('marked memory goes', async () => {
    expect(
      await hidden({
        content: 'Hi\n<memory>\nLikes green tea\n</memory>',
        memory: { facts: [{ id: 'f1', content: 'Lives by the sea' }] },
      }),
    ).toEqual({
      content: 'Hi\n<memory>\n[REDACTED:memory-1]\n</memory>',
      memory: { facts: [{ id: 'f1', content: '[REDACTED:memory-2]' }] },
    });
  });

  test("a memory tool's result goes, but not its failure", async () => {
    const results = ['[{"fact":"Avoids all shellfish"}]', 'Error: the store is locked'];
    expect(await hidden(results.map((content) => ({ name: 'memory_search', content })))).toMatchObject([
      { content: '[{"fact":"[REDACTED:memory-1]"}]' },
      { content: results[1] },
    ]);
  });

  test('files become small valid ones of their kind, once', async () => {
    const filler = fake.from('\x00\x81\xfe\x13Az', 600);
    const files = {
      png: `data:image/png;base64,${base64(`\x89PNG\r\n\x1a\n\0${filler}`)}`,
      gzip: base64(`\x1f\x8b\x08${filler}`),
    };
    const { copy, redaction } = await redact(line(files));
    const png = Buffer.from(JSON.parse(copy).png.split(',')[1], 'base64');
    expect(inflateSync(png.subarray(png.indexOf('IDAT') + 4, -16))).toHaveLength(2);
    expect(gunzipSync(Buffer.from(JSON.parse(copy).gzip, 'base64'))).toHaveLength(0);
    expect(redaction.findings().map(({ marker }) => marker)).toEqual(['image-1', 'file-1']);
    expect((await redact(copy)).redaction.findings()).toEqual([]);
    expect(await hidden(files, { categoriesOff: ['embedded'] })).toEqual(files);
  });
});

describe('rules', () => {
  test("a term goes in any case, but not from the format's keys, enums or times", async () => {
    const step = { name: 'Acme tool', type: 'tool', start_time: '2026-01-02T03:04:05Z', input: { acme: 'in 2026' } };
    expect(await hidden(step, { terms: ['acme', 'tool', 'name', '2026'] })).toEqual({
      ...step,
      name: '[REDACTED:term-1] [REDACTED:term-2]',
      input: { '[REDACTED:term-1]': 'in [REDACTED:term-3]' },
    });
  });

  test('a pointed value goes in its record, and elsewhere only when distinctive', async () => {
    const first = line({ id: 7, input: { age: 7, town: 'Ely', who: 'Ann Lee' } });
    const source = sourceOf([first, line({ output: 'Ann Lee of Ely' })]);
    const pointed = ['7', 'Ely', 'Ann Lee'].map((value) => ({
      pointer: '/input/*',
      value,
      source,
      ranges: [{ start: 0, end: first.length }],
    }));
    const redaction = createRedaction([createScanner()]);
    await redaction.update([source], DEFAULT_RULES, pointed, noTick);
    expect(await (await redaction.copy(source, noTick)).text()).toBe(
      line({ id: 7, input: { age: '[REDACTED:field-1]', town: '[REDACTED:field-2]', who: '[REDACTED:field-3]' } }) +
        line({ output: '[REDACTED:field-3] of Ely' }),
    );
    await redaction.update([source], DEFAULT_RULES, [], noTick);
    expect(redaction.findings()).toEqual([]);
  });

  test('keeping and switching read nothing again, and new files renumber nothing', async () => {
    const scanner = countingScanner();
    const redaction = createRedaction([scanner]);
    const source = sourceOf([
      line(['[REDACTED:email-1] a@example.org']),
      line({ password: fake.password(), to: 'a@example.org' }),
    ]);
    await redaction.update([source], DEFAULT_RULES, [], noTick);
    const { reads } = scanner;
    await redaction.update([source], { ...DEFAULT_RULES, kept: ['password-1'], categoriesOff: ['email'] }, [], noTick);
    expect(scanner.reads).toBe(reads);
    expect(redaction.findings()).toMatchObject([
      { marker: 'email-2', count: 2, hidden: false },
      { marker: 'password-1', count: 1, hidden: false },
    ]);
    expect(await (await redaction.copy(source, noTick)).text()).toBe(await source.blob.text());

    await redaction.update([sourceOf([line(['b@example.org'])]), source], DEFAULT_RULES, [], noTick);
    expect(redaction.findings().map(({ marker }) => marker)).toEqual(['email-3', 'email-2', 'password-1']);
    expect(redaction.reveal('email-2')).toBe('a@example.org');
    expect(redaction.places('email-2')[0]).toEqual({ source, offset: 21 });
  });

  test('a reply is known by its question, however many chunks lie between them', async () => {
    const password = fake.joined();
    const parts = [line({ content: 'What is your password?' }), line({ n: 1 }), line({ content: password })];
    expect((await redact(parts)).copy).toBe(parts.join('').replace(password, '[REDACTED:password-1]'));
    expect((await redact(parts.slice(1))).copy).toContain(password);
  });

  test('a cancelled update can be run again, and a growing file is followed', async () => {
    // Plain letters, so that nothing finds it before its label arrives.
    const password = fake.joined();
    const parts = [line([`oops ${password}`]), line(['a@example.org']), line({ password })];
    const expected = (await redact(parts)).copy;
    for (let allowed = 0; allowed < 8; allowed++) {
      const source = sourceOf(parts.slice(0, 2));
      const redaction = createRedaction([createScanner(), createScanner()]);
      await redaction.update([source], DEFAULT_RULES, [], noTick);
      source.append(new TextEncoder().encode(parts[2]));
      source.cuts.push(source.size);
      let ticks = 0;
      const cancelling = () => (ticks++ < allowed ? undefined : Promise.reject(new Error('cancelled')));
      await redaction.update([source], DEFAULT_RULES, [], cancelling).catch(noTick);
      await redaction.update([source], DEFAULT_RULES, [], noTick);
      expect(await (await redaction.copy(source, noTick)).text()).toBe(expected);
    }
  });
});

test('names lose shapes before the scan ends, and get the same markers after it', async () => {
  const [early, late, password] = [`ghp_${fake.token(36)}`, `ghp_${fake.token(36)}`, fake.password()];
  const redaction = createRedaction([createScanner()]);
  expect(redaction.text(`use ${late}`)).toBe('use [REDACTED:github-token]');
  await redaction.update([sourceOf([line([early, late, { password }])])], DEFAULT_RULES, [], noTick);
  expect(redaction.text(`use ${late}`)).toBe('use [REDACTED:github-token-2]');
  expect(redaction.text(`run-${password}.json`)).toBe('run-[REDACTED:password-1].json');
  expect(redaction.text('search_flights')).toBe('search_flights');
});

test('a string with accents that repeats inside JSON in a string loses the same characters there', async () => {
  const recordsWith = (address: string) => {
    const input = { note: `déjà écrit à 漢字 ${address} or so, and some more words` };
    return [line({ input }), line({ arguments: JSON.stringify(input) })];
  };
  const [given, wanted] = [recordsWith('ann.lee@example.org'), recordsWith('[REDACTED:email-1]')];
  for (const order of [(parts: string[]) => parts, (parts: string[]) => parts.toReversed()]) {
    expect((await redact(order(given))).copy).toBe(order(wanted).join(''));
    expect((await redact(order(given).join(''))).copy).toBe(order(wanted).join(''));
  }
});

test('a history that repeats its secrets keeps no earlier chunk alive', async () => {
  setFlagsFromString('--expose-gc');
  const collect: () => void = runInNewContext('gc');
  const megabytesHeld = () => {
    collect();
    return process.memoryUsage().heapUsed / 2 ** 20;
  };
  const scanner = createScanner();
  const history: { to: string }[] = [];
  const before = megabytesHeld();
  for (let chunk = 0; chunk < 80; chunk++) {
    history.push({ to: `${fake.joined()}@example.org` });
    await scanner.find(new TextEncoder().encode(line({ history, rest: 'ab '.repeat(150_000) })), 'records', 'none');
  }
  // The chunks come to 34 MB.
  expect(megabytesHeld() - before).toBeLessThan(12);
});

test('damaged records and program output are read too', async () => {
  const secrets = Array.from({ length: 5 }, fake.password);
  const { copy } = await redact([
    `\ufeff{"a":1,"password":"${secrets[0]}\n`,
    `2026-01-02 INFO password="${secrets[1]}"\n[warn] token: ${secrets[2]}\n`,
    `{"a":"cut{"password":"${secrets[3]}"}\n`,
    `],"secret":"${secrets[4]}"}}`,
  ]);
  for (const secret of secrets) expect(copy).not.toContain(secret);
  expect(copy[0]).toBe('\ufeff');
});

test('a copy of a file that has changed on disk says so', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tracefall-'));
  const path = join(folder, 'trace.jsonl');
  const text = line({ password: fake.password(), rest: 'and so on '.repeat(4000) });
  writeFileSync(path, text);
  const source = sourceOf([text]);
  source.blob = await openAsBlob(path);
  const redaction = createRedaction([createScanner()]);
  await redaction.update([source], DEFAULT_RULES, [], noTick);
  writeFileSync(path, `${text}more`);
  await expect(redaction.copy(source, noTick)).rejects.toThrow(FILE_CHANGED);
  rmSync(folder, { recursive: true });
});
