import type { Outcome, Totals } from '../../src/model/run.ts';
import { Flag, Kind, Result, Status, type StepIndex, type StepStatus } from '../../src/model/step.ts';
import type { StepTable } from './trace.ts';

export function totalsOf(steps: StepTable, first: StepIndex, end: StepIndex): Totals {
  const totals: Totals = { modelCalls: 0, toolCalls: 0, failedToolCalls: 0, inputTokens: null, outputTokens: null };
  for (let step = first; step < end; step++) {
    if (steps.kind[step] === Kind.model) totals.modelCalls++;
    if (steps.kind[step] === Kind.tool) {
      totals.toolCalls++;
      if (steps.status[step] === Status.error) totals.failedToolCalls++;
    }
    if (!(steps.flags[step] & Flag.counted)) continue;
    if (!Number.isNaN(steps.inputTokens[step]))
      totals.inputTokens = (totals.inputTokens ?? 0) + steps.inputTokens[step];
    if (!Number.isNaN(steps.outputTokens[step]))
      totals.outputTokens = (totals.outputTokens ?? 0) + steps.outputTokens[step];
  }
  return totals;
}

/** The earliest and latest recorded times, of the steps and of the run's own record. NaN when there are none. */
export function boundsOf(steps: StepTable, first: StepIndex, end: StepIndex, own: (number | undefined)[]) {
  let startMs = Number.POSITIVE_INFINITY;
  let endMs = Number.NEGATIVE_INFINITY;
  let anyEnded = own[1] !== undefined;
  const include = (ms: number) => {
    if (ms < startMs) startMs = ms;
    if (ms > endMs) endMs = ms;
  };
  for (const ms of own) include(ms ?? Number.NaN);
  for (let step = first; step < end; step++) {
    include(steps.startMs[step]);
    include(steps.endMs[step]);
    anyEnded ||= !Number.isNaN(steps.endMs[step]);
  }
  return { startMs: Number.isFinite(startMs) ? startMs : Number.NaN, endMs: anyEnded ? endMs : Number.NaN };
}

export function outcomeOf(steps: StepTable, first: StepIndex, end: StepIndex, status: StepStatus | undefined): Outcome {
  const last = lastTopStep(steps, first, end);
  if (status === 'error' || (last >= 0 && steps.status[last] === Status.error)) return 'failed';

  let open = first === end || (status !== undefined && status !== 'ok');
  let stumbled = false;
  const rejectedAt = new Map<number, number>();
  const passedAt = new Map<number, number>();
  for (let step = first; step < end; step++) {
    if (steps.status[step] === Status.error) stumbled = true;
    else if (steps.status[step] !== Status.ok) open = true;
    if (steps.flags[step] & Flag.orphan) open = true;
    if (steps.kind[step] !== Kind.validation) continue;
    if (steps.result[step] === Result.invalid) rejectedAt.set(steps.nameId[step], step);
    else if (steps.status[step] === Status.ok) passedAt.set(steps.nameId[step], step);
  }
  // A rejection is repaired when the same check passes later.
  for (const [check, step] of rejectedAt) if ((passedAt.get(check) ?? -1) < step) return 'failed';
  if (open) return 'incomplete';
  return stumbled || rejectedAt.size > 0 ? 'recovered' : 'ok';
}

/** The root or, of several, the one that ended last. Orphans are not roots, and stray plumbing decides nothing. */
function lastTopStep(steps: StepTable, first: StepIndex, end: StepIndex): StepIndex {
  let last = -1;
  let lastMs = Number.NEGATIVE_INFINITY;
  for (let step = first; step < end; step += steps.size[step]) {
    const stray = steps.flags[step] & Flag.plumbing && steps.size[step] === 1 && end - first > 1;
    if (stray || steps.flags[step] & Flag.orphan) continue;
    const ms = Number.isNaN(steps.endMs[step]) ? steps.startMs[step] : steps.endMs[step];
    if (ms < lastMs) continue;
    last = step;
    if (!Number.isNaN(ms)) lastMs = ms;
  }
  return last;
}
