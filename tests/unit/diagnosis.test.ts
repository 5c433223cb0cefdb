import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Cause, phraseText } from '../../src/model/diagnosis.ts';
import { causeNamedBy } from '../../workers/analyze/diagnosis/classify.ts';
import { fromLines, type Line, openLines, repeated } from './support/lines.ts';
import { HAS_SHARED, openPath, openText, SHARED } from './support/open.ts';

async function verdict(lines: Line[], run?: Record<string, unknown>) {
  return (await openLines(lines, run)).engine.diagnosis.verdict(0);
}

/** "cause@line". */
async function blame(lines: Line[], run?: Record<string, unknown>) {
  const { diagnosis } = await verdict(lines, run);
  return diagnosis && `${diagnosis.cause}@${diagnosis.step}`;
}

const call = (name: string, input: unknown, error = ''): Line[] => [
  '  model m',
  [`  tool ${name}${error && `: ${error}`}`, { input }],
];

test.each<[string, Cause | undefined]>([
  ['Error code: 401 - bad key', 'auth'],
  ['MCP error -32001: invalid_token', 'auth'],
  ['403 Forbidden: quota exceeded for this project', 'rate-limit'],
  ['Request failed with status code 429', 'rate-limit'],
  ["This model's maximum context length is 8192 tokens", 'context-overflow'],
  ['prompt is too long: 210000 tokens', 'context-overflow'],
  ['Tool get_wether not found in agent Helper', 'unknown-tool'],
  ['1 validation error for search\nquery\n  Field required', 'bad-arguments'],
  ['connect ETIMEDOUT', 'timeout'],
  ['Max turns (10) exceeded', 'step-limit'],
  ['order 401 does not exist', undefined],
  ['failed with 429 rows left', undefined],
  ['KeyError: x\n    at rateLimit (/app/timeout.js:401:3)', undefined],
  ['Traceback (most recent call last):\n  File "a.py", line 429\n    get(timeout)\nKeyError: 1', undefined],
])('%j names %s', (error, cause) => expect(causeNamedBy(error)).toBe(cause));

describe('the origin', () => {
  test.each<[string, Line[], string | null]>([
    [
      'is the deepest failure',
      ['agent a: run failed', '  other turn: run failed', '    tool t: disk full'],
      'tool-error@2',
    ],
    ['is not a recovered error', ['agent a: KeyError: x', '  tool t: 503', '  tool t'], 'agent-error@0'],
    [
      'is not an error that the model went on from',
      ['agent a: KeyError: x', '  tool t: 503', '  model m'],
      'agent-error@0',
    ],
    ['is the later, fatal failure', ['agent a: failed', '  tool t: 401', '  model m: overloaded'], 'provider-error@2'],
    [
      'is the failure that the agent quotes',
      ['agent a: ValueError: ledger is closed', '  tool post: ledger is closed', '  tool mail: smtp is down'],
      'tool-error@1',
    ],
    [
      'is not a call that tells of something else',
      ['agent a: Rate limit reached', '  tool t: no such row'],
      'rate-limit@0',
    ],
    [
      'is not a sibling stopped by the failure',
      ['agent a: failed', '  tool t: boom', '  tool u: CancelledError'],
      'tool-error@1',
    ],
    [
      'takes its kind from above when it is vague',
      ['agent a: 429 Too Many Requests', '  model m: failed'],
      'rate-limit@1',
    ],
    [
      'is a subagent that timed out, not what it was doing',
      ['agent a: failed', '  tool task: timed out', '    agent b: timed out', '      model m: AbortError'],
      'subagent-timeout@2',
    ],
    ['is an MCP request', ['agent a: failed', ['  other initialize: HTTP 401', { phase: 'mcp' }]], 'auth@1'],
    ['is a memory step', ['agent a: failed', ['  other save: locked', { phase: 'memory' }]], 'memory-error@1'],
    ['is a rollback', ['agent a: failed', '  other checkpoint_rollback: by the user'], 'checkpoint-rollback@1'],
    [
      'is a reply cut off before it could be parsed',
      ['agent a: Unexpected end of JSON input', ['  model m', { flags: ['outputCutOff'] }]],
      'output-cut-off@1',
    ],
    [
      'is the guardrail beside the step that raises for it',
      ['agent a: Guardrail tripwire', ['  validation g', { result: 'invalid' }], '  other turn: Guardrail tripwire'],
      'guardrail@1',
    ],
    [
      'is a rejection beneath an error that was dealt with',
      [
        'agent a',
        '  tool t: 503',
        '    model m',
        ['    validation v', { result: 'invalid', judges: '2' }],
        '    tool u: 401',
        '  tool t',
      ],
      'validation@2',
    ],
    [
      'is the step that a validator judged',
      ['agent a', '  model m', ['  validation v', { result: 'invalid', judges: '1', error: 'too long' }]],
      'validation@1',
    ],
    ['is unknown without evidence', [['agent a', { status: 'error' }], '  model m'], null],
    [
      'is not a pause',
      [
        ['agent a', { status: 'pending' }],
        ['  tool t', { status: 'paused' }],
      ],
      null,
    ],
    [
      'is the open step of a cut-off run',
      [
        ['agent a', { status: 'pending' }],
        ['  tool t', { status: 'pending' }],
      ],
      'cut-off@1',
    ],
    ['is nothing in a recovered run', ['agent a', '  tool t: 503', '  tool t'], null],
  ])('%s', async (_, lines, expected) => expect(await blame(lines)).toBe(expected));

  test('may be the run itself', async () => {
    expect(await blame(['model m'], { status: 'error', error: 'rate_limit_exceeded' })).toBe('rate-limit@-1');
  });

  test('is found at the end of a chain 50,000 deep', async () => {
    const steps = Array.from({ length: 50_000 }, (_, id) => ({
      id: `${id}`,
      runId: 'r',
      parentId: id ? `${id - 1}` : null,
      kind: id === 49_999 ? 'tool' : 'agent',
      name: 'a',
      status: 'error',
      error: 'disk is full',
    }));
    const { engine } = await openText(JSON.stringify({ format: 'tracefall', runs: [{ id: 'r', steps }] }));
    expect(await engine.diagnosis.diagnose(0)).toMatchObject({ cause: 'tool-error', step: 49_999 });
    expect((await engine.story.story(0)).sections[0].cards).toHaveLength(1);
    expect((await engine.story.markdown(0)).blob.size).toBeLessThan(65_000);
  }, 30_000);
});

