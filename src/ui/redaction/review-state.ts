import { effect, signal } from '@preact/signals';
import { useRef } from 'preact/hooks';
import type { Rules } from '../../model/redaction.ts';
import type { FindingQuery } from '../../model/review.ts';
import { changeRules, rules } from '../../state/redaction.ts';
import { engine, type RemoteEngine } from '../../state/trace.ts';
import { type Query, useQuery } from '../../state/use-query.ts';

interface Browsing extends FindingQuery {
  first: number;
  /** The finding whose places are listed, and the first of them on the page. */
  opened: string | null;
  firstPlace: number;
}

const START: Browsing = { category: null, text: '', leftIn: false, first: 0, opened: null, firstPlace: 0 };

/** It outlives the panel, so that after a jump to one place the next is a click away. */
export const browsing = signal(START);
/** The page's own alert is out of reach behind a modal dialog. */
export const failure = signal('');

// Other files have other findings.
effect(() => {
  if (engine.value) browsing.value = START;
});

export function browse(change: Partial<Browsing>): void {
  browsing.value = { ...browsing.value, ...change };
}

export async function attemptInPanel(action: () => Promise<unknown>): Promise<void> {
  failure.value = '';
  try {
    await action();
  } catch (error) {
    failure.value = error instanceof Error ? error.message : String(error);
  }
}

export function applyRules(change: Partial<Rules>): Promise<void> {
  return attemptInPanel(() => changeRules(change));
}

/** Asking to hide a text undoes an earlier choice that would leave it in. */
export async function addTerms(added: string[]): Promise<void> {
  const markers = rules.value.kept.length > 0 ? await engine.value?.review.markersOf(added) : [];
  const { terms, kept, categoriesOff } = rules.value;
  await changeRules({
    terms: [...new Set([...terms, ...added])],
    kept: kept.filter((marker) => !markers?.includes(marker)),
    categoriesOff: toggled(categoriesOff, 'custom', false),
  });
}

/** The list with the item in it or out of it. */
export function toggled<Item>(list: Item[], item: Item, present: boolean): Item[] {
  const others = list.filter((other) => other !== item);
  return present ? [...others, item] : others;
}

/** For answers with no trace text in them: the last one stays while the rules change, and so does the focus. */
export function useSteadyQuery<T>(ask: (engine: RemoteEngine) => Promise<T>, inputs: unknown[]): Query<T> {
  const query = useQuery(ask, inputs);
  const last = useRef<T | undefined>(undefined);
  last.current = query.value ?? last.current;
  return { ...query, value: last.current };
}
