// Which of several simultaneous calls started first is chance, and so no difference between runs.

import { addTo } from '../../../src/model/maps.ts';
import type { StepTable } from '../../assemble/trace.ts';
import { isToolLike } from '../statistics/calls.ts';
import type { Item } from './items.ts';

export type Row = [before: Item | undefined, after: Item | undefined];

/** Pairs neighbouring tool calls afresh, regardless of order, where either run made them all at once. */
export function repairParallelCalls(steps: StepTable, rows: Row[]): Row[] {
  const isCall = (item?: Item) => !item || isToolLike(steps, item.step);
  const repaired: Row[] = [];
  for (let first = 0; first < rows.length; ) {
    let end = first;
    while (end < rows.length && rows[end].every(isCall)) end++;
    const block = rows.slice(first, Math.max(end, first + 1));
    const [a, b] = [0, 1].map((side) => block.flatMap((row) => row[side] ?? []));
    for (const row of overlap(steps, a) || overlap(steps, b) ? pairFreely(a, b) : block) repaired.push(row);
    first += block.length;
  }
  return repaired;
}

function overlap({ startMs, endMs }: StepTable, items: Item[]): boolean {
  let busyUntil = Number.NEGATIVE_INFINITY;
  const joinsIn = ({ step, depth }: Item, index: number) => {
    const joins = index === 0 || (depth === items[0].depth && startMs[step] < busyUntil);
    busyUntil = Math.max(busyUntil, endMs[step]);
    return joins;
  };
  return items.length > 1 && items.every(joinsIn);
}

/** Pairs those that are alike, first where their inputs agree too. The rows keep the order of `a`. */
export function pairFreely(a: Item[], b: Item[], likeness = ({ shape }: Item) => shape): Row[] {
  const rows = a.map((item): Row => [item, undefined]);
  const free = new Set(b);
  for (const keyOf of [(item: Item) => `${likeness(item)} ${item.input}`, (item: Item) => `${likeness(item)}`]) {
    const waiting = new Map<string, Item[]>();
    for (const item of [...free].reverse()) addTo(waiting, keyOf(item), item);
    a.forEach((item, index) => {
      const partner = rows[index][1] ?? waiting.get(keyOf(item))?.pop();
      rows[index][1] = partner;
      if (partner) free.delete(partner);
    });
  }
  return rows.concat([...free].map((item): Row => [undefined, item]));
}
