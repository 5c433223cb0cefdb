import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { pointerFault } from '../../src/model/pointer.ts';
import { DEFAULT_RULES } from '../../src/model/redaction.ts';
import { mergeRules, writeRuleFile } from '../../src/model/rule-file.ts';
import { packCopy } from '../../workers/export/interactive.ts';
import { readRuleFile } from '../../workers/session/read-rule-file.ts';
import { fakePassword, genericTrace } from './support/calls.ts';
import { type Opened, openText } from './support/open.ts';

const EVERYTHING = { category: null, text: '', leftIn: false };
const copyOf = async ({ engine }: Opened) => JSON.parse(await (await engine.core.redactedCopy()).blob.text());

describe('the review', () => {
  const password = fakePassword();
  const trace = genericTrace([
    { name: 'connect', output: `${'padding '.repeat(20)}login refused for ${password}, sorry` },
    { name: 'read_config', output: { password, owner: 'ilse@brandvold.no' } },
  ]);

  it('lists findings and places without their values', async () => {
    const { review } = (await openText(trace)).engine;
    const findings = await review.findings(EVERYTHING, 0, 50);
    expect(findings.items.map(({ category, count }) => [category, count])).toEqual([
      ['credential', 2],
      ['email', 1],
    ]);
    const [{ marker }] = findings.items;
    const places = await review.places(marker, 0, 10);
    expect(places.items).toMatchObject([
      { step: 0, stepName: 'connect', file: 'trace.json', line: 2 },
      { step: 1, stepName: 'read_config', line: 3 },
    ]);
    expect(places.items[0].excerpt).toContain(`login refused for [REDACTED:${marker}], sorry`);
    expect(JSON.stringify([findings, places])).not.toMatch(new RegExp(`${password}|brandvold`));
    expect(await review.reveal(marker)).toBe(password);
  });

  it('tallies and filters what was left in', async () => {
    const { review } = (await openText(trace, { rules: { categoriesOff: ['email'] } })).engine;
    expect(await review.tally()).toMatchObject({ hidden: 1, hiddenPlaces: 2, leftIn: 1, found: { email: 1, card: 0 } });
    expect((await review.findings({ ...EVERYTHING, leftIn: true }, 0, 50)).items).toMatchObject([
      { marker: 'email-1' },
    ]);
  });

  it('filters by marker and never by value', async () => {
    const { review } = (await openText(trace)).engine;
    expect((await review.findings({ ...EVERYTHING, text: '[REDACTED:email-1]' }, 0, 50)).total).toBe(1);
    expect((await review.findings({ ...EVERYTHING, text: password }, 0, 50)).total).toBe(0);
  });

  it('gives the last page when asked for one past the end', async () => {
    const calls = Array.from({ length: 120 }, (_, index) => ({ output: `user${index}@brandvold.no` }));
    const page = await (await openText(genericTrace(calls))).engine.review.findings(EVERYTHING, 500, 50);
    expect([page.first, page.items.length, page.total]).toEqual([100, 20, 120]);
  });

  it('counts what each term and pointer matched', async () => {
    const rules = { terms: ['Login refused', 'nowhere'], pointers: ['/output/owner', '/output/ownr'] };
    const { terms, pointers } = await (await openText(trace, { rules })).engine.review.matches();
    expect([...terms.values(), ...pointers.values()]).toEqual([1, 0, 1, 0]);
  });
});

