import { Kind, type StepColumns, type StepIndex } from '../../../src/model/step.ts';
import type { StepTable } from '../../assemble/trace.ts';

/** The steps `first` up to but excluding `end`. */
export interface Stretch {
  first: StepIndex;
  end: StepIndex;
}

export function isModelCall(steps: StepColumns, step: StepIndex): boolean {
  return steps.kind[step] === Kind.model;
}

export function isToolLike(steps: StepColumns, step: StepIndex): boolean {
  return steps.kind[step] === Kind.tool || steps.kind[step] === Kind.retrieval;
}

export function hasTokens(steps: StepTable, step: StepIndex): boolean {
  return steps.inputTokens[step] >= 0 || steps.outputTokens[step] >= 0;
}

export function stepsWhere({ first, end }: Stretch, wanted: (step: StepIndex) => boolean): Uint32Array {
  const found = new Uint32Array(end - first);
  let count = 0;
  for (let step = first; step < end; step++) if (wanted(step)) found[count++] = step;
  return found.slice(0, count);
}
