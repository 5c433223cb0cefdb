import { describe, expect, it } from 'vitest';
import type { ShownEntry, ShownValue, Slice } from '../../src/model/details.ts';
import { NO_STEP } from '../../src/model/step.ts';
import { openText } from './support/open.ts';
import { agent, model, type Sketch, timeline, tool } from './support/sketch.ts';

async function open(...roots: Sketch[]) {
  const { engine } = await openText(timeline([roots]));
  return { ...engine, contentOf: (step: number) => engine.details.content({ run: 0, step }) };
}

function shown(value: ShownValue | null | undefined): unknown {
  if (!value) return value;
  if ('entries' in value) return value.entries.items.map((entry) => [entry.key, shown(entry.value)]);
  return value.type === 'text' ? value.text.items : value.text;
}

const asks = (...calls: [id: string, name: string, input: unknown][]) => ({
  role: 'assistant',
  content: calls.map(([id, name, input]) => ({ type: 'tool_use', id, name, input })),
});

describe('payloads', () => {
  it('unfolds JSON in strings, and keeps big integers and odd keys', async () => {
    const { contentOf } = await open(tool('find', { body: '{"id":12345678901234567891,"__proto__":{"a":[]}}' }));
    expect(shown((await contentOf(0)).input?.value)).toEqual([
      [
        'body',
        [
          ['id', '12345678901234567891'],
          ['__proto__', [['a', '[]']]],
        ],
      ],
    ]);
  });

  it('tells not recorded from empty, and drops terminal codes', async () => {
    const { contentOf } = await open(tool('run', '', { status: 'error', error: '\x1b[1;31mno\x1b[0m such file' }));
    const { input, output, error } = await contentOf(0);
    expect([shown(input?.value), output, error?.items]).toEqual(['', null, 'no such file']);
  });

  it('hands out a long text in stretches that join up and split no marker', async () => {
    const { details, contentOf } = await open(tool('read', 'mail ann@corp-mail.com 😀 '.repeat(6000)));
    const value = (await contentOf(0)).input?.value;
    if (value?.type !== 'text') throw new Error('Expected text');
    const stretches = [value.text];
    for (let { ref, to, total } = value.text; to < total; to = stretches[stretches.length - 1].to) {
      stretches.push(details.more(ref, to, total, false) as Slice<string>);
    }
    expect(stretches.length).toBeGreaterThan(3);
    expect(stretches.map(({ items }) => items).join('')).toBe('mail [REDACTED:email-1] 😀 '.repeat(6000));
    for (const { items } of stretches) expect(items.split('[').length).toBe(items.split(']').length);
  });

  it('sends little of a list of 100,000 items, and its end on demand', async () => {
    const { details, contentOf } = await open(
      tool(
        'list',
        Array.from({ length: 100_000 }, (_, n) => ({ n })),
      ),
    );
    const content = await contentOf(0);
    expect(JSON.stringify(content).length).toBeLessThan(20_000);
    if (content.input?.value.type !== 'list') throw new Error('Expected a list');
    const { ref, to, total } = content.input.value.entries;
    const end = details.more(ref, to, total, true) as Slice<ShownEntry[]>;
    expect(shown(end.items.at(-1)?.value)).toEqual([['n', '99999']]);
  });

  it('opens long texts, lists and conversations at a search hit', async () => {
    const long = `${'hay '.repeat(50_000)}a "Needle" ${'hay '.repeat(50_000)}`;
    const rows = Array.from({ length: 900 }, (_, n) => ({ role: 'user', content: n === 700 ? long : 'hay' }));
    const { details } = await open(agent('A', [tool('read', long), tool('list', { rows }), model({ input: rows })]));
    for (const step of [1, 2, 3]) {
      const sent = async (sought: string) => {
        const { input } = await details.content({ run: 0, step }, sought);
        return JSON.stringify(input?.messages ?? input?.value);
      };
      expect(await sent('')).not.toContain('Needle');
      expect(await sent('a "needle')).toContain('Needle');
      expect((await sent('a "needle')).length).toBeLessThan(30_000);
    }
  });

  it('opens what is folded for its depth, down to the hit and no further', async () => {
    const buried = (leaf: string) => Array.from({ length: 30 }).reduce((inner) => ({ inner }), leaf);
    const { details } = await open(tool('read', [buried('hay'), JSON.stringify(buried('a "Needle"'))]));
    const sent = JSON.stringify((await details.content({ run: 0, step: 0 }, 'a "needle')).input);
    expect([sent.includes('Needle'), sent.includes('hay')]).toEqual([true, false]);
  });

  it('hands out nothing that was kept before redaction was switched on, and copies redacted', async () => {
    const { core, details, contentOf } = await open(tool('read', 'ann@corp-mail.com '.repeat(2000)));
    core.setRedacting(false);
    const value = (await contentOf(0)).input?.value;
    if (value?.type !== 'text') throw new Error('Expected text');
    expect(value.text.items).toContain('ann@');
    for (const what of ['input', 'records'] as const)
      expect(await (await details.copy({ run: 0, step: 0 }, what)).text()).toMatch(
        /^(?!.*ann@).*\[REDACTED:email-1\]/s,
      );
    core.setRedacting(true);
    expect(() => details.more(value.text.ref, value.text.to, value.text.total, false)).toThrow('changed');
  });
});

describe('conversations', () => {
  const question = { role: 'user', content: 'Weather in Oslo and Rome?' };
  const reply = asks(['a', 'weather', { city: 'Oslo' }], ['b', 'weather', { city: 'Rome' }], ['c', 'never_ran', {}]);
  const result = { role: 'tool', tool_call_id: 'a', content: 'rain' };
  const run = agent('Planner', [
    model({ input: [question], output: reply }),
    tool('weather', { city: 'Rome' }, { children: [model({ input: 'Inner', output: 'Sunny' })] }),
    tool('weather', { city: 'Oslo' }),
    model({ input: [question, reply, result] }),
    tool('notify', {}),
  ]);

  it('links requests to the steps with their input, and back past a subagent', async () => {
    const { contentOf } = await open(run);
    expect((await contentOf(1)).output?.messages?.items[0].parts.items).toMatchObject([
      { step: 4 },
      { step: 2 },
      { step: NO_STEP },
    ]);
    expect((await contentOf(4)).askedBy).toMatchObject([{ step: 1 }]);
  });

  it('names no asker whose reply is not recorded', async () => {
    const { contentOf } = await open(run);
    expect(await contentOf(6)).toMatchObject({ askedBy: [], follows: [{ step: 5 }] });
  });

  it('folds what the call before showed, and names and links a result', async () => {
    const { contentOf } = await open(run);
    expect((await contentOf(5)).input?.messages).toMatchObject({
      from: 2,
      total: 3,
      items: [{ role: 'tool', parts: { items: [{ name: 'weather', step: 4 }] } }],
    });
  });
});
