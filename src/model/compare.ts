import type { RunIndex } from './run.ts';
import type { Spent } from './statistics.ts';
import type { StepIndex } from './step.ts';

/** Bits for how two aligned steps differ. */
export const Change = { name: 1, model: 2, input: 4, output: 8, error: 16, status: 32 } as const;
export type ChangeName = keyof typeof Change;

export function changesIn(bits: number): ChangeName[] {
  return (Object.keys(Change) as ChangeName[]).filter((name) => bits & Change[name]);
}

/** Rows of aligned steps, as columns. It holds no text of the trace. */
export interface Comparison {
  /** The step of run A; NO_STEP where B added one. */
  before: Int32Array;
  /** The step of run B; NO_STEP where it is removed. */
  after: Int32Array;
  changes: Uint8Array;
  /** Counting only the ancestors that are compared. */
  depth: Uint32Array;
  /** The row at which the runs first part; -1 when they never do. */
  divergence: number;
  /** Steps of both runs that take no part. */
  leftOut: number;
  spent: [Spent, Spent];
}

export const MARKS = ['same', 'changed', 'added', 'removed'] as const;
export type Mark = (typeof MARKS)[number];

export function markOf(
  { before, after, changes }: Pick<Comparison, 'before' | 'after' | 'changes'>,
  row: number,
): Mark {
  if (before[row] < 0) return 'added';
  if (after[row] < 0) return 'removed';
  return changes[row] ? 'changed' : 'same';
}

export interface DiffLine {
  /** A `gap` says in words what is not shown. */
  mark: Exclude<Mark, 'changed'> | 'gap';
  /** Every second part, from the second, is words that changed. */
  parts: string[];
}

export interface DiffSection {
  field: 'input' | 'output' | 'error';
  /** Why there are no marks, or why they do not count; '' otherwise. */
  note: string;
  lines: DiffLine[];
}

export interface CompareApi {
  align(before: RunIndex, after: RunIndex): Promise<Comparison>;
  /** Either step may be NO_STEP. Waits for the secret scan. */
  diff(before: StepIndex, after: StepIndex): Promise<DiffSection[]>;
}
