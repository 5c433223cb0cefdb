import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Timeline } from '../../src/model/timeline.ts';
import { SAMPLES } from '../../src/state/samples.ts';
import { CONTAINERS, FORMATS, traceText } from '../bench/generate/trace.ts';
import { openText, timelineOf } from './support/open.ts';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const timeline = async (text: string): Promise<Timeline> => timelineOf(await openText(text));
const sample = (name: string) => SAMPLES.find(({ fileName }) => fileName === name)?.text ?? '';

describe('samples', () => {
  test.each([
    ['support-bot.jsonl', ['failed', 'ok', 'recovered', 'ok']],
    ['trip-planner.jsonl', ['recovered']],
    ['mcp-session.jsonl', ['recovered']],
    ['answer-check.jsonl', ['failed']],
  ])('%s ends as its description says', async (name, outcomes) => {
    const { runs, problems } = await timeline(sample(name));
    expect(runs.map(({ outcome }) => outcome)).toEqual(outcomes);
    expect(problems).toEqual([]);
  });

  test('the failed refund is put down to its first 401', async () => {
    const [{ diagnosis, steps }] = (await timeline(sample('support-bot.jsonl'))).runs;
    expect(diagnosis).toMatchObject({ cause: 'auth', stepId: steps.find(({ name }) => name === 'issue_refund')?.id });
  });

  test('the refund’s made-up secrets are all hidden', async () => {
    const text = sample('support-bot.jsonl');
    const copy = await (await (await openText(text)).engine.core.redactedCopy()).blob.text();
    for (const secret of ['7Hq2Lx9Vt4Rb', '3Nw8Kd5Zc1Ym', 'not-a-real-password', 'customer@', '4242 4242']) {
      expect([secret, text.includes(secret), copy.includes(secret)]).toEqual([secret, true, false]);
    }
  });
});

describe.each([
  'openai-agents/shop-%.jsonl',
  'langchain/shop-%.json',
  'otlp/ai-sdk-shop-%.jsonl',
  'otlp/openinference-shop-%.jsonl',
  'openai-run-steps/shop-%.json',
])('the recipe’s file %s', (pattern) => {
  const recorded = async (ending: string) => (await timeline(read(`fixtures/${pattern.replace('%', ending)}`))).runs;

  test('keeps the prompt, the answer and the tokens', async () => {
    const runs = await recorded('ok');
    expect(runs).toMatchObject([{ outcome: 'ok', totals: { modelCalls: 3, toolCalls: 3, inputTokens: 615 } }]);
    expect(JSON.stringify(runs)).toContain('Can you reserve two blue mugs?');
    expect(JSON.stringify(runs)).toContain('Two blue mugs are reserved for you.');
  });

  test('is whole when the run throws', async () => {
    expect(await recorded('throws')).toMatchObject([{ outcome: 'failed', partial: false, totals: { toolCalls: 3 } }]);
  });
});

test.each(FORMATS)('a generated %s trace has exactly the steps asked for', async (format) => {
  for (const container of CONTAINERS) {
    const { runs, problems } = await timeline(traceText({ format, container, steps: 150 }));
    expect(runs.map(({ source, steps }) => [source, steps.length])).toEqual([[format, 150]]);
    expect(problems).toEqual([]);
  }
});

test('the examples in the docs open as described', async () => {
  const examples = [...read('docs/formats.md').matchAll(/```json\n([^`]+)```/g)].map(([, text]) => timeline(text));
  expect(await Promise.all(examples)).toMatchObject([
    { runs: [{ source: 'generic', outcome: 'failed', steps: [{}, {}] }], problems: [] },
    { runs: [{ outcome: 'failed', diagnosis: { cause: 'auth', stepId: 's1' } }], problems: [] },
  ]);
});
