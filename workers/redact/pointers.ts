import { isFields } from '../../src/model/json.ts';
import { pointerKeys } from '../../src/model/pointer.ts';
import type { StepIndex } from '../../src/model/step.ts';
import { unfold } from '../read/parse.ts';
import type { ByteRange, Source } from '../read/source.ts';
import type { Tick, TraceView } from '../session/context.ts';
import type { PointedValue } from './redaction.ts';

type Locate = (step: StepIndex) => { source: Source; ranges: ByteRange[] }[];

/** The members that a key selects. A string that holds JSON is looked into. */
function members(value: unknown, key: string): unknown[] {
  const holder = unfold(value);
  if (!Array.isArray(holder) && !isFields(holder)) return [];
  if (key === '*') return Object.values(holder);
  // An array's `length` is its own, but not enumerable.
  return Object.prototype.propertyIsEnumerable.call(holder, key) ? [Reflect.get(holder, key)] : [];
}

/** The text of every string and number at or below what the keys select. */
function leavesAt(root: unknown, keys: string[]): Set<string> {
  const waiting = keys.reduce((values, key) => values.flatMap((value) => members(value, key)), [root]);
  const leaves = new Set<string>();
  while (waiting.length > 0) {
    const value = unfold(waiting.pop());
    if (typeof value === 'object') for (const member of members(value, '*')) waiting.push(member);
    else if (value !== undefined && typeof value !== 'boolean' && String(value).trim()) leaves.add(String(value));
  }
  return leaves;
}

/** The values that the user's JSON Pointers select in each step, with the records in which they lie. */
export async function findPointed(
  raw: TraceView,
  pointers: string[],
  locate: Locate,
  tick: Tick,
): Promise<PointedValue[]> {
  const pointed: PointedValue[] = [];
  if (pointers.length === 0) return pointed;
  const paths = pointers.map((pointer) => ({ pointer, keys: pointerKeys(pointer) }));
  const { count } = raw.trace.steps;
  for (let step = 0; step < count; step++) {
    const fields = { ...(await raw.content(step)), name: raw.name(step), label: raw.label(step) };
    for (const { pointer, keys } of paths) {
      const leaves = leavesAt(fields, keys);
      if (leaves.size === 0) continue;
      for (const { source, ranges } of locate(step)) {
        for (const value of leaves) pointed.push({ pointer, value, source, ranges });
      }
    }
    await tick(step / count);
  }
  return pointed;
}
