import { Kind, Status, type StepIndex } from '../../src/model/step.ts';
import type { StepTable } from './trace.ts';

/**
 * An agent that ended well, though its last reply asked for calls that never ran, waits for their approval. It waits
 * no longer once it has started again in the same run. `requests` is by serial number.
 */
export function markPauses(steps: StepTable, first: StepIndex, end: StepIndex, requests: Uint32Array): void {
  const { kind, status, nameId, startMs, endMs } = steps;
  const lastStartMs = new Map<number, number>();
  for (let agent = end - 1; agent >= first; agent--) {
    if (kind[agent] !== Kind.agent) continue;
    const againMs = lastStartMs.get(nameId[agent]);
    if (againMs === undefined) lastStartMs.set(nameId[agent], startMs[agent]);
    else if (againMs >= endMs[agent]) continue;
    if (status[agent] === Status.ok && leavesRequests(steps, agent, requests)) status[agent] = Status.paused;
  }
}

function leavesRequests({ kind, size, serial, startMs }: StepTable, agent: StepIndex, requests: Uint32Array): boolean {
  let reply = agent;
  const answers: StepIndex[] = [];
  // Its own calls lie below it or below its turns.
  for (let step = agent + 1; step < agent + size[agent]; step += kind[step] === Kind.other ? 1 : size[step]) {
    if (kind[step] === Kind.model) reply = step;
    else if (kind[step] === Kind.tool || kind[step] === Kind.handoff) answers.push(step);
  }
  const since = answers.filter((step) => step > reply || startMs[step] === startMs[reply]);
  return since.length < requests[serial[reply]] && since.every((step) => kind[step] === Kind.tool);
}
