import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Timeline } from '../../src/model/timeline.ts';
import { SAMPLES } from '../../src/state/samples.ts';
import { NEEDLE } from '../bench/generate/simulate.ts';
import { CONTAINERS, FORMATS, traceText } from '../bench/generate/trace.ts';
import { openText, timelineOf } from './support/open.ts';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const timeline = async (text: string): Promise<Timeline> => timelineOf(await openText(text));
const sample = (name: string) => SAMPLES.find(({ fileName }) => fileName === `sample-${name}.jsonl`)?.text ?? '';

describe('samples', () => {
  const ENDINGS = [
    ['support-bot', 'openai-agents', ['failed', 'ok', 'recovered', 'ok'], 'auth'],
    ['trip-planner', 'langchain', ['ok'], undefined],
    ['tool-error', 'otlp', ['failed'], 'tool-error'],
    ['loop', 'openai-agents', ['failed'], 'loop'],
    ['answer-check', 'agentview', ['failed'], 'unsupported-claim'],
    ['guardrail', 'openai-agents', ['failed'], 'guardrail'],
    ['mcp-session', 'agentview', ['failed'], 'auth'],
    ['subagent-timeout', 'deerflow', ['failed'], 'subagent-timeout'],
    ['checkpoint-rollback', 'deerflow', ['failed'], 'checkpoint-rollback'],
    ['memory-error', 'deerflow', ['failed'], 'memory-error'],
  ] as const;

  test('are all listed here, and named as samples', () => {
    expect(SAMPLES.map(({ fileName }) => fileName)).toEqual(ENDINGS.map(([name]) => `sample-${name}.jsonl`));
  });

  test.each(ENDINGS)('%s is read as %s and ends as its description says', async (name, format, outcomes, cause) => {
    const { runs, problems } = await timeline(sample(name));
    expect(runs.map(({ source, outcome }) => [source, outcome])).toEqual(outcomes.map((outcome) => [format, outcome]));
    expect(runs[0].diagnosis?.cause).toBe(cause);
    expect(problems).toEqual([]);
  });

  test('the failed refund is put down to its first 401', async () => {
    const [{ diagnosis, steps }] = (await timeline(sample('support-bot'))).runs;
    expect(diagnosis).toMatchObject({ cause: 'auth', stepId: steps.find(({ name }) => name === 'issue_refund')?.id });
  });

  test.each([
    ['support-bot', ['7Hq2Lx9Vt4Rb', '3Nw8Kd5Zc1Ym', 'not-a-real-password', 'customer@', '4242 4242']],
    ['tool-error', ['not-a-real-password']],
    ['guardrail', ['4242 4242']],
    ['mcp-session', ['7Hq2Lx9Vt4Rb']],
  ])('the made-up secrets of %s are all hidden', async (name, secrets) => {
    const text = sample(name);
    const copy = await (await (await openText(text)).engine.core.redactedCopy()).blob.text();
    for (const secret of secrets) {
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

test.each(FORMATS)('the benchmark’s search finds its word in a generated %s trace', async (format) => {
  const { engine, events } = await openText(traceText({ format, steps: 50 }));
  await engine.core.search(1, NEEDLE, 0);
  expect(events.flatMap((event) => (event.type === 'hits' ? [...event.steps] : []))).not.toEqual([]);
});

test('the examples in the docs open as described', async () => {
  const examples = [...read('docs/formats.md').matchAll(/```json\n([^`]+)```/g)].map(([, text]) => timeline(text));
  expect(await Promise.all(examples)).toMatchObject([
    { runs: [{ source: 'generic', outcome: 'failed', steps: [{}, {}] }], problems: [] },
    { runs: [{ outcome: 'failed', diagnosis: { cause: 'auth', stepId: 's1' } }], problems: [] },
  ]);
});
