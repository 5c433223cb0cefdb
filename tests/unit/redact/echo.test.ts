import { describe, expect, test } from 'vitest';
import { fakes } from './fakes.ts';
import { base64, hidden, line } from './records.ts';
import { redact } from './run.ts';

const fake = fakes(7);

describe('echo', () => {
  const password = 'p@ss "w/örd"&9<x>';
  test.each([
    ['as it is', password],
    ['percent-encoded', encodeURIComponent(password)],
    ['form-encoded', new URLSearchParams({ q: password }).toString().slice(2)],
    ['as HTML', password.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)],
    ['escaped', JSON.stringify(password).slice(1, -1)],
    ['in base64', Buffer.from(`x=${password};`).toString('base64')],
    ['in hex', Buffer.from('said: x9Kq2mmZr41').toString('hex')],
  ])('an earlier copy goes %s', async (_, encoded) => {
    const { copy } = await redact([line({ error: `bad ${encoded} given` }), line({ password, secret: 'x9Kq2mmZr41' })]);
    expect(JSON.parse(copy.split('\n')[0]).error).toMatch(/^bad \[REDACTED:\w+-1\] given$/);
  });

  const part = fakes(3).token(9);
  test.each([`${part}/${part}`, `é"${part}\\x`, `a"b"${part.slice(5)}"c`])(
    'passing over clear stretches loses no spelling of %s',
    async (password) => {
      const written = JSON.stringify(password);
      const asEscapes = password.replace(/./g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
      const places = [
        written,
        written.replaceAll('/', '\\/'),
        `"${asEscapes}"`,
        JSON.stringify(JSON.stringify({ deep: [`tried ${password}`] })),
        JSON.stringify(encodeURIComponent(password)),
        JSON.stringify(Buffer.from(`it was ${password} then`).toString('base64')),
        `{${written}:1}`,
        `{${JSON.stringify(encodeURIComponent(password))}:1}`,
      ];
      const records = places.map((place) => `{"a":{"b":["nothing here"]},"c":[{"d":${place}}],"e":"nor here"}\n`);
      // Twice in a chunk and again in chunks of their own, since what was read before is not read again.
      const parts = [records.join('').repeat(2), ...records, line({ password })];
      const { copy } = await redact(parts);
      for (const record of copy.trimEnd().split('\n')) expect(record).toContain('[REDACTED:password-1]');
      // With a term, everything is read.
      expect((await redact(parts, { terms: ['absent'] })).copy).toBe(copy);
    },
  );

  test('an echo goes from behind an escape that JSON does not have', async () => {
    const password = `${part}'s`;
    const { copy } = await redact([`{"log":"tried ${part}\\'s then"}\n`, line({ password })]);
    expect(copy).toContain('"tried [REDACTED:password-1] then"');
  });

  test('a common value goes only where it is labelled', async () => {
    expect(await hidden({ password: 'admin', note: 'the admin page' })).toEqual({
      password: '[REDACTED:password-1]',
      note: 'the admin page',
    });
  });

  test('the start of a long key goes when a log cuts it short', async () => {
    const key = fake.hex(64);
    expect((await hidden({ api_key: key, log: `using ${key.slice(0, 30)}...` })).log).toBe(
      'using [REDACTED:secret-1]...',
    );
  });

  test.each([24, 32, 33, 64])('any 20 characters of a key of %i go by themselves, and 19 stay', async (length) => {
    const key = fakes(length).hex(length);
    const logOf = (size: number) =>
      Array.from({ length: length - size + 1 }, (_, at) => line({ log: `saw …${key.substr(at, size)}…` }));
    const { copy } = await redact([...logOf(20), ...logOf(19), line({ api_key: key })]);
    const gone = logOf(20).map(() => line({ log: 'saw …[REDACTED:secret-1]…' }));
    expect(copy).toBe([...gone, ...logOf(19), line({ api_key: '[REDACTED:secret-1]' })].join(''));
  });

  test("a token's signature and a private key's line go by themselves", async () => {
    const signature = fake.token(43);
    const lines = [fake.token(64), fake.token(64), fake.token(64)];
    const found = [
      `${base64('{"alg":"HS256"}')}.${base64('{"sub":"12"}')}.${signature}`,
      [`-----BEGIN ${'PRIVATE'} KEY-----`, ...lines, '-----END PRIVATE KEY-----'].join('\n'),
    ];
    const { links } = await hidden({ found, links: [signature, lines[1]].map((end) => `https://a.example/${end}`) });
    expect(links).toEqual(['https://a.example/[REDACTED:jwt-1]', 'https://a.example/[REDACTED:private-key-1]']);
  });

  test('the end of a key goes without the slash before it', async () => {
    const end = fake.hex(24);
    const { link } = await hidden({ secret: `${fake.token(16)}/${end}`, link: `https://a.example/${end}` });
    expect(link).toBe('https://a.example/[REDACTED:secret-1]');
  });

  test('the alphabet stays, even when a secret ends with it', async () => {
    const letters = 'abcdefghijklmnopqrstuvwxyz';
    expect(await hidden({ secret: fake.token(16) + letters, letters })).toEqual({
      secret: '[REDACTED:secret-1]',
      letters,
    });
  });

  test('the start of each of two keys with the same middle goes', async () => {
    const middle = fake.hex(10);
    const keys = [0, 1].map(() => fake.hex(11) + middle + fake.hex(11));
    const { log } = await hidden({
      keys: keys.map((secret) => ({ secret })),
      log: keys.map((key) => key.slice(0, 22)),
    });
    expect(log).toEqual(['[REDACTED:secret-1]', '[REDACTED:secret-2]']);
  });

  test('the start of each of many keys with the same middle goes', async () => {
    const keys = Array.from({ length: 9 }, () => `${fake.hex(12)}.atlasv1.${fake.hex(40)}`);
    const { log } = await hidden({
      keys: keys.map((secret) => ({ secret })),
      log: keys.map((key) => key.slice(0, 30)),
    });
    expect(log).toEqual(keys.map((_, index) => `[REDACTED:secret-${index + 1}]`));
  });

  test("the start of a token's body goes from an id field, and from behind another prefix", async () => {
    const body = fake.hex(36);
    const start = body.slice(0, 30);
    expect(await hidden({ token: `ghp_${body}`, id: start, link: `https://a.example/app_${start}` })).toEqual({
      token: '[REDACTED:github-token-1]',
      id: '[REDACTED:github-token-1]',
      link: 'https://a.example/app_[REDACTED:github-token-1]',
    });
  });

  test('a key that is cut short goes whole when its random part is a finding too', async () => {
    const key = `${fake.hex(10)}~${fake.token(60)}`;
    expect(await hidden({ secret: key, log: `using ${key.slice(0, 50)}...` })).toEqual({
      secret: '[REDACTED:secret-1]',
      log: 'using [REDACTED:secret-1]...',
    });
  });

  test('an id that a token holds stays in its field, and so does a hash that only ends alike', async () => {
    const id = fake.uuid();
    const end = fake.hex(24);
    const kept = { session_id: id, byId: { [id]: 1 }, note: `at 00${end}` };
    expect(await hidden({ token: `${fake.token(20)}.${id}.ff${end}`, kept })).toEqual({
      token: '[REDACTED:secret-1]',
      kept,
    });
  });

  test.each(['ghp_', 'sk-ant-api03-', 'xoxb-1234567890-1234567890-', 'AIza'])(
    'the body of a %s token goes by itself',
    async (prefix) => {
      const body = fake.token(36);
      // As the end of an address, nothing but the echo finds it.
      const [whole, ...parts] = await hidden([
        prefix + body,
        `https://a.example/${body}`,
        `https://a.example/${body.slice(0, 22)}`,
      ]);
      expect(whole).toMatch(/^\[REDACTED:[\w-]+\]$/);
      expect(parts).toEqual([`https://a.example/${whole}`, `https://a.example/${whole}`]);
    },
  );

  test('the password inside Basic authentication is known elsewhere', async () => {
    const secret = fake.password();
    expect(
      (await hidden({ authorization: `Basic ${base64(`ann:${secret}`)}`, log: `tried ${secret}` })).log,
    ).not.toContain(secret);
  });

  test('a random value that only begins with an id goes', async () => {
    const id = fake.token(22);
    expect((await hidden({ note: `saw ${id}_${fake.token(40)}`, id })).note).toBe('saw [REDACTED:possible-secret-1]');
  });

  test('a random value that is an id somewhere stays', async () => {
    const id = fake.token();
    expect(await hidden({ note: `see ${id}`, id })).toEqual({ note: `see ${id}`, id });
  });
});

test('a cut-short secret goes whole when a quote in it sets a doubtful part apart', async () => {
  const start = `${fake.token(7)}"`;
  const cut = start + fake.token(40);
  const { copy } = await redact([line({ api_key: cut + fake.token(12) }), line({ note: `${cut} ok` })]);
  expect(JSON.parse(copy.split('\n')[1]).note).toMatch(/^\[REDACTED:[\w-]+\] ok$/);
});