describe('a JSON Pointer', () => {
  const hidden = expect.stringMatching(/^\[REDACTED:field-\d+\]$/);
  const inputUnder = async (pointer: string, input: unknown) =>
    (await copyOf(await openText(genericTrace([{ input }]), { rules: { pointers: [pointer] } })))[0].input;

  it.each([
    [
      '/input/customer/name',
      { customer: { name: 'Ilse', plan: 'gold' } },
      { customer: { name: hidden, plan: 'gold' } },
    ],
    ['/input/*/city', [{ city: 'Tromsø' }, { city: 'Bodø', zip: 'x' }], [{ city: hidden }, { city: hidden, zip: 'x' }]],
    ['/input/1', ['first', 'second'], ['first', hidden]],
    [
      '/input/a',
      { a: { b: ['Ilse', 48213], c: true }, d: 'stays' },
      { a: { b: [hidden, hidden], c: true }, d: 'stays' },
    ],
    ['/input/a~1b/~0', { 'a/b': { '~': 'Ilse' } }, { 'a/b': { '~': hidden } }],
    ['/input/length', [2, 'two'], [2, 'two']],
    ['/input/constructor/name', { kind: 'Object' }, { kind: 'Object' }],
  ])('%s hides what it selects and no more', async (pointer, input, expected) => {
    expect(await inputUnder(pointer, input)).toEqual(expected);
  });

  it('continues into JSON inside strings, which stays JSON', async () => {
    const input = JSON.stringify({ body: JSON.stringify({ name: 'Ilse "B"', plan: 'gold' }) });
    const redacted = await inputUnder('/input/body/name', input);
    expect(JSON.parse(JSON.parse(redacted).body)).toEqual({ name: hidden, plan: 'gold' });
  });

  it('leaves the format’s own fields when the value equals one', async () => {
    const trace = genericTrace([{ input: { word: 'success', wait: 500, key: 'id' } }]);
    const [call] = await copyOf(await openText(trace, { rules: { pointers: ['/input'] } }));
    expect(call).toMatchObject({ id: 'call_0', status: 'success', end_time_ms: 500 });
    expect(call.input).toEqual({ word: hidden, wait: hidden, key: hidden });
  });

  it('lets the value back when it is removed', async () => {
    const opened = await openText(genericTrace([{ input: { name: 'Ilse' } }]), {
      rules: { pointers: ['/input/name'] },
    });
    await opened.engine.core.scan(DEFAULT_RULES);
    expect((await copyOf(opened))[0].input.name).toBe('Ilse');
  });

  it.each(['input/a', '', '/customer/email', '/input/a~2'])('“%s” is refused', (pointer) => {
    expect(pointerFault(pointer)).toMatch(/pointer/);
  });
});

describe('a rules file', () => {
  const file = (fields: object) => JSON.stringify({ format: 'tracefall-rules', version: 1, ...fields });

  it('holds every rule but the kept markers', () => {
    const portable = { categoriesOff: ['ip' as const], terms: ['Ilse'], pointers: ['/input/*'], structureOnly: true };
    const text = writeRuleFile({ ...portable, kept: ['email-1'] });
    expect(text).not.toContain('email-1');
    expect(readRuleFile(text)).toEqual(portable);
  });

  it('adds to the terms in force', () => {
    const loaded = readRuleFile(file({ terms: ['Bodø', 'Ilse'] }));
    expect(mergeRules({ ...DEFAULT_RULES, terms: ['Ilse'] }, loaded).terms).toEqual(['Ilse', 'Bodø']);
  });

  it.each([
    ['private words', /not a Tracefall rules file/],
    ['["private"]', /not a Tracefall rules file/],
    [file({ version: 2, private: 1 }), /version 2.*reads version 1/],
    [file({ terms: 'private' }), /“terms” is wrong. It must be a list/],
    [file({ terms: ['private', ' '] }), /item 2 of “terms” is wrong.*two characters/],
    [file({ pointers: ['private'] }), /item 1 of “pointers” is wrong.*slash/],
    [file({ categoriesOff: ['private'] }), /The kinds are credential/],
    [file({ private: [] }), /unknown field/],
  ])('%s is refused with the fault and none of its text', (text, message) => {
    expect(() => readRuleFile(text)).toThrow(message);
    expect(() => readRuleFile(text)).not.toThrow(/private/);
  });
});

it('an interactive copy’s elements unpack to the very bytes', async () => {
  const text = '</script><!-- é '.repeat(300_000) + randomBytes(2_500_000).toString('base64');
  const markup = await (await packCopy(new Blob([text]), () => undefined)).text();
  const parts = [...markup.matchAll(/>([\w+/=]*)<\/script>/g)].map(([, base64]) => Buffer.from(base64, 'base64'));
  expect(parts.length).toBeGreaterThan(1);
  expect(gunzipSync(Buffer.concat(parts)).toString() === text).toBe(true);
});
