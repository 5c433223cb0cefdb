// Every call and return of a run, in recorded order.
import { MOVES, type Move, RUN_NODE } from '../../../src/model/replay.ts';
import { isFailure, Kind, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable } from '../../assemble/trace.ts';
import { type Cast, OFF_MAP } from './cast.ts';

/** A step that seems to end this little before a call of its own did wait for that call. */
const CLOCK_SKEW_MS = 5;

export interface Moves {
  step: Int32Array;
  /** Equal for moves of the same sort between the same nodes. */
  route: Uint32Array;
}

export interface Route {
  move: Move;
  caller: number;
  callee: number;
  unfinished: boolean;
}

function packRoute(move: Move, caller: number, callee: number, unfinished: boolean): number {
  return (Number(unfinished) << 24) | (MOVES.indexOf(move) << 16) | (caller << 8) | callee;
}

export function unpackRoute(route: number): Route {
  return {
    move: MOVES[(route >> 16) & 255],
    caller: (route >> 8) & 255,
    callee: route & 255,
    unfinished: route >> 24 > 0,
  };
}

function endingOf(steps: StepTable, step: StepIndex): Move | undefined {
  if (isFailure(steps, step)) return 'failure';
  if (steps.status[step] === Status.cancelled) return 'cancelled';
  if (steps.status[step] !== Status.ok) return undefined;
  return steps.result[step] === Result.invalid ? 'invalid' : 'return';
}

export function listMoves(steps: StepTable, run: Run, { nodeOf, roles }: Cast): Moves {
  const made = { step: new Int32Array(run.stepCount * 2), route: new Uint32Array(run.stepCount * 2) };
  const times = new Float64Array(run.stepCount * 2);
  const order: number[] = [];
  let latest = -Number.MAX_VALUE;
  const add = (step: StepIndex, route: number, recordedMs: number, earliest: number): number => {
    const at = order.length;
    made.step[at] = step;
    made.route[at] = route;
    // A move without a time stays where the tree has it, and a skewed clock cannot put an effect before its cause.
    times[at] = Number.isNaN(recordedMs) ? latest : Math.max(recordedMs, earliest);
    latest = Math.max(latest, times[at]);
    order.push(at);
    return times[at];
  };

  const open: { step: StepIndex; caller: number; callee: number; calledMs: number; heardMs: number }[] = [];
  const returnBefore = (next: StepIndex) => {
    for (let call = open.at(-1); call && call.step + steps.size[call.step] <= next; call = open.at(-1)) {
      open.pop();
      const ending = endingOf(steps, call.step);
      if (!ending) continue;
      const endMs = steps.endMs[call.step];
      const earliest = call.heardMs - endMs < CLOCK_SKEW_MS ? call.heardMs : call.calledMs;
      const returnedMs = add(call.step, packRoute(ending, call.caller, call.callee, false), endMs, earliest);
      const outer = open.at(-1);
      if (outer) outer.heardMs = Math.max(outer.heardMs, returnedMs);
    }
  };

  const end = run.firstStep + run.stepCount;
  for (let step = run.firstStep; step < end; step++) {
    const callee = nodeOf[step - run.firstStep];
    if (callee === OFF_MAP) continue;
    returnBefore(step);
    const { callee: caller = RUN_NODE, calledMs: earliest = -Number.MAX_VALUE } = open.at(-1) ?? {};
    const handsOff = steps.kind[step] === Kind.handoff && roles[callee].lane === 'Agents';
    const route = packRoute(handsOff ? 'handoff' : 'call', caller, callee, !handsOff && !endingOf(steps, step));
    const calledMs = add(step, route, steps.startMs[step], earliest);
    if (!handsOff) open.push({ step, caller, callee, calledMs, heardMs: calledMs });
  }
  returnBefore(end);

  // Stable, and near linear on moves that are nearly in order already.
  order.sort((a, b) => times[a] - times[b]);
  const sorted = { step: new Int32Array(order.length), route: new Uint32Array(order.length) };
  order.forEach((from, to) => {
    sorted.step[to] = made.step[from];
    sorted.route[to] = made.route[from];
  });
  return sorted;
}
