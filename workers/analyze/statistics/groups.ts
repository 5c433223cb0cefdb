import { addTo } from '../../../src/model/maps.ts';
import type { Grouping, GroupRow } from '../../../src/model/statistics.ts';
import { durationOf, Flag, isFailure, Kind, Phase, type StepColumns, type StepIndex } from '../../../src/model/step.ts';
import type { StepTable, Trace } from '../../assemble/trace.ts';
import { hasTokens, isModelCall, type Stretch } from './calls.ts';
import { addCost, forEachCharge, noCost } from './cost.ts';

/** A row without its name, which `sample` gives under any redaction. */
export interface Group extends Omit<GroupRow, 'name'> {
  sample: StepIndex;
}

const NO_GROUP = -1;
/** The calls whose model was not recorded. */
export const UNNAMED_MODEL = 0;
/** The steps, mostly agents, that record usage which no model call does. */
export const UNSPLIT = -2;

export const GROUP_KEYS: Record<Grouping, (steps: StepTable, step: StepIndex) => number> = {
  tool: (steps, step) => (steps.kind[step] === Kind.tool ? steps.nameId[step] : NO_GROUP),
  model: (steps, step) => (isModelCall(steps, step) ? steps.modelId[step] : NO_GROUP),
  agent: (steps, step) =>
    steps.kind[step] === Kind.agent && !(steps.flags[step] & Flag.plumbing) ? steps.nameId[step] : NO_GROUP,
  phase: (steps, step) => (steps.phase[step] === Phase.none ? NO_GROUP : steps.phase[step]),
  kind: (steps, step) => steps.kind[step],
  usage: (steps, step) => {
    if (isModelCall(steps, step)) return steps.modelId[step];
    return steps.flags[step] & Flag.counted ? UNSPLIT : NO_GROUP;
  },
};

/** A step's time less the time in which any child ran. Children may overlap, and stick out of their parent. */
function selfTime(steps: StepColumns, step: StepIndex): number {
  let self = durationOf(steps, step);
  let coveredTo = steps.startMs[step];
  for (let child = step + 1; child < step + steps.size[step]; child += steps.size[child]) {
    const end = Math.min(steps.endMs[child], steps.endMs[step]);
    const covered = end - Math.max(steps.startMs[child], coveredTo);
    if (covered > 0) {
      self -= covered;
      coveredTo = end;
    }
  }
  return Math.max(0, self);
}

function summarise(steps: StepTable, key: number, members: StepIndex[], scratch: Float64Array): Group {
  let timed = 0;
  let failed = 0;
  let totalMs = 0;
  let selfMs = 0;
  for (const step of members) {
    if (isFailure(steps, step)) failed++;
    const ms = durationOf(steps, step);
    if (Number.isNaN(ms)) continue;
    scratch[timed++] = ms;
    totalMs += ms;
    selfMs += selfTime(steps, step);
  }
  if (timed > 1) scratch.subarray(0, timed).sort();
  const known = (ms: number) => (timed > 0 ? ms : Number.NaN);
  return {
    key,
    sample: members[0],
    calls: key === UNSPLIT ? Number.NaN : members.length,
    failed,
    errorRate: failed / members.length,
    totalMs: known(totalMs),
    selfMs: known(selfMs),
    meanMs: totalMs / timed,
    medianMs: known((scratch[(timed - 1) >> 1] + scratch[timed >> 1]) / 2),
    p95Ms: known(scratch[Math.ceil((timed * 95) / 100) - 1]),
    maxMs: known(scratch[timed - 1]),
    inputTokens: Number.NaN,
    outputTokens: Number.NaN,
    usd: Number.NaN,
    cost: noCost(),
    uncounted: 0,
  };
}

function addUsage(trace: Trace, { first, end }: Stretch, groups: Group[]): void {
  const { steps } = trace;
  const byKey = new Map(groups.map((group) => [group.key, group]));
  // A call is missing from its row until it is visited, and one below an agent's total never is.
  for (const group of groups) group.uncounted = group.cost.unpriced = group.calls || 0;
  forEachCharge(steps, first, end, (step) => {
    const group = byKey.get(GROUP_KEYS.usage(steps, step));
    if (!group) return;
    if (group.key !== UNSPLIT) {
      group.cost.unpriced--;
      if (hasTokens(steps, step)) group.uncounted--;
    }
    if (steps.inputTokens[step] >= 0) group.inputTokens = (group.inputTokens || 0) + steps.inputTokens[step];
    if (steps.outputTokens[step] >= 0) group.outputTokens = (group.outputTokens || 0) + steps.outputTokens[step];
    group.usd = addCost(group.cost, trace, step).usd ?? Number.NaN;
  });
}

export function groupsIn(trace: Trace, stretch: Stretch, grouping: Grouping): Group[] {
  const { steps } = trace;
  const keyOf = GROUP_KEYS[grouping];
  const members = new Map<number, StepIndex[]>();
  for (let step = stretch.first; step < stretch.end; step++) {
    const key = keyOf(steps, step);
    if (key !== NO_GROUP) addTo(members, key, step);
  }
  const scratch = new Float64Array(stretch.end - stretch.first);
  const groups = Array.from(members, ([key, list]) => summarise(steps, key, list, scratch));
  if (grouping === 'usage') addUsage(trace, stretch, groups);
  return groups;
}
