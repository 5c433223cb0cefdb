import { Change, type Comparison } from '../../../src/model/compare.ts';
import { isFailure, Kind, NO_STEP } from '../../../src/model/step.ts';
import type { Run, StepTable, Trace } from '../../assemble/trace.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { bareModelName } from '../model-name.ts';
import { spentIn } from '../statistics/usage.ts';
import { align } from './align.ts';
import { orderBranchesLike } from './branches.ts';
import { FIELDS } from './comparable.ts';
import { chooseSteps, type Item, readItems, UNRECORDED } from './items.ts';
import { type Row, repairParallelCalls } from './parallel.ts';
import { readSetting } from './setting.ts';
import type { Setting } from './volatile.ts';

/** How much of the work is done once the setting is read, and once the steps are. */
const SETTING_SHARE = 0.2;
const READING_SHARE = 0.8;

export interface Compared {
  comparison: Comparison;
  setting: Setting;
}

export async function compareRuns(raw: TraceView, before: Run, after: Run, tick: Tick): Promise<Compared> {
  const { trace } = raw;
  const acrossFormats = before.format !== after.format;
  const chosen = chooseSteps(trace, [before, after], acrossFormats);
  const total = chosen[0].length + chosen[1].length;
  const setting = await readSetting(raw, [before, after], (done) => tick(SETTING_SHARE * done));
  let read = 0;
  const onRead = () => tick(SETTING_SHARE + ((READING_SHARE - SETTING_SHARE) * ++read) / total);
  const a = await readItems(raw, chosen[0], acrossFormats, setting, onRead);
  const b = orderBranchesLike(trace.steps, a, await readItems(raw, chosen[1], acrossFormats, setting, onRead));
  const partners = await align(a, b, (done) => tick(READING_SHARE + (1 - READING_SHARE) * done));
  const rows = repairParallelCalls(trace.steps, toRows(a, b, partners));

  const changes = Uint8Array.from(rows, ([x, y]) => (x && y ? changesBetween(trace, x, y, acrossFormats) : 0));
  const comparison: Comparison = {
    before: Int32Array.from(rows, ([x]) => x?.step ?? NO_STEP),
    after: Int32Array.from(rows, ([, y]) => y?.step ?? NO_STEP),
    changes,
    depth: Uint32Array.from(rows, ([x, y]) => (y ?? x)?.depth ?? 0),
    divergence: firstDivergence(trace.steps, rows, changes),
    leftOut: before.stepCount + after.stepCount - total,
    spent: [spentIn(trace, before), spentIn(trace, after)],
  };
  return { comparison, setting };
}

function toRows(a: Item[], b: Item[], partners: Int32Array): Row[] {
  const rows: Row[] = [];
  let next = 0;
  a.forEach((item, index) => {
    while (next < partners[index]) rows.push([undefined, b[next++]]);
    rows.push([item, partners[index] < 0 ? undefined : b[next++]]);
  });
  while (next < b.length) rows.push([undefined, b[next++]]);
  return rows;
}

function changesBetween({ steps, strings }: Trace, x: Item, y: Item, acrossFormats: boolean): number {
  const differ = (column: ArrayLike<number>) => column[x.step] !== column[y.step];
  const isModel = steps.kind[x.step] === Kind.model;
  const modelsKnown = isModel && steps.modelId[x.step] !== 0 && steps.modelId[y.step] !== 0;
  let bits = 0;
  // One format records the model that was asked for, and another the dated one that answered.
  const modelOf = ({ step }: Item) => bareModelName(strings[steps.modelId[step]]);
  if (modelsKnown && (acrossFormats ? modelOf(x) !== modelOf(y) : differ(steps.modelId))) bits |= Change.model;
  // Formats have their own ways to name an agent or a model call.
  if (!modelsKnown && !acrossFormats && differ(steps.nameId)) bits |= Change.name;
  if (differ(steps.status) || isFailure(steps, x.step) !== isFailure(steps, y.step)) bits |= Change.status;
  for (const field of FIELDS) {
    if (x[field] !== y[field] && x[field] !== UNRECORDED && y[field] !== UNRECORDED) bits |= Change[field];
  }
  return bits;
}

/** A step that only ends differently is the divergence if nothing inside it differed first. */
function firstDivergence(steps: StepTable, rows: Row[], changes: Uint8Array): number {
  let found = -1;
  const holds = (outer?: Item, inner?: Item) =>
    outer && inner && inner.step > outer.step && inner.step < outer.step + steps.size[outer.step];
  for (const [index, row] of rows.entries()) {
    if (found >= 0 && !row.some((item, side) => holds(rows[found][side], item))) break;
    const [x, y] = row;
    if (!x || !y || changes[index] & (Change.name | Change.model | Change.input)) return index;
    if (changes[index]) found = index;
  }
  return found;
}
