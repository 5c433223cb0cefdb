import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Timeline } from '../../../src/model/timeline.ts';
import { type Opened, openText, timelineOf } from '../support/open.ts';
import { fakes } from './fakes.ts';

const FIXTURES = new URL('../../../fixtures/', import.meta.url);
const traces = readdirSync(FIXTURES, { recursive: true, encoding: 'utf8' }).filter(
  (file) => /\.jsonl?$/.test(file) && !/^(?:record|prices|samples)|future/.test(file),
);

const copyOf = async ({ engine }: Opened) => (await engine.core.redactedCopy()).blob.text();

async function treeOf(text: string) {
  const { runs }: Timeline = await timelineOf(await openText(text));
  return runs.map(({ outcome, totals, steps }) => ({
    outcome,
    totals,
    steps: steps.map(({ kind, status, startMs, endMs, parentId }) => [
      kind,
      status,
      startMs,
      endMs,
      steps.findIndex(({ id }) => id === parentId),
    ]),
  }));
}

describe.each(traces)('%s', (file) => {
  const text = readFileSync(new URL(file, FIXTURES), 'utf8');

  test('loses secrets planted in its text, and nothing of its tree', async () => {
    const gaps = [...text.matchAll(/(?<=[a-z]{2}) (?=[a-z]{2})/g)].map((match) => match.index);
    await fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.subarray(gaps, { minLength: 1, maxLength: Math.min(8, gaps.length) }),
        async (seed, places) => {
          const secret = fakes(seed).password();
          const plant = (whole: string, at: number, index: number) =>
            `${whole.slice(0, at)} ${index === places.length - 1 ? 'password=' : ''}${secret}${whole.slice(at)}`;
          const planted = places.reduceRight(plant, text);
          const copy = await copyOf(await openText(planted));
          expect(copy).not.toContain(secret);
          expect(await treeOf(copy)).toEqual(await treeOf(planted));
        },
      ),
      { seed: 20, numRuns: 4 },
    );
  });

  test('keeps its tree when every word of its keys and enums is a term', async () => {
    const names = [...text.matchAll(/"([\w.:-]+)": ?(?:(?<=(?:type|kind|status|key|object)": ?)"([\w.:/-]+)")?/g)];
    const terms = [...new Set(names.flatMap(([, key, value]) => `${key} ${value ?? ''}`.match(/[A-Za-z]{3,}/g) ?? []))];
    expect(await treeOf(await copyOf(await openText(text, { rules: { terms } })))).toEqual(await treeOf(text));
  });
});
