import { kept } from '../../../src/model/maps.ts';
import type { Cost } from '../../../src/model/statistics.ts';
import { Flag, Kind, type StepIndex } from '../../../src/model/step.ts';
import type { StepTable, Trace } from '../../assemble/trace.ts';
import { hasTokens, isModelCall } from './calls.ts';
import { PRICES_DATE, type Pricer, pricerOf } from './prices.ts';

const pricers = new WeakMap<Trace, Map<number, Pricer | null>>();

function pricerFor(trace: Trace, modelId: number): Pricer | null {
  const known = kept(pricers, trace, () => new Map());
  return kept(known, modelId, () => (modelId === 0 ? null : pricerOf(trace.strings[modelId])));
}

/** NaN when the model or the tokens are unknown. A total of several calls is priced only if they share a model. */
function estimate(trace: Trace, step: StepIndex): number {
  const { steps } = trace;
  const input = steps.inputTokens[step];
  const output = steps.outputTokens[step];
  if (!(input > 0 || output > 0)) return Number.NaN;
  let modelId = steps.modelId[step];
  let calls = 0;
  if (steps.kind[step] !== Kind.model) {
    for (let below = step + 1; below < step + steps.size[step]; below++) {
      if (!isModelCall(steps, below)) continue;
      calls++;
      modelId ||= steps.modelId[below];
      if (steps.modelId[below] !== 0 && steps.modelId[below] !== modelId) return Number.NaN;
    }
  }
  const cacheWriteHour = steps.cacheWriteHourTokens[step] || 0;
  const tokens = {
    input: input || 0,
    output: output || 0,
    cached: steps.cachedTokens[step] || 0,
    cacheWrite: Math.max(steps.cacheWriteTokens[step] || 0, cacheWriteHour),
    cacheWriteHour,
  };
  return pricerFor(trace, modelId)?.(tokens, steps.startMs[step], calls || 1) ?? Number.NaN;
}

export function noCost(): Cost {
  return { usd: null, estimatedFrom: null, unpriced: 0 };
}

/** Adds one step's own cost: as recorded, else estimated. Services write 0 for "not known", so 0 is not taken. */
export function addCost(sum: Cost, trace: Trace, step: StepIndex): Cost {
  const recorded = trace.steps.costUsd[step] > 0;
  const usd = recorded ? trace.steps.costUsd[step] : estimate(trace, step);
  if (Number.isNaN(usd)) sum.unpriced++;
  else {
    sum.usd = (sum.usd ?? 0) + usd;
    if (!recorded) sum.estimatedFrom = PRICES_DATE;
  }
  return sum;
}

/** Visits what is paid for among the steps `first` up to `end`, each call once, also those with nothing recorded. */
export function forEachCharge(
  steps: StepTable,
  first: StepIndex,
  end: StepIndex,
  visit: (step: StepIndex) => void,
): void {
  let totalledUpTo = first;
  for (let step = first; step < end; step++) {
    const isCall = isModelCall(steps, step);
    const recorded = hasTokens(steps, step) || steps.costUsd[step] >= 0;
    if (steps.flags[step] & Flag.counted && recorded) {
      visit(step);
      if (!isCall) totalledUpTo = Math.max(totalledUpTo, step + steps.size[step]);
    } else if (isCall && step >= totalledUpTo) visit(step);
  }
}

/** The cost of the steps `first` up to but excluding `end`. */
export function costBetween(trace: Trace, first: StepIndex, end: StepIndex): Cost {
  const sum = noCost();
  let from = first;
  const addCharges = (to: StepIndex) => forEachCharge(trace.steps, from, to, (step) => addCost(sum, trace, step));
  for (let step = first; step < end; step++) {
    if (!isOnlyRecordedCost(trace.steps, step)) continue;
    addCharges(step);
    addCost(sum, trace, step);
    from = step + trace.steps.size[step];
  }
  addCharges(end);
  return sum;
}

/** A total above calls that record no cost of their own is better than an estimate from their tokens. */
function isOnlyRecordedCost({ costUsd, size }: StepTable, step: StepIndex): boolean {
  return costUsd[step] > 0 && size[step] > 1 && !costUsd.subarray(step + 1, step + size[step]).some((usd) => usd > 0);
}

/** A model call's own cost; for any other step, the cost of all that happened in it. */
export function stepCost(trace: Trace, step: StepIndex): Cost {
  if (isModelCall(trace.steps, step)) return addCost(noCost(), trace, step);
  return costBetween(trace, step, step + trace.steps.size[step]);
}
