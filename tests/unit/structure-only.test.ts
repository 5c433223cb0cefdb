import { describe, expect, it } from 'vitest';
import { genericTrace } from './support/calls.ts';
import { openPath, openRecords, openText, timelineOf } from './support/open.ts';

const rules = { structureOnly: true };
const NAME = 'Ilse Brandvold';
const WORD = 'brandvold';

function prose() {
  const content = { input: { [NAME]: NAME }, output: [NAME, NAME], error: NAME, attributes: { [NAME]: 1 } };
  const common = { ...content, label: NAME, callId: WORD, errorHint: NAME, startMs: 1, endMs: 2 };
  const steps = [
    { kind: 'agent', name: 'Customer Support Agent' },
    { kind: 'agent', name: `Agent for ${NAME}` },
    { kind: 'tool', name: 'issue_refund' },
    { kind: 'tool', name: `Call ${NAME}` },
    { kind: 'model', name: `chat with ${NAME}`, model: 'openai/gpt-4o', usage: { input: 7, output: 3 } },
    { kind: 'model', name: 'llm', model: `tuned on ${NAME}` },
    { kind: 'other', name: WORD },
    { kind: 'validation', name: WORD, judges: `${WORD}-4` },
  ].map((step, index) => ({ ...common, ...step, id: `${WORD}-${index}`, parentId: index ? `${WORD}-0` : null }));
  const runs = [{ id: WORD, name: NAME, ...content, steps }];
  return { format: 'tracefall', version: 1, runs, problems: [{ message: NAME, file: NAME }] };
}

describe('Structure only', () => {
  it('lets no free text into the download, its name or the screen', async () => {
    const { engine, session, overview } = await openRecords([prose()], { rules, name: `${WORD}.json` });
    const { name, blob } = await engine.core.redactedCopy();
    const steps = Array.from({ length: overview.stepCount }, (_, step) => step);
    const screen = [engine.core.wording(), engine.core.stepTexts(steps), await session.screen().records(0)];
    expect(`${name} ${await blob.text()} ${JSON.stringify(screen)}`).not.toMatch(/ilse|brandvold/i);
  });

  it('keeps the tree, the counts and the identifiers of tools, models and agents', async () => {
    const { redaction, runs } = await timelineOf(await openRecords([prose()], { rules }));
    const [{ id, steps, totals }] = runs;
    expect([redaction, id, totals.inputTokens]).toEqual(['structure-only', 'run-1', 7]);
    expect(steps.map(({ name }: { name: string }) => name)).toEqual([
      'Customer Support Agent',
      '[text, 24 characters]',
      'issue_refund',
      '[text, 19 characters]',
      'openai/gpt-4o',
      'llm',
      '[text, 9 characters]',
      '[text, 9 characters]',
    ]);
    expect(steps[7]).toMatchObject({
      id: 'step-8',
      parentId: 'step-1',
      judges: 'step-5',
      startMs: 1,
      input: '[object, 1 field]',
      output: '[list, 2 items]',
      error: '[text, 14 characters]',
    });
  });

  it('hides a term of the user’s in a name that it would keep', async () => {
    const opened = await openText(genericTrace([{ name: 'bluebird' }]), { rules: { ...rules, terms: ['bluebird'] } });
    expect(JSON.stringify(await timelineOf(opened))).not.toContain('bluebird');
  });

  it.each([
    ['401 Unauthorized', 'auth'],
    ['Too many requests, slow down', 'rate-limit'],
    ['Field required: order', 'bad-arguments'],
    ['The request timed out', 'timeout'],
    ['No such tool: fly', 'unknown-tool'],
    ['prompt is too long', 'context-overflow'],
    ['finish_reason: length', 'output-cut-off'],
  ])('keeps the diagnosis of “%s” for whoever opens it', async (error, cause) => {
    const exported = await timelineOf(await openText(genericTrace([{ status: 'error', error }]), { rules }));
    expect(JSON.stringify(exported)).not.toContain(error);
    expect((await timelineOf(await openRecords([exported]))).runs[0].diagnosis.cause).toBe(cause);
  });

  it('does not make different inputs look like a loop', async () => {
    const calls = [1, 2, 3, 4].map((page) => ({ input: { page }, status: page < 4 ? 'success' : 'pending' }));
    const exported = await timelineOf(await openText(genericTrace(calls), { rules }));
    expect((await timelineOf(await openRecords([exported]))).runs[0].diagnosis.cause).toBe('cut-off');
  });

  it('changes nothing the second time', async () => {
    const exported = await timelineOf(await openPath('fixtures/samples/answer-check.jsonl', { rules }));
    expect((await timelineOf(await openRecords([exported], { rules }))).runs).toEqual(exported.runs);
  });
});
