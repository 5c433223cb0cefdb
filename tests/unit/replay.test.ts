import { describe, expect, it } from 'vitest';
import { describeBeat, isOutward, type Replay } from '../../src/model/replay.ts';
import { layOut } from '../../src/model/replay-layout.ts';
import { foldMoves, MOST_BEATS } from '../../workers/analyze/replay/fold.ts';
import { pickHighlights } from '../../workers/export/gif-highlights.ts';
import { type OpenOptions, openText } from './support/open.ts';
import { agent, fails, model, repeat, type Sketch, timeline, tool } from './support/sketch.ts';

async function replayOf(roots: Sketch[], options?: OpenOptions) {
  const { engine } = await openText(timeline([roots]), options);
  const replay = await engine.replay.map(0, true);
  return { engine, replay, captions: captionsOf(replay) };
}

const captionsOf = (replay: Replay) => replay.beats.map((beat) => describeBeat(replay, beat));
const callsIn = ({ beats }: Replay) => beats.filter(isOutward).reduce((sum, { count }) => sum + count, 0);

describe('the map', () => {
  it('plays calls and returns in recorded order, with parallel calls overlapping', async () => {
    const slow = tool('slow', {}, { startMs: 200, endMs: 400 });
    const quick = tool('quick', {}, { startMs: 210, endMs: 300 });
    expect((await replayOf([agent('Planner', [slow, quick])])).captions).toEqual([
      'The run starts Planner',
      'Planner calls slow',
      'Planner calls quick',
      'quick returns to Planner',
      'slow returns to Planner',
      'Planner returns to the run',
    ]);
  });

  it('lets a failure travel upwards though the outer clock stopped a moment sooner', async () => {
    const { captions } = await replayOf([
      agent('Clerk', [tool('post', {}, { ...fails('closed'), endMs: 300.4 })], { ...fails('closed'), endMs: 300 }),
    ]);
    expect(captions.slice(2)).toEqual(['post fails', 'Clerk fails']);
  });

  it('keeps the order of the tree without times, and invents no return', async () => {
    const untimed = { startMs: null, endMs: null };
    const { captions } = await replayOf([tool('a', {}, untimed), tool('b', {}, { ...untimed, status: 'pending' })]);
    expect(captions).toEqual(['The run calls a', 'a returns to the run', 'The run calls b; no end is recorded']);
  });

  it('draws a handoff to the agent that it names', async () => {
    const { captions } = await replayOf([
      agent('Triage', [{ kind: 'handoff', name: 'transfer_to_billing' }]),
      agent('Billing', []),
    ]);
    expect(captions[1]).toBe('Triage hands off to Billing');
  });

  it('folds a loop, but not the failure that ends it', async () => {
    const rounds = repeat(5, (round) => [model(), tool('poll', { round }, round === 4 ? fails('gone') : {})]);
    const { engine, replay, captions } = await replayOf([agent('Watcher', rounds)]);
    expect(captions.slice(3, 5)).toEqual([
      'Watcher calls poll, 4 times in a loop',
      'poll returns to Watcher, 4 times in a loop',
    ]);
    expect(captions[replay.beatOfStep[6]]).toBe('Watcher calls poll, 4 times in a loop');
    expect(captions[replay.beatOfStep[10]]).toBe('poll fails');
    expect((await engine.replay.map(0, false)).beats).toHaveLength(22);
  });

  it('leaves plumbing out, and gives it the beat of the call inside it', async () => {
    const wrapper: Sketch = {
      kind: 'other',
      name: 'RunnableSequence',
      flags: ['plumbing'],
      children: [tool('search')],
    };
    const { replay, captions } = await replayOf([agent('Graph', [wrapper])]);
    expect(replay.nodes.map(({ name }) => name)).toEqual(['Run', 'Graph', 'search']);
    expect(captions[replay.beatOfStep[1]]).toBe('Graph calls search');
  });

  it('aggregates a long run without losing a call or a failure', async () => {
    const calls = repeat(3000, (index) => [
      tool(`tool_${(index * index) % 101}`, {}, index === 1700 ? fails('no') : {}),
    ]);
    const { replay } = await replayOf([agent('Busy', calls)], { scan: false });
    expect(replay.stretches).toBeGreaterThan(1);
    expect(replay.beats.length).toBeLessThanOrEqual(MOST_BEATS);
    expect(callsIn(replay)).toBe(3001);
    expect(replay.nodes.at(-1)?.name).toBe('42 other tools');
    const failure = replay.beats.findIndex(({ move }) => move === 'failure');
    expect(replay.nodes[replay.beats[failure].callee].name).toBe(`tool_${(1700 * 1700) % 101}`);

    const highlights = pickHighlights(replay.beats, 24);
    expect(highlights.length).toBeLessThanOrEqual(24);
    expect(highlights).toEqual(expect.arrayContaining([0, failure, replay.beats.length - 1]));

    for (const width of [320, 375, 800]) {
      const { nodes, height } = layOut(replay, width, 300);
      for (const box of nodes) {
        expect(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height).toBe(true);
        const touching = nodes.filter(({ x, y }) => y === box.y && x >= box.x && x < box.x + box.width);
        expect(touching).toEqual([box]);
      }
    }
  });

  it('folds two million moves', () => {
    const routes = Uint32Array.from({ length: 2_000_000 }, (_, at) => Math.imul(at, 2654435761) >>> 27);
    const { groups } = foldMoves(routes, true);
    expect(groups.length).toBeLessThanOrEqual(MOST_BEATS);
    expect(groups.reduce((sum, { count }) => sum + count, 0)).toBe(routes.length);
  });

  it('maps a chain 50,000 deep', async () => {
    const steps = Array.from({ length: 50_000 }, (_, at) => ({
      id: `s${at}`,
      parentId: at ? `s${at - 1}` : null,
      kind: 'agent',
      name: 'Deep',
    }));
    const text = JSON.stringify({ format: 'tracefall', version: 1, runs: [{ id: 'r', steps }] });
    const { engine } = await openText(text, { scan: false });
    expect(captionsOf(await engine.replay.map(0, true))[1]).toBe('Deep starts Deep, 49,999 times');
  });
});

describe('previews', () => {
  it('carry the newest message, the arguments and the error', async () => {
    const input = [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Refund\norder 7' },
    ];
    const output = {
      role: 'assistant',
      tool_calls: [{ id: 'c', function: { name: 'refund', arguments: '{"order":7}' } }],
    };
    const { engine } = await replayOf([model({ input, output }), tool('refund', { order: 7 }, fails('Refused'))]);
    expect(await engine.replay.previews(0, true)).toEqual([
      'Refund order 7',
      'refund(order: 7)',
      'order: 7',
      'Refused',
    ]);
  });

  it('are redacted before they are cut, and follow Structure only', async () => {
    const steps = [
      tool('mail', `${'word '.repeat(30)}maria.lindqvist@northwind-mail.com`, {
        output: 'To maria.lindqvist@northwind-mail.com',
      }),
    ];
    const [call, reply] = await (await replayOf(steps)).engine.replay.previews(0, true);
    expect(call).not.toMatch(/maria|\[RED/);
    expect(reply).toBe('To [REDACTED:email-1]');
    const { engine } = await replayOf(steps, { rules: { structureOnly: true } });
    expect((await engine.replay.previews(0, true)).join()).not.toMatch(/word|maria/);
  });
});
