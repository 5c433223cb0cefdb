import type { Spent, TokenCounts, Usage } from '../../../src/model/statistics.ts';
import type { StepIndex } from '../../../src/model/step.ts';
import type { Run, StepTable, Trace } from '../../assemble/trace.ts';
import { hasTokens, isModelCall, type Stretch, stepsWhere } from './calls.ts';
import { addCost, costBetween, forEachCharge, noCost } from './cost.ts';

const MOST_BARS = 96;

function plus(sum: number | null, count: number): number | null {
  return Number.isNaN(count) ? sum : (sum ?? 0) + count;
}

function noTokens(): TokenCounts {
  return { input: null, output: null, cached: null, cacheWrite: null, reasoning: null, uncounted: 0 };
}

function addTokens(sum: TokenCounts, steps: StepTable, step: StepIndex): TokenCounts {
  sum.input = plus(sum.input, steps.inputTokens[step]);
  sum.output = plus(sum.output, steps.outputTokens[step]);
  sum.cached = plus(sum.cached, steps.cachedTokens[step]);
  sum.cacheWrite = plus(sum.cacheWrite, steps.cacheWriteTokens[step]);
  sum.reasoning = plus(sum.reasoning, steps.reasoningTokens[step]);
  if (isModelCall(steps, step) && !hasTokens(steps, step)) sum.uncounted++;
  return sum;
}

function tokensIn(steps: StepTable, { first, end }: Stretch): TokenCounts {
  const sum = noTokens();
  forEachCharge(steps, first, end, (step) => addTokens(sum, steps, step));
  return sum;
}

/** A model call's own tokens; for any other step, those of all that happened in it. */
export function stepTokens(steps: StepTable, step: StepIndex): TokenCounts {
  if (isModelCall(steps, step)) return addTokens(noTokens(), steps, step);
  return tokensIn(steps, { first: step, end: step + steps.size[step] });
}

export function spentIn(trace: Trace, { firstStep: first, stepCount }: Run): Spent {
  const end = first + stepCount;
  return { tokens: tokensIn(trace.steps, { first, end }), cost: costBetween(trace, first, end) };
}

export function usageIn(trace: Trace, stretch: Stretch): Usage {
  const { steps } = trace;
  const calls = stepsWhere(stretch, (step) => isModelCall(steps, step) && steps.inputTokens[step] > 0);
  // Untimed calls have only the order of the tree.
  const timed = calls.every((step) => !Number.isNaN(steps.startMs[step]));
  const shuffled = timed && calls.some((step, at) => at > 0 && steps.startMs[step] < steps.startMs[calls[at - 1]]);
  if (shuffled) calls.sort((a, b) => steps.startMs[a] - steps.startMs[b] || a - b);
  const bars = Math.min(calls.length, MOST_BARS);
  const context: Usage['context'] = [];
  calls.forEach((step, at) => {
    const bar = Math.floor((at * bars) / calls.length);
    if (steps.inputTokens[step] > (context[bar]?.tokens ?? 0)) context[bar] = { step, tokens: steps.inputTokens[step] };
  });
  const cost = costBetween(trace, stretch.first, stretch.end);
  const inRows = noCost();
  let unsplit = false;
  forEachCharge(steps, stretch.first, stretch.end, (step) => {
    addCost(inRows, trace, step);
    unsplit ||= !isModelCall(steps, step);
  });
  const costFromTotals = inRows.usd !== cost.usd;
  return { tokens: tokensIn(steps, stretch), cost, unsplit, costFromTotals, calls: calls.length, context };
}
