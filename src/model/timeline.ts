// Timeline JSON: the normalised model of every open run. Fields may be added without a new version.
import type { FormatId, Outcome, Totals } from './run.ts';
import type { Flag, StepContent, StepKind, StepPhase, StepResult, StepStatus } from './step.ts';

export const TIMELINE_VERSION = 1;

export interface TimelineUsage {
  input?: number;
  output?: number;
  cached?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteHour?: number;
  reasoning?: number;
}

/** An optional field is left out when it was not recorded. Times are epoch milliseconds, null when unknown. */
export interface TimelineStep extends StepContent {
  id: string;
  /** Repeated on each step, so that a reader can place it before the run's object closes. */
  runId: string;
  parentId: string | null;
  kind: StepKind;
  name: string;
  label?: string;
  phase?: StepPhase;
  status: StepStatus;
  result: StepResult;
  startMs: number | null;
  endMs: number | null;
  model?: string;
  usage?: TimelineUsage;
  costUsd?: number;
  flags?: (keyof typeof Flag)[];
  /** The id of the step that a validator judged. */
  judges?: string;
  callId?: string;
  /** The kind of error in fixed words, such as "rate limit (429)", where `error` does not tell it. */
  errorHint?: string;
}

export interface TimelineRun extends StepContent {
  id: string;
  name: string;
  source: FormatId;
  outcome: Outcome;
  /** What the original file recorded of the run itself. */
  status?: StepStatus;
  partial: boolean;
  startMs: number | null;
  endMs: number | null;
  totals: Totals;
  errorHint?: string;
  /** `evidence` holds step ids. */
  diagnosis: { cause: string; stepId: string | null; evidence: string[] } | null;
  steps: TimelineStep[];
}

export interface TimelineProblem {
  message: string;
  file: string;
  /** The first of `lines`; null when it concerns the whole file. */
  line: number | null;
  lines: number[];
  count: number;
  lost: boolean;
}

export interface Timeline {
  format: 'tracefall';
  version: number;
  redaction: 'none' | 'redacted' | 'structure-only';
  runs: TimelineRun[];
  problems: TimelineProblem[];
}
