import MarkdownIt, { type Token } from 'markdown-it';
import { describe, expect, test } from 'vitest';
import type { Story } from '../../src/model/story.ts';
import { deedOf, inThePast } from '../../workers/analyze/story/deeds.ts';
import { type Line, openLines, repeated } from './support/lines.ts';

const cardsOf = (story: Story) => story.sections.flatMap(({ cards }) => cards);
const told = (story: Story) => cardsOf(story).map((card) => `${card.pill}: ${card.title} ${card.repeats}`.trim());
const tell = async (lines: Line[]) => (await openLines(lines)).engine.story.story(0);

test.each([
  ['search_product_catalog', 'searched the product catalog'],
  ['getWeather', 'got the weather'],
  ['mcp__crm__lookup_order', 'looked up the order'],
  ['web_search', 'searched the web'],
  ['github_create_issue', 'created the issue'],
  ['query_db', 'queried the DB'],
  ['post_to_ledger', 'posted to ledger'],
  ['refund_status', null],
  ['[REDACTED:custom-1]_search', null],
])('%s reads as %j', (name, words) => {
  const deed = deedOf(name);
  expect(deed && inThePast(deed)).toBe(words);
});

describe('a story', () => {
  test('tells the request, the steps that matter and the answer', async () => {
    const story = await tell([
      ['agent a', { input: [{ role: 'user', content: 'Any lamps?' }] }],
      ['  other RunnableSequence', { flags: ['plumbing'] }],
      '    model m',
      '  tool search_catalog: 503',
      '  tool search_catalog: 503',
      ['  tool search_catalog', { input: { q: 'lamp' }, output: { products: [{ name: 'Arc' }, { name: 'Orb' }] } }],
      ['  tool get_stock', { output: [] }],
      ['  model m', { output: 'Two, but none in stock.' }],
      ['  validation check_reply', { result: 'valid', judges: '7' }],
    ]);
    expect([story.request, story.answer]).toEqual(['Any lamps?', 'Two, but none in stock.']);
    expect(told(story)).toEqual([
      'Failed: Tried to search the catalog tried twice',
      'Worked: Searched the catalog',
      'Returned nothing: Got the stock',
      'Worked: Wrote the answer',
    ]);
    const [failed, found, , answer] = cardsOf(story);
    expect(failed.why).toMatchObject({ title: 'Why this failed', message: '503' });
    expect([found.about, found.outcome]).toEqual(['q: lamp', 'It returned 2 products: Arc, Orb.']);
    expect(answer.checks.map((check) => check.title)).toEqual(['Checked the reply']);
  });

  test('folds a cycle', async () => {
    const story = await tell(repeated(4, () => ['tool run_tests', 'tool edit_file']));
    expect(told(story)).toEqual(['Not judged: Ran the tests 4 times', 'Not judged: Edited a file 4 times']);
  });

  test('stays short at 5,000 steps, and keeps the cause and every call', async () => {
    const work = repeated(2500, (n) => ['  model m', `  tool tool_${(n * n) % 97}`]);
    const story = await tell(['agent a: failed', ...work, '  tool save_file: disk full']);
    const cards = cardsOf(story);
    expect(cards.length).toBeLessThanOrEqual(26);
    expect(cards.flatMap((card) => card.steps)).toHaveLength(2501);
    expect(cards.at(-1)?.why?.message).toBe('disk full');
  });

  test('groups an MCP session by gaps of more than two seconds', async () => {
    const at = (name: string, startMs: number, more = {}): Line => [
      `tool ${name}`,
      { phase: 'mcp', startMs, endMs: startMs + 100, ...more },
    ];
    const story = await tell([
      at('a', 0),
      at('b', 2100, { result: 'empty' }),
      at('c: no', 4201),
      at('d', 5000, { status: 'pending' }),
    ]);
    expect(story.sections.map(({ cards }) => cards.map((card) => card.pill))).toEqual([
      ['Completed', 'Returned no usable data'],
      ['Failed', 'In progress'],
    ]);
  });
});

