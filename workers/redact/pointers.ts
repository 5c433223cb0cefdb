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

type Selections = Map<string, { step: StepIndex; value: string }[]>;

/** Selecting reads every step, and a change to some other rule must not cost that again. */
const latestSelections = new WeakMap<TraceView, Selections>();

/** The values that each pointer selects, step by step. */
export async function selectedBy(raw: TraceView, pointers: string[], tick: Tick): Promise<Selections> {
  const known = latestSelections.get(raw);
  const selections: Selections = new Map(pointers.map((pointer) => [pointer, known?.get(pointer) ?? []]));
  const fresh = [...selections]
    .filter(([pointer]) => !known?.has(pointer))
    .map(([pointer, selected]) => ({ keys: pointerKeys(pointer), selected }));
  const { count } = raw.trace.steps;
  for (let step = 0; fresh.length > 0 && step < count; step++) {
    const fields = { ...(await raw.content(step)), name: raw.name(step), label: raw.label(step) };
    for (const { keys, selected } of fresh) for (const value of leavesAt(fields, keys)) selected.push({ step, value });
    await tick(step / count);
  }
  latestSelections.set(raw, selections);
  return selections;
}

/** The values that the user's JSON Pointers select, with the records in which they lie. */
export async function findPointed(
  raw: TraceView,
  pointers: string[],
  locate: Locate,
  tick: Tick,
): Promise<PointedValue[]> {
  return [...(await selectedBy(raw, pointers, tick))].flatMap(([pointer, selected]) =>
    selected.flatMap(({ step, value }) => locate(step).map((place) => ({ pointer, value, ...place }))),
  );
}
