import { Flag, Kind } from '../../src/model/step.ts';
import type { StepTable } from './trace.ts';

/** Stacked instrumentation records one call as model steps inside each other. Only the innermost is the call. */
export function demoteModelWrappers({ count, parent, kind, flags }: StepTable): void {
  const holdsCall = new Uint8Array(count);
  for (let step = count - 1; step >= 0; step--) {
    if (kind[step] === Kind.model && holdsCall[step]) {
      kind[step] = Kind.other;
      flags[step] |= Flag.plumbing;
    }
    // A call made by a tool or a subagent is a call of its own.
    const passesUp = kind[step] === Kind.model || (kind[step] === Kind.other && holdsCall[step]);
    if (passesUp && parent[step] >= 0) holdsCall[parent[step]] = 1;
  }
}

const HAS_USAGE = 1;
const HAS_GAP = 2;

/** Flags the steps whose usage adds up to the whole: calls, and a roll-up only where the calls below lack theirs. */
export function chooseCounted(steps: StepTable): void {
  const { count, parent, size, kind, flags, inputTokens, outputTokens, costUsd } = steps;
  const below = new Uint8Array(count);
  const standsIn = new Uint8Array(count);
  for (let step = count - 1; step >= 0; step--) {
    const hasUsage = !Number.isNaN(inputTokens[step]) || !Number.isNaN(outputTokens[step]);
    let state = below[step];
    if (kind[step] === Kind.model) {
      state |= hasUsage ? HAS_USAGE : HAS_GAP;
    } else if (hasUsage && state !== HAS_USAGE) {
      standsIn[step] = 1;
      state = HAS_USAGE;
    }
    if (parent[step] >= 0) below[parent[step]] |= state;
  }
  for (let step = 0; step < count; step += standsIn[step] ? size[step] : 1) {
    const pricedLeaf = size[step] === 1 && !Number.isNaN(costUsd[step]);
    if (standsIn[step] || kind[step] === Kind.model || pricedLeaf) flags[step] |= Flag.counted;
  }
}
