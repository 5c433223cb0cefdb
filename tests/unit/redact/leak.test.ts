import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fakes } from './fakes.ts';
import { redact } from './run.ts';

const casesIn = (file: string) =>
  readFileSync(new URL(file, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('# '));

/** The case as text in a string, as JSON inside a string, and as structure where it is JSON. */
function plant(line: string, seed: number): { documents: string[]; secrets: string[] } {
  const fake = fakes(seed);
  const makers: Record<string, () => string> = {
    P: fake.password,
    H: fake.hex,
    T: fake.token,
    W: fake.words,
    D: fake.digits,
    L: fake.joined,
    K: fake.dashed,
    S: fake.capitals,
    U: fake.uuid,
    G: fake.groups,
    C: fake.code,
    E: () => fake.hex(8),
  };
  const secrets: string[] = [];
  const text = line
    .replaceAll('⏎', '\n')
    .replaceAll('⇥', '\t')
    .replace(/§(.)/g, (_, letter: string) => secrets[secrets.push(makers[letter]()) - 1]);
  const once = JSON.stringify({ output: text });
  return { documents: [once, JSON.stringify({ arguments: once }), ...(text.startsWith('{"') ? [text] : [])], secrets };
}

describe('a secret goes', () => {
  test.each(casesIn('carriers.txt').map((line, seed) => [line, seed] as const))('%s', async (line, seed) => {
    const { documents, secrets } = plant(line, seed);
    for (const document of documents) {
      const { copy } = await redact(document);
      for (const secret of secrets) {
        expect(copy).not.toContain(secret.slice(0, 6));
        expect(copy).not.toContain(secret.slice(-6));
      }
      JSON.parse(copy);
      expect((await redact(copy)).copy).toBe(copy);
    }
  });
});

describe('what a trace needs stays', () => {
  test.each(casesIn('keeps.txt').map((line, seed) => [line, seed] as const))('%s', async (line, seed) => {
    for (const document of plant(line, seed).documents) expect((await redact(document)).copy).toBe(document);
  });
});
