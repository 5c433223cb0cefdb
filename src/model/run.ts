import type { StepIndex } from './step.ts';

/** The `format` of an importer, or one of its dialects. */
export type FormatId = string;

export const OUTCOMES = ['failed', 'incomplete', 'recovered', 'ok'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const OUTCOME_WORDS: Record<Outcome, string> = {
  failed: 'Failed',
  incomplete: 'Incomplete',
  recovered: 'Recovered',
  ok: 'Finished',
};

/** A run's place in the list of all open runs, which is ordered by start. */
export type RunIndex = number;

/** Each call is counted once. Null means not recorded. */
export interface Totals {
  modelCalls: number;
  toolCalls: number;
  failedToolCalls: number;
  inputTokens: number | null;
  outputTokens: number | null;
}

export interface RunSummary {
  index: RunIndex;
  /** Identifies a run for as long as its file stays open. */
  serial: number;
  name: string;
  format: FormatId;
  outcome: Outcome;
  /** Some of its data was lost: a damaged record, a missing page. */
  partial: boolean;
  /** Epoch milliseconds; NaN when unknown. */
  startMs: number;
  endMs: number;
  firstStep: StepIndex;
  stepCount: number;
  totals: Totals;
}

/** NaN when either time is unknown. */
export function runDuration({ startMs, endMs }: RunSummary): number {
  return Math.max(0, endMs - startMs);
}

/** Something that was skipped, repaired or doubted. The message never quotes the file. */
export interface Problem {
  message: string;
  file: string;
  /** The first lines on which it occurs; empty when it concerns the whole file. */
  lines: number[];
  count: number;
  /** Whether data is missing because of it. */
  lost: boolean;
  /** It was listed in a Timeline JSON file, so its message is text of that file and must be redacted. */
  carried?: boolean;
}
