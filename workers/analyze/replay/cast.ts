// Which steps of a run appear on the map, and as which node.

import { kept } from '../../../src/model/maps.ts';
import { LANES, type Lane, RUN_NODE } from '../../../src/model/replay.ts';
import { Flag, isFailure, isFailureOrigin, Kind, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import type { Run, Trace } from '../../assemble/trace.ts';

const LANE_CAPACITY: Record<Lane, number> = { Models: 4, Agents: 7, Tools: 10 };
export const OFF_MAP = 255;

export interface Role {
  lane: Lane;
  /** Its first step, which names it. */
  step: StepIndex;
  names: number;
}

export interface Cast {
  /** By node. */
  roles: Role[];
  /** By step, counted from the run's first: its node, or OFF_MAP. A handoff's node is the agent that takes over. */
  nodeOf: Uint8Array;
}

interface Candidate extends Role {
  calls: number;
  failed: boolean;
  node: number;
}

export function castRun(trace: Trace, run: Run): Cast {
  const { steps } = trace;
  const candidates = new Map<number, Candidate>();
  const candidateOf = new Array<Candidate | undefined>(run.stepCount).fill(undefined);
  let nextAgent = NO_STEP;
  let nextShown = Number.POSITIVE_INFINITY;

  // Backwards, so that what lies below and after a step is known when it is met.
  for (let step = run.firstStep + run.stepCount - 1; step >= run.firstStep; step--) {
    if (steps.kind[step] === Kind.handoff && !isFailure(steps, step) && namesAgent(trace, step, nextAgent)) {
      candidateOf[step - run.firstStep] = candidateOf[nextAgent - run.firstStep];
      continue;
    }
    const end = step + steps.size[step];
    const lane = laneOf(trace, step, nextShown < end, nextAgent !== NO_STEP && nextAgent < end);
    if (!lane) continue;
    const name = (lane === 'Models' && steps.modelId[step]) || steps.nameId[step];
    const key = (name * 8 + steps.kind[step]) * LANES.length + LANES.indexOf(lane);
    const candidate = kept(candidates, key, () => ({ lane, step, names: 1, calls: 0, failed: false, node: OFF_MAP }));
    candidate.step = step;
    candidate.calls++;
    candidate.failed ||= isFailure(steps, step);
    candidateOf[step - run.firstStep] = candidate;
    nextShown = step;
    if (steps.kind[step] === Kind.agent) nextAgent = step;
  }

  const roles = seat([...candidates.values()]);
  return { roles, nodeOf: Uint8Array.from(candidateOf, (candidate) => candidate?.node ?? OFF_MAP) };
}

function laneOf({ steps }: Trace, step: StepIndex, holdsCalls: boolean, holdsAgent: boolean): Lane | undefined {
  const broke = isFailureOrigin(steps, step);
  const isRoot = steps.parent[step] === NO_STEP;
  if (steps.flags[step] & Flag.plumbing && !broke && (holdsCalls || !isRoot)) return undefined;
  if (steps.kind[step] === Kind.model) return 'Models';
  if (steps.kind[step] === Kind.agent) return 'Agents';
  if (steps.kind[step] !== Kind.other || !holdsCalls) return 'Tools';
  // A mere wrapper would add a hop to every call. At the root, it is the nearest thing to an agent that the run has.
  return broke || (isRoot && !holdsAgent) ? 'Agents' : undefined;
}

function namesAgent({ steps, strings }: Trace, handoff: StepIndex, agent: StepIndex): boolean {
  if (agent === NO_STEP) return false;
  const letters = (id: number) => strings[id].toLowerCase().replace(/[\s_-]/g, '');
  const name = letters(steps.nameId[agent]);
  return name !== '' && [steps.nameId[handoff], steps.labelId[handoff]].some((id) => letters(id).endsWith(name));
}

/** Gives each candidate a node. In a full lane, those that failed or were called most keep one of their own. */
function seat(candidates: Candidate[]): Role[] {
  const roles: Role[] = [];
  roles[RUN_NODE] = { lane: 'Agents', step: NO_STEP, names: 1 };
  for (const lane of LANES) {
    const ranked = candidates
      .filter((candidate) => candidate.lane === lane)
      .sort((a, b) => Number(b.failed) - Number(a.failed) || b.calls - a.calls || a.step - b.step);
    const sharing = ranked.length > LANE_CAPACITY[lane] ? ranked.splice(LANE_CAPACITY[lane] - 1) : [];
    for (const candidate of ranked.sort((a, b) => a.step - b.step)) candidate.node = roles.push(candidate) - 1;
    for (const candidate of sharing) candidate.node = roles.length;
    if (sharing.length) roles.push({ lane, step: sharing[0].step, names: sharing.length });
  }
  return roles;
}
