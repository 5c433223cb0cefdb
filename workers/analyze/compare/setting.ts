import { formatMoment } from '../../../src/model/format.ts';
import type { Run } from '../../assemble/trace.ts';
import { unfoldDeeply } from '../../read/parse.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { stepsOf } from '../diagnosis/origin.ts';
import { isToolLike } from '../statistics/calls.ts';
import { maskVolatile, type Setting } from './volatile.ts';

/** An id that the tools of both runs returned names a lasting thing, so picking it is a choice. */
export async function readSetting(raw: TraceView, runs: Run[], tick: Tick): Promise<Setting> {
  const freshIds = new Set<string>();
  for (const [side, run] of runs.entries()) {
    const ids = new Set([run.id]);
    const collecting = { runs: [], freshIds: new Set<string>(), onId: (id: string) => ids.add(id) };
    for (const step of stepsOf(run, (step) => isToolLike(raw.trace.steps, step))) {
      maskVolatile(unfoldDeeply((await raw.content(step)).output), collecting);
      await tick((side + (step - run.firstStep) / run.stepCount) / runs.length);
    }
    for (const id of ids) if (!freshIds.delete(id)) freshIds.add(id);
  }
  return { runs: runs.filter(({ startMs }) => formatMoment(startMs)), freshIds };
}
