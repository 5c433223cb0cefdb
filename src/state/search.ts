import { batch, effect, signal } from '@preact/signals';
import type { EngineEvent } from '../model/engine.ts';
import { shorten } from '../model/format.ts';
import { literalPattern } from '../model/search.ts';
import { narrate } from './narration.ts';
import { attempt } from './notices.ts';
import { engine, overview, revision, runIndex, selectedStep, selectStep } from './trace.ts';
import { revealRequests, selectNext } from './waterfall.ts';

const TYPING_PAUSE_MS = 30;
const LONGEST_SPOKEN_NAME = 100;

export const query = signal('');
/** What is highlighted wherever trace text is shown. */
export const highlight = signal<RegExp | null>(null);
/** `found` has a 1 at each step, of any run, that holds the query. */
export const hits = signal({ found: new Uint8Array(0), count: 0, state: 'done' as 'running' | 'done' | 'stopped' });
/** Counts up whenever the user steps to a hit, though it may be the same one. */
export const hitVisits = signal(0);

let latest = 0;
/** Set when the user asked for a hit before there was one. */
let awaitedHit: 1 | -1 | undefined;

export function searchFor(text: string): void {
  query.value = text;
}

/** The nearest hit that way in any run, going round at the end; -1 when there is none. */
function hitBeyond(found: Uint8Array, step: number, direction: 1 | -1): number {
  const ahead = direction > 0 ? found.indexOf(1, step + 1) : found.subarray(0, step).lastIndexOf(1);
  if (ahead >= 0) return ahead;
  return direction > 0 ? found.indexOf(1) : found.lastIndexOf(1);
}

export function selectHit(direction: 1 | -1): void {
  const { found, count, state } = hits.value;
  awaitedHit = count === 0 && state === 'running' ? direction : undefined;
  if (count === 0) return;
  batch(() => {
    hitVisits.value++;
    // The first hit is one of this run if it has any, wherever the selection stands in it.
    if (!found[selectedStep.value] && selectNext(direction, (step) => found[step] === 1)) return;
    selectStep(hitBeyond(found, selectedStep.value, direction));
    revealRequests.value++;
  });
  // A row is read out only while the rows have focus.
  if (document.activeElement?.id !== 'waterfall') attempt(nameSelected);
}

async function nameSelected(): Promise<void> {
  const asked = revision.value;
  const texts = await engine.value?.core.stepTexts([selectedStep.value]);
  if (texts && asked === revision.value) narrate('hit', shorten(texts[0].name, LONGEST_SPOKEN_NAME));
}

export function takeHits({ search, steps, done }: Extract<EngineEvent, { type: 'hits' }>): void {
  if (search !== latest) return;
  const { found, count } = hits.value;
  for (const step of steps) found[step] = 1;
  hits.value = { found, count: count + steps.length, state: done ? 'done' : 'running' };
  if (awaitedHit) selectHit(awaitedHit);
}

effect(() => {
  const [remote, text, count] = [engine.value, query.value, overview.value?.stepCount];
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
      remote?.core.search(search, text, runIndex.value).catch((error) => {
        if (search === latest) hits.value = { ...hits.value, state: 'stopped' };
        throw error;
      }),
    );
  }, TYPING_PAUSE_MS);
  return () => clearTimeout(timer);
});
