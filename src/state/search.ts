import { batch, effect, signal } from '@preact/signals';
import type { EngineEvent } from '../model/engine.ts';
import { literalPattern } from '../model/search.ts';
import { attempt } from './notices.ts';
import { engine, overview, revision, runIndex } from './trace.ts';
import { selectNext } from './waterfall.ts';

const TYPING_PAUSE_MS = 30;

export const query = signal('');
/** What is highlighted wherever trace text is shown. */
export const highlight = signal<RegExp | null>(null);
/** `found` has a 1 at each step that holds the query. */
export const hits = signal({ found: new Uint8Array(0), count: 0, state: 'done' as 'running' | 'done' | 'stopped' });

let latest = 0;
/** Set when the user asked for a hit before there was one. */
let awaitedHit: 1 | -1 | undefined;

export function searchFor(text: string): void {
  query.value = text;
}

export function selectHit(direction: 1 | -1): void {
  const { found, state } = hits.value;
  const selected = selectNext(direction, (step) => found[step] === 1);
  awaitedHit = !selected && state === 'running' ? direction : undefined;
}

export function takeHits({ search, steps, done }: Extract<EngineEvent, { type: 'hits' }>): void {
  if (search !== latest) return;
  const { found, count } = hits.value;
  for (const step of steps) found[step] = 1;
  hits.value = { found, count: count + steps.length, state: done ? 'done' : 'running' };
  if (awaitedHit) selectHit(awaitedHit);
}

effect(() => {
  const [remote, text, run, count] = [engine.value, query.value, runIndex.value, overview.value?.stepCount];
  // What can be found changes with the redaction.
  void revision.value;
  const search = ++latest;
  awaitedHit = undefined;
  batch(() => {
    highlight.value = text ? new RegExp(`(${literalPattern(text)})`, 'i') : null;
    hits.value = { found: new Uint8Array(text ? (count ?? 0) : 0), count: 0, state: text ? 'running' : 'done' };
  });
  const timer = setTimeout(async () => {
    await attempt(() =>
      remote?.core.search(search, text, run).catch((error) => {
        if (search === latest) hits.value = { ...hits.value, state: 'stopped' };
        throw error;
      }),
    );
  }, TYPING_PAUSE_MS);
  return () => clearTimeout(timer);
});
