// Which step ran which of a model's tool requests.

import type { Message, Part } from '../../../src/model/conversation.ts';
import { addTo } from '../../../src/model/maps.ts';
import { Kind, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { inputKey } from '../input-key.ts';
import { isModelCall, isToolLike } from '../statistics/calls.ts';
import { readMessages } from './read-messages.ts';

export type Request = Extract<Part, { type: 'tool-call' }>;

/** How many steps are searched either side of a call. */
const REACH = 20_000;
/** Beyond this many calls of one name, requests pair by order and inputs are not read. */
const MOST_COMPARED = 50;

/** The model calls before a step, nearest first, leaving out those of subagents that other tools ran. */
export function earlierCalls(steps: StepTable, run: Run, step: StepIndex, limit: number): StepIndex[] {
  const calls: StepIndex[] = [];
  for (let at = step - 1; at >= Math.max(run.firstStep, step - REACH) && calls.length < limit; at--) {
    if (!isModelCall(steps, at)) continue;
    let outerTool = NO_STEP;
    for (let up = steps.parent[at]; up !== NO_STEP && up + steps.size[up] <= step; up = steps.parent[up]) {
      if (isToolLike(steps, up)) outerTool = up;
    }
    if (outerTool === NO_STEP) calls.push(at);
    else at = outerTool;
  }
  return calls;
}

/** The tools and handoffs between a model call and the next. */
function stepsAnswering(steps: StepTable, run: Run, call: StepIndex): StepIndex[] {
  const found: StepIndex[] = [];
  const end = Math.min(run.firstStep + run.stepCount, call + REACH);
  for (let at = call + 1; at < end && !isModelCall(steps, at); at++) {
    if (steps.kind[at] === Kind.handoff) found.push(at);
    if (!isToolLike(steps, at)) continue;
    found.push(at);
    at += steps.size[at] - 1;
  }
  return found;
}

/** The nearest step of each call id, looking forwards (1) or backwards (-1): a resumed run can reuse an id. */
export function stepsByCallId(steps: StepTable, run: Run, from: StepIndex, direction: 1 | -1): Map<string, StepIndex> {
  const found = new Map<string, StepIndex>();
  const reach = Math.min(REACH, direction > 0 ? run.firstStep + run.stepCount - 1 - from : from - run.firstStep);
  for (let distance = reach; distance > 0; distance--) {
    const id = steps.callId[from + distance * direction];
    if (id !== undefined) found.set(id, from + distance * direction);
  }
  return found;
}

export function requestsIn(messages: Message[]): Request[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => part.type === 'tool-call'));
}

/** Pairs by call id where the file has one, else by name, then input, then order. */
export async function pairRequests(
  view: TraceView,
  run: Run,
  call: StepIndex,
  requests: Request[],
): Promise<Map<Request, StepIndex>> {
  const { steps } = view.trace;
  const pairs = new Map<Request, StepIndex>();
  if (requests.length === 0) return pairs;
  const byId = stepsByCallId(steps, run, call, 1);
  for (const request of requests) {
    const step = byId.get(request.id ?? '');
    if (step !== undefined) pairs.set(request, step);
  }
  const taken = new Set(pairs.values());
  const free = new Map<string, StepIndex[]>();
  const HANDOFF = 'transfer_to_';
  for (const step of stepsAnswering(steps, run, call)) {
    const name = steps.kind[step] === Kind.handoff ? HANDOFF : view.name(step);
    if (!taken.has(step)) addTo(free, name, step);
  }
  const inputs = new Map<StepIndex, string | undefined>();
  const unpaired = requests.filter((request) => !pairs.has(request));
  const rivalsOf = ({ name = '' }: Request) =>
    free.get(name) ?? (name.startsWith(HANDOFF) ? free.get(HANDOFF) : undefined) ?? [];
  for (const request of unpaired) {
    const rivals = rivalsOf(request);
    if (rivals.length === 0 || rivals.length > MOST_COMPARED || unpaired.length < 2) continue;
    for (const step of rivals) {
      if (!inputs.has(step)) inputs.set(step, inputKey(await view.content(step)));
    }
    const wanted = inputKey(request);
    const at = rivals.findIndex((step) => inputs.get(step) === wanted);
    if (at >= 0) pairs.set(request, rivals.splice(at, 1)[0]);
  }
  for (const request of unpaired) {
    const step = pairs.has(request) ? undefined : rivalsOf(request).shift();
    if (step !== undefined) pairs.set(request, step);
  }
  return pairs;
}

/** The model call whose recorded reply asks for a step, or NO_STEP. */
export async function askerOf(view: TraceView, run: Run, step: StepIndex): Promise<StepIndex> {
  for (const call of earlierCalls(view.trace.steps, run, step, 3)) {
    const requests = requestsIn(readMessages((await view.content(call)).output) ?? []);
    if ([...(await pairRequests(view, run, call, requests)).values()].includes(step)) return call;
  }
  return NO_STEP;
}
