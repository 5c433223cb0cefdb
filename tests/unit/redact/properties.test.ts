import { existsSync, readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKER } from '../../../src/model/redaction.ts';
import { fakes } from './fakes.ts';
import { redact } from './run.ts';

const RUNS = { seed: 20, numRuns: Number(process.env.RUNS ?? 300) };

const syntax = fc.constantFrom(
  ...'password|api_key|token|Bearer |Cookie|=|: |"|\'|\\|\\n|\n| |&|%20|%22|&quot;|https://|@|/|{|}|[|]|,|<|>|é|😀|密码|is|-p|a@example.org|Zx81!kqpw|203.0.113.9|12345678'.split(
    '|',
  ),
);
const noise = fc.array(syntax, { maxLength: 14 }).map((parts) => parts.join(''));
const key = fc.constantFrom('password', 'pin', 'token', 'name', 'value', 'content', 'delta', 'id', 'input', 'cookie');
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    noise,
    fc.integer(),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }).map((inner) => JSON.stringify({ nested: inner })),
  ),
}));

/** The nesting of a value, through JSON inside strings, without its leaves. */
function outline(value: unknown): unknown {
  if (typeof value === 'string' && value.startsWith('{"nested"')) return outline(JSON.parse(value));
  if (typeof value !== 'object' || value === null) return 0;
  return Object.entries(value).map(([name, item]) => [name, outline(item)]);
}

test('JSON keeps its outline at every depth, and splice agrees with the copy', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyValue, { minLength: 1, maxLength: 4 }), async (values) => {
      const lines = values.map((value) => `${JSON.stringify({ value })}\n`);
      const { copy, redaction, source } = await redact(lines);
      expect(
        copy
          .trimEnd()
          .split('\n')
          .map((line) => outline(JSON.parse(line).value)),
      ).toEqual(values.map(outline));
      const spliced = lines.map((line, index) => redaction.splice(source, source.cuts[index], Buffer.from(line)));
      expect(Buffer.concat(spliced).toString()).toBe(copy);
    }),
    RUNS,
  );
});

test('a second pass changes nothing', async () => {
  await fc.assert(
    fc.asyncProperty(anyValue, async (value) => {
      const { copy } = await redact(JSON.stringify({ value }));
      expect((await redact(copy)).copy).toBe(copy);
    }),
    RUNS,
  );
});

test('only the secret changes, wherever the chunks are cut', async () => {
  const filler = fc
    .array(fc.constantFrom('word', 'é', '😀', '漢字', '"', '\\', '\n', '%20', '&amp;'), { maxLength: 6 })
    .map((parts) => parts.join(' '));
  const record = fc.record({ before: filler, after: filler, depth: fc.nat(3), cut: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.array(record, { minLength: 1, maxLength: 6 }), async (seed, records) => {
      const secret = fakes(seed).password();
      const parts = ['{"runs":['];
      for (const { before, after, depth, cut } of records) {
        let text = `${before} ${secret} ${after}`;
        for (let level = 0; level <= depth; level++) text = JSON.stringify({ text });
        parts.push(`${cut ? '' : parts.pop()}${text},`);
      }
      parts.push(`{"n":12345678901234567890,"password":"${secret}"}]}`);
      expect((await redact(parts)).copy).toBe(parts.join('').replaceAll(secret, '[REDACTED:password-1]'));
    }),
    RUNS,
  );
});

test('an echo goes whatever its characters, however often it is escaped, and wherever in a long chunk it lies', async () => {
  const awkward = fc.array(fc.constantFrom('"', '\\', 'é', '😀', '漢', '7', 'Q'), { minLength: 2, maxLength: 5 });
  const place = fc.record({ gap: fc.nat(3000), depth: fc.nat(6), filler: fc.constantFrom('x ', '“ ', '😀 ') });
  await fc.assert(
    fc.asyncProperty(awkward, fc.array(place, { minLength: 1, maxLength: 4 }), async (tail, places) => {
      const secret = `zq9X${tail.join('')}`;
      const fileWith = (value: string) => {
        const echoes = places.map(({ gap, depth, filler }) => {
          let text = `${filler}${value} ${filler}`;
          for (let level = 0; level <= depth; level++) text = JSON.stringify({ text });
          return `${JSON.stringify({ note: filler.repeat(gap) })},${text}`;
        });
        return `${echoes.join(',')},${JSON.stringify({ password: value })}`;
      };
      expect((await redact(fileWith(secret))).copy).toBe(fileWith('[REDACTED:password-1]'));
    }),
    RUNS,
  );
});

const CORPUS = '../shared/corpus';

test.skipIf(!existsSync(CORPUS))(`real traces lose only their email addresses (needs ${CORPUS})`, async () => {
  const files = readdirSync(CORPUS, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\/.*\.(?:jsonl?|txt)$/.test(file),
  );
  expect(files.length).toBeGreaterThan(50);
  for (const file of files) {
    const { copy } = await redact(readFileSync(`${CORPUS}/${file}`, 'utf8'));
    expect(
      [...copy.matchAll(MARKER)].filter((match) => !match[1].startsWith('email')),
      file,
    ).toHaveLength(0);
  }
});