describe('a turn limit', () => {
  const limited = (...calls: Line[]) => ['agent a: Max turns exceeded', ...calls];

  test('is blamed on the loop before it, whatever the key order', async () => {
    const lines = limited(
      ...call('poll', { id: 0 }),
      ...repeated(3, (n) => call('poll', n ? { a: 1, b: 2 } : '{"b":2, "a":1}')),
    );
    const { diagnosis, headline, detail } = await verdict(lines);
    expect(diagnosis).toMatchObject({ cause: 'loop', attempts: [4, 6, 8], confidence: 'high' });
    expect(diagnosis?.contributing).toEqual([{ cause: 'step-limit', step: 0 }]);
    expect(headline).toBe('The run failed: the agent got stuck calling poll.');
    expect(phraseText(detail)).toBe('It made the same call three times, then ran out of turns.');
  });

  test('is blamed on the error that was retried', async () => {
    const { engine } = await openLines(limited(...repeated(3, () => call('refund', 1, '401 Unauthorized'))));
    const { headline, detail } = await engine.diagnosis.verdict(0);
    expect(headline).toBe('The run failed: refund was refused for bad credentials.');
    expect(phraseText(detail)).toBe('It got 401 three times with the same input, then the agent ran out of turns.');
    const note = async (step: number) => phraseText((await engine.diagnosis.role(step))?.note ?? []);
    expect(await note(2)).toBe('First of 3 identical attempts. Root cause, high confidence.');
    expect(await note(4)).toBe('Number 2 of 3 identical attempts. The first is the root cause.');
    expect(await engine.diagnosis.role(1)).toBeNull();
  });

  test('is no loop when the inputs differ, or the agent moved on', async () => {
    const varied = repeated(4, (page) => call('read', { page }));
    expect(await blame(limited(...varied))).toBe('step-limit@0');
    expect(await blame(limited(...repeated(3, () => call('read', 'same')), ...varied))).toBe('step-limit@0');
  });

  test('is traced to the first call of a long loop', async () => {
    const { diagnosis, detail } = await verdict(limited(...repeated(6000, () => call('poll', 1))));
    expect(diagnosis?.step).toBe(2);
    expect(phraseText(detail)).toBe('It made the same call 6,000 times, then ran out of turns.');
  });

  test('does not call a long row of failures identical when the last differs', async () => {
    const lines = repeated(6000, (n) => call('refund', n === 5999 ? 2 : 1, '401 Unauthorized'));
    const { diagnosis } = await verdict(['agent a: 401 Unauthorized', ...lines]);
    expect(diagnosis).toMatchObject({ cause: 'auth', step: 2, identical: false });
  });

  test('is a less certain loop when no input was recorded', async () => {
    const { diagnosis } = await verdict(limited(...repeated(3, () => call('poll', undefined))));
    expect(diagnosis).toMatchObject({ cause: 'loop', identical: false, confidence: 'medium' });
  });
});

