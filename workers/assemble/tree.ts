import { Flag } from '../../src/model/step.ts';
import { type Drafts, type RunState, Seen, type Slot } from './drafts.ts';

export type Report = (message: string, slot: Slot) => void;

export interface Tree {
  /** By slot: the parent that it keeps, or -1, and its flags. */
  parent: Int32Array;
  flags: Uint8Array;
  /** Slots in tree order, run after run. */
  order: Uint32Array;
  /** By start; `count` steps each. */
  runs: { state: RunState; count: number }[];
}

/** Links every step under a parent or a run, whatever the file says, without recursion. */
export function growTree(drafts: Drafts, report: Report): Tree {
  const { count, columns } = drafts.table;
  const flags = columns.flags.slice(0, count);
  const parent = linkParents(drafts, flags, report);
  const root = cutCycles(parent, flags, report);
  const runOfRoot = placeRoots(drafts, root);

  // Runs are nodes too, numbered after the steps, so that one pass sorts the children of both.
  const holder = (slot: Slot) => (parent[slot] >= 0 ? parent[slot] : count + runOfRoot[slot]);
  const bounds = new Uint32Array(count + drafts.runs.length + 2);
  for (let slot = 0; slot < count; slot++) if (columns.seen[slot]) bounds[holder(slot) + 2]++;
  for (let node = 2; node < bounds.length; node++) bounds[node] += bounds[node - 1];
  const children = new Uint32Array(drafts.declaredCount);
  for (let slot = 0; slot < count; slot++) if (columns.seen[slot]) children[bounds[holder(slot) + 1]++] = slot;

  const { startMs, endMs, order: tieOrder } = columns;
  const moment = (slot: Slot) => firstKnown(startMs[slot], endMs[slot]);
  const compare = (a: Slot, b: Slot) => moment(a) - moment(b) || tieOrder[a] - tieOrder[b];
  for (let node = 0; node < bounds.length - 2; node++) {
    let at = bounds[node] + 1;
    while (at < bounds[node + 1] && compare(children[at - 1], children[at]) <= 0) at++;
    // An array's sort is quick on what is nearly in order; a typed array's is not.
    if (at < bounds[node + 1])
      children.set(Array.from(children.subarray(bounds[node], bounds[node + 1])).sort(compare), bounds[node]);
  }

  const hasSteps = ({ serial }: RunState) => bounds[count + serial] < bounds[count + serial + 1];
  const runStart = (run: RunState) =>
    firstKnown(hasSteps(run) ? moment(children[bounds[count + run.serial]]) : Number.NaN, run.startMs ?? Number.NaN);
  const order = new Uint32Array(drafts.declaredCount);
  let placed = 0;
  const runs = drafts.runs
    .filter((run) => hasSteps(run) || run.lastPiece >= 0 || run.name !== undefined)
    .sort((a, b) => runStart(a) - runStart(b))
    .map((state) => {
      const first = placed;
      const waiting = [count + state.serial];
      for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
        if (node < count) order[placed++] = node;
        for (let at = bounds[node + 1] - 1; at >= bounds[node]; at--) waiting.push(children[at]);
      }
      return { state, count: placed - first };
    });
  return { parent, flags, order, runs };
}

/** What has no time sorts last. */
function firstKnown(first: number, second: number): number {
  if (!Number.isNaN(first)) return first;
  return Number.isNaN(second) ? Number.MAX_VALUE : second;
}

function linkParents(drafts: Drafts, flags: Uint8Array, report: Report): Int32Array {
  const { count, columns } = drafts.table;
  const parent = columns.parent.slice(0, count);
  for (let slot = 0; slot < count; slot++) {
    if (parent[slot] < 0 || columns.seen[parent[slot]] & Seen.declared) continue;
    parent[slot] = -1;
    flags[slot] |= Flag.orphan;
    report('A step names a parent that is not in the file. It is shown at the top level.', slot);
  }
  return parent;
}

/** Returns each slot's topmost ancestor. */
function cutCycles(parent: Int32Array, flags: Uint8Array, report: Report): Int32Array {
  const UNSEEN = -1;
  const ON_PATH = -2;
  const root = new Int32Array(parent.length).fill(UNSEEN);
  for (let slot = 0; slot < parent.length; slot++) {
    let top = slot;
    while (root[top] === UNSEEN && parent[top] >= 0) {
      root[top] = ON_PATH;
      top = parent[top];
    }
    const found = root[top] >= 0 ? root[top] : top;
    const closesCycle = root[top] === ON_PATH;
    for (let step = slot; step >= 0 && root[step] < 0; step = parent[step]) root[step] = found;
    if (!closesCycle) continue;
    const fault = parent[top] === top ? 'A step is its own parent' : 'Steps are each other’s parents';
    report(`${fault}. The link was cut.`, top);
    parent[top] = -1;
    flags[top] |= Flag.orphan;
  }
  return root;
}

/** A tree belongs to the run that its root names, else one that a step in it names, else one named after its top. */
function placeRoots(drafts: Drafts, root: Int32Array): Int32Array {
  const { count, columns } = drafts.table;
  const run = columns.run.slice(0, count);
  for (let slot = 0; slot < count; slot++) if (run[root[slot]] < 0) run[root[slot]] = run[slot];
  for (const [slot, format] of drafts.runless) {
    if (root[slot] !== slot || run[slot] >= 0) continue;
    const top = columns.parent[slot] >= 0 ? columns.parent[slot] : slot;
    run[slot] = drafts.runOf(format, drafts.ids[top]).serial;
  }
  return run;
}
