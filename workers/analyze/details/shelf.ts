import type { Slice } from '../../../src/model/details.ts';
import { shorten } from '../../../src/model/format.ts';
import { literalPattern } from '../../../src/model/search.ts';
import { holds } from '../../session/search.ts';

/** What one answer may still hold. Once it is spent, values come as stubs that open on demand. */
export interface Budget {
  entries: number;
  characters: number;
}

export function newBudget(): Budget {
  return { entries: 300, characters: 40_000 };
}

const NEXT_CHARACTERS = 30_000;
const LAST_CHARACTERS = 4000;
const STUB_CHARACTERS = 160;
const BEFORE_HIT = 60;
const NEXT_ITEMS = 200;
const LAST_ITEMS = 20;
/** Longer than any redaction marker. */
const LOOK_BACK = 100;

/** The nearest place at or before `at` that splits neither a marker nor a character. */
function cutNear(text: string, at: number): number {
  if (at >= text.length) return text.length;
  const from = Math.max(0, at - LOOK_BACK);
  return from + shorten(text.slice(from, at + 1), at - from).length - 1;
}

type Cutter = (from: number, end: number, last: boolean) => Slice<unknown>;

/** Refs are never reused, so a late request cannot be answered from another step's content. */
let nextRef = 1;
const WHOLE = 0;

/** Keeps the long texts and lists of the step on show, and hands them out a stretch at a time. */
export class Shelf {
  private readonly cutters = new Map<number, Cutter>();
  private readonly hit: RegExp;

  /** A text or list whose first stretch would not show `sought` opens where it is. */
  constructor(readonly sought: string) {
    this.hit = new RegExp(literalPattern(sought), 'i');
  }

  more(ref: number, from: number, end: number, last: boolean): Slice<unknown> | undefined {
    return this.cutters.get(ref)?.(from, end, last);
  }

  text(text: string, limit: number, budget: Budget): Slice<string> {
    const allowed = Math.max(STUB_CHARACTERS, Math.min(limit, budget.characters));
    // A few characters are not worth a button.
    const endFrom = (from: number) =>
      text.length - from <= allowed * 1.25 ? text.length : cutNear(text, from + allowed);
    const hitAt = text.search(this.hit);
    const start = hitAt > BEFORE_HIT && hitAt + this.sought.length > endFrom(0) ? cutNear(text, hitAt - BEFORE_HIT) : 0;
    const to = endFrom(start);
    budget.characters -= to - start;
    const stretch = (from: number, end: number) => ({
      from,
      to: end,
      total: text.length,
      items: text.slice(from, end),
    });
    return this.keep(stretch(start, to), (from, end, last) =>
      last
        ? stretch(Math.max(from, cutNear(text, Math.max(0, end - LAST_CHARACTERS))), end)
        : stretch(from, Math.min(end, cutNear(text, from + NEXT_CHARACTERS))),
    );
  }

  /** The first `limit` of `sources` from `start` on; `show` is called only for those that are asked for. */
  list<Item>(
    sources: readonly unknown[],
    show: (index: number, budget: Budget) => Item,
    limit: number,
    budget: Budget,
    start = 0,
  ): Slice<Item[]> {
    const total = sources.length;
    const holdsHit = (source: unknown) => holds(source, this.hit);
    const seeks = this.sought && (start > 0 || total > limit);
    const hitAt = seeks && !sources.slice(start, start + limit).some(holdsHit) ? sources.findIndex(holdsHit) : -1;
    const first = hitAt < 0 ? start : hitAt;
    const stretch = (from: number, to: number, allowance: Budget) => {
      allowance.entries -= to - from;
      return { from, to, total, items: Array.from({ length: to - from }, (_, index) => show(from + index, allowance)) };
    };
    // What would have stayed folded opens for the hit alone.
    const shown = limit || Number(hitAt >= 0);
    return this.keep(stretch(first, Math.min(total, first + shown), budget), (from, end, last) => {
      const allowance = { entries: NEXT_ITEMS * 8, characters: NEXT_CHARACTERS * 3 };
      return last
        ? stretch(Math.max(from, end - LAST_ITEMS), end, allowance)
        : stretch(from, Math.min(end, from + NEXT_ITEMS), allowance);
    });
  }

  private keep<Items>(
    first: Omit<Slice<Items>, 'ref'>,
    cut: (from: number, end: number, last: boolean) => Omit<Slice<Items>, 'ref'>,
  ): Slice<Items> {
    if (first.from === 0 && first.to === first.total) return { ...first, ref: WHOLE };
    const ref = nextRef++;
    this.cutters.set(ref, (from, end, last) => ({ ...cut(from, end, last), ref }));
    return { ...first, ref };
  }
}