describe('hints', () => {
  const answering = (output: string) =>
    verdict(['agent a', ['  tool search', { output: [] }], ['  model m', { output }]]);

  test('flag a confident answer after an empty result, and leave the outcome', async () => {
    const { hints, outcome, diagnosis } = await answering('It is covered for 36 months.');
    expect([outcome, diagnosis, hints.length]).toEqual(['ok', null, 1]);
    expect((await answering('I couldn’t find that.')).hints).toEqual([]);
  });

  test.each(['Leider wurde nichts gefunden.', 'Je ne trouve rien.', '没有找到结果。'])(
    'do not accuse %j',
    async (answer) => {
      expect((await answering(answer)).hints).toEqual([]);
    },
  );

  test('flag an error inside a call marked fine', async () => {
    const { hints } = await verdict([['tool sql', { output: 'Error: no such table' }]]);
    expect(hints.map(phraseText)).toEqual(['sql is marked as fine, but its result reads as an error.']);
  });
});

test('the verdict comes before the secret scan, without the error’s text', async () => {
  const { engine } = await openText(fromLines(['agent a: failed', '  tool t: the word is swordfish']), { scan: false });
  const early = await engine.diagnosis.verdict(0);
  expect(early.headline).toBe('The run failed: t ran into an error.');
  expect(JSON.stringify(early)).not.toContain('swordfish');
  expect(await engine.diagnosis.causes()).toEqual(['tool-error']);
});

const ROOT_CAUSES: Record<string, [Cause, string]> = {
  'agentview/failure_a.jsonl': ['unsupported-claim', 'respond_to_user'],
  'agentview/failure_b.jsonl': ['mismatched-reference', 'respond_to_user'],
  'claude-code/api-error-rate-limit.jsonl': ['rate-limit', 'Model call'],
  'langchain/js-recursion-limit-loop.nested.json': ['loop', 'check_job'],
  'langchain/js-tool-error-fatal.batches.jsonl': ['auth', 'issue_refund'],
  'langfuse/batch-export-two-traces.jsonl': ['tool-error', 'dock_status'],
  'langfuse/download-no-trace-object-failed.json': ['tool-error', 'dock_status'],
  'openai-agents/js-max-turns-loop.concatenated.json': ['loop', 'get_deploy_status'],
  'openai-agents/js-three-runs-guardrail-approval.jsonl': ['guardrail', 'no_homework'],
  'openai-agents/js-tool-error-fatal.jsonl': ['tool-error', 'create_invoice'],
  'openai-run-steps/js-array-expired.json': ['timeout', 'hold_seat'],
  'openai-run-steps/js-three-pages-rate-limit.json': ['rate-limit', 'message_creation'],
  'otlp/openinference-tool-error-fatal.json': ['tool-error', 'post_to_ledger'],
  'otlp/openllmetry-loop-no-root.json': ['loop', 'get_job_status'],
  'otlp/phoenix-otlp-snake-case-tool-error-fatal.json': ['tool-error', 'post_to_ledger'],
  'otlp/phoenix-spans-tool-error-fatal.jsonl': ['tool-error', 'post_to_ledger'],
  'pydantic-ai/v2-otlp-pending-loop-failed.jsonl': ['loop', 'track_parcel'],
  'pydantic-ai/v3-query-rows-retries-exhausted-failed.json': ['tool-error', 'run_sql'],
  'pydantic-ai/v5-console-tool-error-failed.txt': ['tool-error', 'assign_shift'],
  'pydantic-ai/v5-dict-pending-incomplete.json': ['cut-off', 'zip_album'],
};

test.skipIf(!HAS_SHARED)(
  'every corpus file is diagnosed as its note says (needs ../shared)',
  async () => {
    for (const folder of readdirSync(`${SHARED}/corpus`).filter((name) => !name.includes('.'))) {
      const notes: { file: string; note: string; outcome?: string }[] = JSON.parse(
        readFileSync(`${SHARED}/corpus/${folder}/expected.json`, 'utf8'),
      );
      for (const { file, note, outcome } of notes) {
        const path = `${folder}/${file}`;
        const { engine, session } = await openPath(`${SHARED}/corpus/${path}`);
        const found: [Cause, string][] = [];
        for (const { index } of session.trace.runs) {
          const story = await engine.story.story(index);
          expect(JSON.stringify([story.facts, story.recap, story.verdict]), path).not.toMatch(/undefined|NaN/);
          const { diagnosis } = story.verdict;
          if (diagnosis) found.push([diagnosis.cause, session.raw().name(diagnosis.step)]);
        }
        if (/root cause/i.test(note) || ROOT_CAUSES[path]) expect(found, path).toEqual([ROOT_CAUSES[path]]);
        if (outcome === 'ok' || outcome === 'recovered') expect(found, path).toEqual([]);
      }
    }
  },
  60_000,
);
