import { plural } from '../../../src/model/format.ts';
import { type Beat, isOutward, type Lane, type Replay, type ReplayNode } from '../../../src/model/replay.ts';
import type { RunIndex } from '../../../src/model/run.ts';
import { KINDS, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable } from '../../assemble/trace.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { bareModelName } from '../model-name.ts';
import { castRun, OFF_MAP, type Role } from './cast.ts';
import { foldMoves } from './fold.ts';
import { listMoves, unpackRoute } from './moves.ts';
import { previewLine } from './preview.ts';

const NOUNS: Record<Lane, string> = { Models: 'other model', Agents: 'other agent', Tools: 'other tool' };
const NAME_LENGTH = 60;

export async function buildReplay(view: TraceView, index: RunIndex, foldLoops: boolean, tick: Tick): Promise<Replay> {
  const { steps, runs } = view.trace;
  const run = runs[index];
  const cast = castRun(view.trace, run);
  await tick(0.3);
  const moves = listMoves(steps, run, cast);
  await tick(0.7);
  const { groups, beatOfMove, stretches } = foldMoves(moves.route, foldLoops);

  const beats = groups.map(({ first, count, loop }): Beat => {
    const step = moves.step[first];
    const route = unpackRoute(moves.route[first]);
    const atMs = (isOutward(route) ? steps.startMs : steps.endMs)[step] - run.startMs;
    const role = cast.roles[route.callee];
    const name = route.move === 'handoff' ? nodeOf(view, role).name : nameOf(view, role.lane, step);
    return { ...route, step, name, count, loop, atMs };
  });

  const beatOfStep = new Uint16Array(run.stepCount);
  // Backwards, so that a step gets the beat of its call, unless it failed: then its failure is what there is to see.
  for (let move = moves.step.length - 1; move >= 0; move--) {
    const at = moves.step[move] - run.firstStep;
    const { move: kept, callee } = beats[beatOfStep[at]];
    if (kept !== 'failure' || callee !== cast.nodeOf[at]) beatOfStep[at] = beatOfMove[move];
  }
  lendBeats(steps, run, cast.nodeOf, beatOfStep);

  const { outcome, startMs, endMs, totals, stepCount } = run;
  return {
    run: { name: previewLine(view.runName(run), NAME_LENGTH * 2), outcome, startMs, endMs, totals, stepCount },
    nodes: cast.roles.map((role) => nodeOf(view, role)),
    beats,
    beatOfStep,
    stretches,
  };
}

function nameOf(view: TraceView, lane: Lane, step: StepIndex): string {
  return previewLine((lane === 'Models' && view.model(step)) || view.name(step), NAME_LENGTH);
}

function nodeOf(view: TraceView, { lane, step, names }: Role): ReplayNode {
  if (step === NO_STEP) return { lane, kind: 'other', name: 'Run', names };
  const name = names > 1 ? plural(names, NOUNS[lane]) : nameOf(view, lane, step);
  return {
    lane,
    kind: KINDS[view.trace.steps.kind[step]],
    name: lane === 'Models' ? bareModelName(name) : name,
    names,
  };
}

/** A step that is not on the map takes the beat of the first step below it that is, or else its parent's. */
function lendBeats(steps: StepTable, run: Run, nodeOf: Uint8Array, beatOfStep: Uint16Array): void {
  let shown = 0;
  for (let at = 0; at < run.stepCount; at++) {
    while (shown < run.stepCount && (shown < at || nodeOf[shown] === OFF_MAP)) shown++;
    const step = run.firstStep + at;
    if (shown < at + steps.size[step]) beatOfStep[at] = beatOfStep[shown];
    else if (steps.parent[step] !== NO_STEP) beatOfStep[at] = beatOfStep[steps.parent[step] - run.firstStep];
  }
}
