import { computed } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { Fragment } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Slice } from '../../model/details.ts';
import { plural } from '../../model/format.ts';
import { attempt } from '../../state/notices.ts';
import { hits, query } from '../../state/search.ts';
import { engine, selectedStep } from '../../state/trace.ts';

/** The search's text while the selected step holds it. Long values open where it is. */
export const sought = computed(() => (hits.value.found[selectedStep.value] ? query.value : ''));

/** Nearer ends are reached soon enough a stretch at a time. */
const FAR_ITEMS = 200;
const FAR_CHARACTERS = 30_000;

interface PagedProps<Items> {
  slice: Slice<Items>;
  /** What it counts, such as "item". */
  unit: string;
  /** Said of what lies before the first stretch. */
  before?: string;
  children(items: Items, from: number): ComponentChildren;
}

/** In order. Texts that touch become one, so that a word or a Markdown block is not left in two halves. */
function withStretch<Items>(shown: Slice<Items>[], more: Slice<Items>): Slice<Items>[] {
  if (shown.some(({ from, to }) => from < more.to && more.from < to)) return shown;
  const joined: Slice<Items>[] = [];
  for (const next of [...shown, more].sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last?.to !== next.from || typeof last.items !== 'string') joined.push(next);
    else joined[joined.length - 1] = { ...last, to: next.to, items: (last.items + next.items) as Items };
  }
  return joined;
}

function Stretches<Items>({ slice, unit, before = '', children }: PagedProps<Items>) {
  const [stretches, setStretches] = useState(slice.to > slice.from ? [slice] : []);
  const [latest, setLatest] = useState(-1);
  const landing = useRef<HTMLSpanElement>(null);
  // The button that was pressed is gone, so focus moves to what it brought.
  useLayoutEffect(() => landing.current?.focus({ preventScroll: true }), [latest]);

  const load = (from: number, end: number, last: boolean) =>
    attempt(async () => {
      const more = (await engine.value?.details.more(slice.ref, from, end, last)) as Slice<Items>;
      setStretches((shown) => withStretch(shown, more));
      setLatest(more.from);
    });

  const gap = (from: number, end: number) => {
    if (from >= end) return null;
    const far = end - from > (unit === 'character' ? FAR_CHARACTERS : FAR_ITEMS);
    const earlier = end <= slice.from;
    const counted = plural(end - from, earlier ? `earlier ${unit}` : from === 0 ? unit : `more ${unit}`);
    return (
      <span class="gap">
        <button type="button" class="link" onClick={() => load(from, end, false)}>
          {far ? 'Show more' : `Show ${counted}`}
        </button>
        {far && end === slice.total && (
          <button type="button" class="link" onClick={() => load(from, end, true)}>
            Show the end
          </button>
        )}
        <span>{(earlier && before) || (far && counted)}</span>
      </span>
    );
  };

  return (
    <>
      {stretches.map(({ from, to, items }, index) => (
        <Fragment key={from}>
          {gap(stretches[index - 1]?.to ?? 0, from)}
          {from <= latest && latest < to && <span ref={landing} tabIndex={-1} class="landing" />}
          {children(items, from)}
        </Fragment>
      ))}
      {gap(stretches.at(-1)?.to ?? 0, slice.total)}
    </>
  );
}

/** Shows the stretch that came with the answer, and buttons that fetch the rest from the worker. */
export function Paged<Items>(props: PagedProps<Items>) {
  const { slice, children } = props;
  return slice.from === 0 && slice.to === slice.total ? (
    children(slice.items, 0)
  ) : (
    <Stretches key={slice.ref} {...props} />
  );
}
