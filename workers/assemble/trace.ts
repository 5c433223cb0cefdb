import type { FormatId, Problem, RunSummary } from '../../src/model/run.ts';
import { countFitting } from '../../src/model/sorted.ts';
import type { StepColumns, StepIndex, StepStatus } from '../../src/model/step.ts';
import type { Pieces } from './pieces.ts';

/** Everything kept for a step. All text here is unredacted: what reaches the page goes through a `TraceView`. */
export interface StepTable extends StepColumns {
  id: string[];
  /** Indexes into `Trace.strings`, where 0 is the empty string. */
  labelId: Uint32Array;
  modelId: Uint32Array;
  /** NaN when not recorded. Add up only the steps that have `Flag.counted`. */
  inputTokens: Float64Array;
  outputTokens: Float64Array;
  cachedTokens: Float64Array;
  cacheWriteTokens: Float64Array;
  cacheWriteHourTokens: Float64Array;
  reasoningTokens: Float64Array;
  costUsd: Float64Array;
  /** The step that a validator judged, or NO_STEP. */
  judges: Int32Array;
  /** The head of the error text, or of an output that reads as an error: to classify, never to show. */
  error: (string | undefined)[];
  callId: (string | undefined)[];
  /** The end of its list in `Trace.pieces`. */
  lastPiece: Int32Array;
}

export interface Run extends RunSummary {
  id: string;
  /** The format whose importer read it; `format` may be a dialect of that. */
  importer: FormatId;
  /** What the file records of the run itself. */
  status: StepStatus | undefined;
  error: string | undefined;
  lastPiece: number;
}

/** Never changes: a file that grows gives a new one. It can therefore key a WeakMap of cached analyses. */
export interface Trace {
  steps: StepTable;
  runs: Run[];
  strings: string[];
  pieces: Pieces;
  problems: Problem[];
}

export function runOf({ runs }: Trace, step: StepIndex): Run {
  return runs[Math.max(0, countFitting(runs.length, (run) => runs[run].firstStep <= step) - 1)];
}
