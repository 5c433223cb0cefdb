// Which steps of a run the waterfall lists, and at what level.

import type { RunSummary } from './run.ts';
import { countFitting } from './sorted.ts';
import { durationOf, Flag, isFailure, isFailureOrigin, Status, type StepColumns, type StepIndex } from './step.ts';

/** Kinds, phases and statuses are bit sets of their codes; 0 lets all through. */
export interface Filter {
  kinds: number;
  phases: number;
  statuses: number;
  minMs: number;
}

export const NO_FILTER: Filter = { kinds: 0, phases: 0, statuses: 0, minMs: 0 };

export interface RowOptions {
  filter: Filter;
  /** Each has a 1, by step index, at the steps that it lets through. */
  masks: Uint8Array[];
  hidePlumbing: boolean;
  /** Listed whatever the filters say. */
  forced: StepIndex;
  /** Rows at this level or deeper start collapsed. */
  collapseFrom: number;
  /** By serial number: the user's own choice of collapsed or not. */
  toggled: ReadonlyMap<number, boolean>;
}

export const Row = { parent: 1, collapsed: 2, /** Listed only as the ancestor of a match. */ context: 4 } as const;

/** Columns with one entry a row. `steps` ascends. */
export interface Rows {
  steps: Uint32Array;
  level: Uint32Array;
  /** The row above in the tree, or -1. */
  parentRow: Int32Array;
  /** Its place among its siblings, from 1. */
  position: Uint32Array;
  /** By row plus one, so that entry 0 counts the top level. */
  childCount: Uint32Array;
  state: Uint8Array;
}

type Span = Pick<RunSummary, 'firstStep' | 'stepCount'>;

export function isHideable(steps: StepColumns, step: StepIndex): boolean {
  return (steps.flags[step] & Flag.plumbing) !== 0 && !isFailureOrigin(steps, step);
}

/** A rejected check is filed under failed, though it ran. */
export function statusOf(steps: StepColumns, step: StepIndex): number {
  return isFailure(steps, step) ? Status.error : steps.status[step];
}

const MATCHES = 1;
const LISTED = 2;
const HAS_LISTED = 4;

export function listRows(steps: StepColumns, { firstStep: first, stepCount: count }: Span, options: RowOptions): Rows {
  const marks = markListed(steps, first, count, options);
  const rows = new Uint32Array(count);
  const level = new Uint32Array(count);
  const parentRow = new Int32Array(count);
  const position = new Uint32Array(count);
  const childCount = new Uint32Array(count + 1);
  const state = new Uint8Array(count);
  let length = 0;
  let above = -1;
  for (let step = first; step < first + count; step++) {
    const mark = marks[step - first];
    if (!(mark & LISTED)) continue;
    while (above >= 0 && step >= rows[above] + steps.size[rows[above]]) above = parentRow[above];
    const row = length++;
    rows[row] = step;
    parentRow[row] = above;
    level[row] = above < 0 ? 1 : level[above] + 1;
    position[row] = ++childCount[above + 1];
    state[row] = mark & MATCHES ? 0 : Row.context;
    if (!(mark & HAS_LISTED)) continue;
    const collapsed = options.toggled.get(steps.serial[step]) ?? level[row] >= options.collapseFrom;
    state[row] |= collapsed ? Row.parent | Row.collapsed : Row.parent;
    if (collapsed) step += steps.size[step] - 1;
    else above = row;
  }
  return { steps: rows.subarray(0, length), level, parentRow, position, childCount, state };
}

function markListed(steps: StepColumns, first: number, count: number, options: RowOptions): Uint8Array {
  const { kinds, phases, statuses, minMs } = options.filter;
  const { masks, hidePlumbing, forced } = options;
  const marks = new Uint8Array(count);
  for (let step = first + count - 1; step >= first; step--) {
    let matches =
      (kinds === 0 || (kinds >> steps.kind[step]) & 1) &&
      (phases === 0 || (phases >> steps.phase[step]) & 1) &&
      (statuses === 0 || (statuses >> statusOf(steps, step)) & 1) &&
      (minMs === 0 || durationOf(steps, step) >= minMs);
    for (let mask = 0; matches && mask < masks.length; mask++) matches = masks[mask][step] === 1;
    let mark = marks[step - first] | (matches ? MATCHES : 0);
    if (step === forced || (mark !== 0 && !(hidePlumbing && isHideable(steps, step)))) mark |= LISTED;
    marks[step - first] = mark;
    if (mark & (LISTED | HAS_LISTED) && steps.parent[step] >= 0) marks[steps.parent[step] - first] |= HAS_LISTED;
  }
  return marks;
}

/** The row of a step or, when it is not listed, the last row before it. -1 when there is none. */
export function rowAtOrBefore({ steps }: Rows, step: StepIndex): number {
  return countFitting(steps.length, (row) => steps[row] <= step) - 1;
}
