// Sub-agents that ran side by side start in an order that is chance. They are put in one order before steps are aligned.

import { addTo } from '../../../src/model/maps.ts';
import type { StepTable } from '../../assemble/trace.ts';
import type { Item } from './items.ts';
import { pairFreely } from './parallel.ts';

/** The items directly under each item, and under `undefined` those at the top. */
type Family = Map<Item | undefined, Item[]>;

interface Race {
  siblings: Item[];
  first: number;
  runners: Item[];
}

/** `b` in tree order, with the branches that ran at once in the order that the same branches have in `a`. */
export function orderBranchesLike(steps: StepTable, a: Item[], b: Item[]): Item[] {
  const family = familyOf(b);
  const models = racesIn(steps, familyOf(a));
  for (const [names, races] of racesIn(steps, family)) {
    for (const [index, { siblings, first, runners }] of races.entries()) {
      const model = models.get(names)?.[index];
      if (!model) break;
      pairFreely(model.runners, runners, ({ step }) => steps.nameId[step]).forEach(([, runner], place) => {
        if (runner) siblings[first + place] = runner;
      });
    }
  }
  const ordered: Item[] = [];
  const waiting = family.get(undefined)?.toReversed() ?? [];
  for (let item = waiting.pop(); item; item = waiting.pop()) {
    ordered.push(item);
    for (const child of family.get(item)?.toReversed() ?? []) waiting.push(child);
  }
  return ordered;
}

function familyOf(items: Item[]): Family {
  const family: Family = new Map();
  const ancestors: Item[] = [];
  for (const item of items) {
    const parent = item.depth > 0 ? ancestors[item.depth - 1] : undefined;
    addTo(family, parent, item);
    ancestors[item.depth] = item;
  }
  return family;
}

/** Siblings that overlap in time and of which some have children, listed by the names that took part. */
function racesIn({ startMs, endMs, nameId }: StepTable, family: Family): Map<string, Race[]> {
  const races = new Map<string, Race[]>();
  for (const siblings of family.values()) {
    for (let first = 0, end = 1; first < siblings.length; first = end++) {
      let busyUntil = endMs[siblings[first].step];
      while (end < siblings.length && startMs[siblings[end].step] < busyUntil)
        busyUntil = Math.max(busyUntil, endMs[siblings[end++].step]);
      const runners = siblings.slice(first, end);
      if (runners.length < 2 || !runners.some((runner) => family.has(runner))) continue;
      const names = `${runners.map(({ step }) => nameId[step]).sort()}`;
      addTo(races, names, { siblings, first, runners });
    }
  }
  return races;
}
