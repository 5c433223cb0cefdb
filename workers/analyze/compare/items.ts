// The steps of two runs that take part in a comparison, each with fingerprints of its payloads.

import { Flag, isFailureOrigin, Kind, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import type { Run, Trace } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { stepsOf } from '../diagnosis/origin.ts';
import { hashText } from '../input-key.ts';
import { comparableText, FIELDS } from './comparable.ts';
import type { Setting } from './volatile.ts';

export interface Item {
  step: StepIndex;
  depth: number;
  /** Steps can be aligned only when this is equal. */
  shape: number;
  /** Hashes of the comparable text; UNRECORDED when there is none. */
  input: number;
  output: number;
  error: number;
}

export const UNRECORDED = 0;

/** Frameworks wrap an agent's input and output each in their own way. What it did is in the steps below it. */
export function hasComparablePayloads(kind: number, acrossFormats: boolean): boolean {
  return !acrossFormats || (kind !== Kind.agent && kind !== Kind.other && kind !== Kind.handoff);
}

/** Leaves out plumbing and, across formats, the wrappers and the kinds of step that only one of them records. */
export function chooseSteps({ steps }: Trace, runs: Run[], acrossFormats: boolean): StepIndex[][] {
  const all = runs.map((run) => stepsOf(run));
  const isWork = (step: StepIndex) => !(steps.flags[step] & Flag.plumbing);
  const kinds = all.map((list) => new Set(list.filter(isWork).map((step) => steps.kind[step])));
  const counts = (kind: number) => {
    if (!acrossFormats || kind === Kind.tool) return true;
    return kind !== Kind.other && kinds.every((recorded) => recorded.has(kind));
  };
  return all.map((list) => {
    const chosen = list.filter((step) => (isWork(step) && counts(steps.kind[step])) || isFailureOrigin(steps, step));
    return chosen.length > 0 ? chosen : list;
  });
}

export async function readItems(
  raw: TraceView,
  chosen: StepIndex[],
  acrossFormats: boolean,
  setting: Setting,
  onRead: () => Promise<void> | undefined,
): Promise<Item[]> {
  const { steps } = raw.trace;
  const items: Item[] = [];
  const ancestorEnds: StepIndex[] = [];
  for (const step of chosen) {
    while ((ancestorEnds.at(-1) ?? Number.POSITIVE_INFINITY) <= step) ancestorEnds.pop();
    const kind = steps.kind[step];
    // Another model or another agent in the same place is a change, while another tool is another step.
    const isRole =
      kind === Kind.model ||
      kind === Kind.agent ||
      kind === Kind.handoff ||
      (kind === Kind.other && steps.parent[step] === NO_STEP);
    const shape = (isRole ? 0 : steps.nameId[step] + 1) * 8 + kind;
    const item = { step, depth: ancestorEnds.length, shape, input: UNRECORDED, output: UNRECORDED, error: UNRECORDED };
    if (hasComparablePayloads(kind, acrossFormats)) {
      const content = await raw.content(step);
      for (const field of FIELDS) {
        const text = comparableText(content, field, kind, acrossFormats, setting);
        if (text !== undefined) item[field] = hashText(text);
      }
    }
    items.push(item);
    ancestorEnds.push(step + steps.size[step]);
    await onRead();
  }
  return items;
}
