import { Flag, Kind, NO_STEP, Result, Status } from '../../src/model/step.ts';
import { FORMAT_NAMES } from '../importers/registry.ts';
import { type Drafts, type RunState, Seen, type Slot } from './drafts.ts';
import { markPauses } from './pauses.ts';
import { ProblemList } from './problems.ts';
import { boundsOf, outcomeOf, totalsOf } from './summarise.ts';
import type { Run, StepTable, Trace } from './trace.ts';
import { growTree, type Report, type Tree } from './tree.ts';
import { chooseCounted, demoteModelWrappers } from './usage.ts';

/** Clocks that round starts and ends differently disagree by this much. */
const CLOCK_SLACK_MS = 2;
/** Past this many of one kind, a problem's further lines are not looked up. */
const LOCATED_PROBLEMS = 2000;

/** The trace as the drafts so far describe it. It can be called again when more have come. */
export function assemble(drafts: Drafts): Trace {
  const problems = new ProblemList();
  const files = new Map<string, { file: string; located: number }>();
  const report: Report = (message, slot) => {
    const earlier = files.get(message);
    if (earlier && earlier.located >= LOCATED_PROBLEMS) return problems.add(message, earlier.file, undefined);
    const [place] = drafts.pieces.places(drafts.table.columns.lastPiece[slot]);
    const file = drafts.fileName(place?.source ?? 0);
    files.set(message, { file, located: (earlier?.located ?? 0) + 1 });
    problems.add(message, file, place?.line);
  };

  const tree = growTree(drafts, report);
  const steps = layOut(drafts, tree);
  const { run: runOfSlot } = drafts.table.columns;
  checkTimes(steps, report, (slot) => drafts.earlyStarters.has(drafts.runs[runOfSlot[slot]]?.importer));
  demoteModelWrappers(steps);
  chooseCounted(steps);

  let firstStep = 0;
  const runs = tree.runs.map(({ state, count }, index) => {
    firstStep += count;
    if (state.hasRequests) markPauses(steps, firstStep - count, firstStep, drafts.table.columns.requests);
    return describeRun(drafts, steps, state, index, firstStep - count, firstStep);
  });
  const { strings, pieces } = drafts;
  // An exported trace still has the faults that it lists, and they are told once.
  const listed = new Set(drafts.carried.map(({ problem, listedIn }) => `${listedIn}\n${problem.message}`));
  const fresh = problems.all().filter(({ file, message }) => !listed.has(`${file}\n${message}`));
  const carried = drafts.carried.map(({ problem }) => ({ ...problem, carried: true }));
  return { steps, runs, strings, pieces, problems: [...carried, ...drafts.problems.all(), ...fresh] };
}

function layOut(drafts: Drafts, { order, parent: parentSlot, flags }: Tree): StepTable {
  const count = order.length;
  const c = drafts.table.columns;
  const indexOfSlot = new Int32Array(drafts.table.count).fill(NO_STEP);
  for (let step = 0; step < count; step++) indexOfSlot[order[step]] = step;

  const steps: StepTable = {
    count,
    serial: order,
    parent: new Int32Array(count),
    judges: new Int32Array(count),
    size: new Uint32Array(count).fill(1),
    depth: new Uint32Array(count),
    startMs: new Float64Array(count),
    endMs: new Float64Array(count),
    kind: new Uint8Array(count),
    phase: new Uint8Array(count),
    status: new Uint8Array(count),
    result: new Uint8Array(count),
    flags: new Uint8Array(count),
    nameId: new Uint32Array(count),
    labelId: new Uint32Array(count),
    modelId: new Uint32Array(count),
    lastPiece: new Int32Array(count),
    inputTokens: gather(c.inputTokens, order),
    outputTokens: gather(c.outputTokens, order),
    cachedTokens: gather(c.cachedTokens, order),
    cacheWriteTokens: gather(c.cacheWriteTokens, order),
    cacheWriteHourTokens: gather(c.cacheWriteHourTokens, order),
    reasoningTokens: gather(c.reasoningTokens, order),
    costUsd: gather(c.costUsd, order),
    id: new Array(count),
    error: new Array(count),
    callId: new Array(count),
  };
  for (let step = 0; step < count; step++) {
    const slot = order[step];
    const parent = parentSlot[slot] < 0 ? NO_STEP : indexOfSlot[parentSlot[slot]];
    steps.parent[step] = parent;
    steps.depth[step] = parent < 0 ? 0 : steps.depth[parent] + 1;
    steps.judges[step] = c.judges[slot] < 0 ? NO_STEP : indexOfSlot[c.judges[slot]];
    steps.startMs[step] = c.startMs[slot];
    steps.endMs[step] = c.endMs[slot];
    steps.kind[step] = c.kind[slot];
    steps.phase[step] = c.phase[slot];
    steps.status[step] = c.status[slot];
    steps.result[step] = resultOf(c.kind[slot], c.status[slot], c.result[slot], c.seen[slot]);
    steps.flags[step] = flags[slot];
    steps.nameId[step] = c.nameId[slot];
    steps.labelId[step] = c.labelId[slot];
    steps.modelId[step] = c.modelId[slot];
    steps.lastPiece[step] = c.lastPiece[slot];
    steps.id[step] = drafts.ids[slot];
    steps.callId[step] = drafts.callIds[slot];
  }
  for (const [slot, error] of drafts.errors) steps.error[indexOfSlot[slot]] = error;
  for (let step = count - 1; step >= 0; step--)
    if (steps.parent[step] >= 0) steps.size[steps.parent[step]] += steps.size[step];
  return steps;
}