describe('what is handed over', () => {
  const address = ['ada', 'example.org'].join('@');
  const lines: Line[] = [
    ['agent a: failed', { input: 'Refund the teapot' }],
    ['  tool get_order', { input: { item: 'teapot' }, output: 'teapot, blue' }],
    [`  tool refund: no account for ${address}`, { input: { to: address } }],
  ];

  async function everything(rules = {}) {
    const { engine } = await openLines(lines, { name: `Help for ${address}` }, { rules });
    engine.core.setRedacting(false);
    const { name, blob } = await engine.story.markdown(0);
    const reports = [await engine.story.report(0, false), await engine.story.report(0, true)];
    return [`${name}${await blob.text()}`, await engine.story.prompt(0), ...reports.map((one) => JSON.stringify(one))];
  }

  test('is redacted with the switch off, and says so', async () => {
    for (const text of await everything()) {
      expect(text).not.toMatch(/\bada\b|example/);
      expect(text).toContain('no account for [REDACTED:email-1]');
      expect(text).toContain('Redacted by Tracefall');
    }
  });

  test('holds payloads in the report only when asked', async () => {
    const [, , plain, full] = await everything();
    expect(plain).not.toContain('teapot');
    expect(full).toContain('teapot, blue');
  });

  test('honours Structure only', async () => {
    for (const text of await everything({ structureOnly: true })) {
      expect(text).not.toMatch(/teapot|no account|help.for/i);
      expect(text).toContain('structure only');
    }
  });

  test.each([
    '[x](http://a.test) ![y](http://a.test) <img src=x> @octocat #12',
    '```\n</details>\n# big `` www.a.test ~~~ \\` *b* _c_',
    '`a ``` b\r````\r<b> | :smile: &lt; a.test/x GH-7',
  ])('keeps %j inert in Markdown', async (hostile) => {
    const step = { name: hostile, error: hostile, input: hostile, status: 'error' };
    const { engine } = await openLines(['agent a: failed', ['  tool t', step]], { name: hostile });
    const flat = (tokens: Token[]): Token[] => tokens.flatMap((token) => [token, ...flat(token.children ?? [])]);
    for (const text of [await (await engine.story.markdown(0)).blob.text(), await engine.story.prompt(0)]) {
      const tokens = flat(new MarkdownIt({ html: true, linkify: true }).parse(text, {}));
      const contents = (type: string) => tokens.filter((token) => token.type === type).map((token) => token.content);
      expect([...contents('link_open'), ...contents('image'), ...contents('html_inline')]).toEqual([]);
      expect(contents('html_block').join('')).toBe('<details><summary>Step 2 (root cause)</summary>\n</details>\n');
      expect(contents('text').join(' ')).not.toMatch(/[@#<`*~]|www|:smile|GH-7/);
      expect(contents('fence')).toContain(`${hostile.replaceAll('\r', '\n')}\n`);
    }
  });

  test('fits an issue, and says what it cut', async () => {
    const big = '`'.repeat(5000);
    const failing = repeated(3000, (n) => [
      [`  tool ${'long_name_'.repeat(8)}${n}: ${n < 20 ? big : 'no'}`, { input: n < 20 ? big : n }],
    ]);
    const { engine } = await openLines(['agent a: failed', ...failing]);
    const text = await (await engine.story.markdown(0)).blob.text();
    expect(text.length).toBeLessThan(65_000);
    expect(text).toContain('<- root cause');
    expect(text).toMatch(/Cut for length: [\d,]+ of 3,001 steps/);
    expect(text).toMatch(/Cut for length: the details of [\d,]+ more failing steps/);
    expect(text).toContain('(the first 2,000 of 5,000 characters)');
  });
});

test('a story can be cancelled while its steps are chosen', async () => {
  const { engine, session } = await openLines(['agent a', '  tool t']);
  session.task = (_, work) => work(() => Promise.reject(new Error('Cancelled.')));
  await expect(engine.story.story(0)).rejects.toThrow('Cancelled.');
  await expect(engine.story.report(0, false)).rejects.toThrow('Cancelled.');
});