function gather(column: Float64Array, order: Uint32Array): Float64Array {
  const gathered = new Float64Array(order.length);
  for (let step = 0; step < order.length; step++) gathered[step] = column[order[step]];
  return gathered;
}

/** Our own reading of an output stands only for a tool or a retrieval that ran to its end. */
function resultOf(kind: number, status: number, result: number, seen: number): number {
  if (seen & Seen.judged) return result;
  return status === Status.ok && (kind === Kind.tool || kind === Kind.retrieval) ? result : Result.unknown;
}

function checkTimes(steps: StepTable, report: Report, mayStartEarly: (slot: Slot) => boolean): void {
  const { count, parent, serial, startMs, endMs, flags } = steps;
  for (let step = 0; step < count; step++) {
    if (endMs[step] < startMs[step] - CLOCK_SLACK_MS) {
      report('A step ends before it starts. Its duration is shown as unknown.', serial[step]);
      endMs[step] = Number.NaN;
    } else if (endMs[step] < startMs[step]) {
      endMs[step] = startMs[step];
    } else if (Number.isNaN(startMs[step]) && Number.isNaN(endMs[step])) {
      report('A step has no times. It is listed without a bar.', serial[step]);
    }
    const above = parent[step];
    if (above < 0 || (flags[step] | flags[above]) & Flag.inferredTime) continue;
    const endsLate = endMs[step] > endMs[above] + CLOCK_SLACK_MS;
    if (endsLate || startMs[step] < startMs[above] - CLOCK_SLACK_MS) {
      flags[step] |= Flag.outsideParent;
      if (!endsLate && mayStartEarly(serial[step])) continue;
      report('A step lies partly outside its parent’s time. It is drawn where it was recorded.', serial[step]);
    }
  }
}

function describeRun(
  drafts: Drafts,
  steps: StepTable,
  state: RunState,
  index: number,
  first: number,
  end: number,
): Run {
  const { seen } = drafts.table.columns;
  const format = state.format ?? state.importer;
  const hasRoot = first < end && steps.size[first] === end - first && !(steps.flags[first] & Flag.plumbing);
  const agent = hasRoot ? 0 : steps.kind.subarray(first, end).indexOf(Kind.agent);
  return {
    index,
    serial: state.serial,
    id: state.id,
    name: state.name || (agent >= 0 && drafts.strings[steps.nameId[first + agent]]) || `${FORMAT_NAMES[format]} run`,
    format,
    importer: state.importer,
    status: state.status,
    error: state.error,
    lastPiece: state.lastPiece,
    outcome: outcomeOf(steps, first, end, state.status),
    partial: state.partial === true || steps.serial.subarray(first, end).some((slot) => seen[slot] & Seen.nextToLoss),
    ...boundsOf(steps, first, end, [state.startMs, state.endMs]),
    firstStep: first,
    stepCount: end - first,
    totals: totalsOf(steps, first, end),
  };
}
