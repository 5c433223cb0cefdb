/** Columns store each of these words as its index in the list; the first is the default. */
export const KINDS = ['other', 'agent', 'model', 'tool', 'retrieval', 'validation', 'handoff'] as const;
export const PHASES = ['none', 'mcp', 'memory', 'middleware', 'subagent', 'runtime'] as const;
/** Whether a step ran, as the file records it. */
export const STATUSES = ['ok', 'error', 'cancelled', 'pending', 'paused'] as const;
/** Whether what a step produced was any use. */
export const RESULTS = ['unknown', 'valid', 'empty', 'partial', 'invalid'] as const;

export type StepKind = (typeof KINDS)[number];
export type StepPhase = (typeof PHASES)[number];
export type StepStatus = (typeof STATUSES)[number];
export type StepResult = (typeof RESULTS)[number];

function codesOf<Word extends string>(words: readonly Word[]): Readonly<Record<Word, number>> {
  return Object.fromEntries(words.map((word, code) => [word, code])) as Record<Word, number>;
}

export const Kind = codesOf(KINDS);
export const Phase = codesOf(PHASES);
export const Status = codesOf(STATUSES);
export const Result = codesOf(RESULTS);

export const Flag = {
  /** Framework structure that tells nothing of what the agent did. */
  plumbing: 1,
  /** A time was derived from neighbouring records. */
  inferredTime: 2,
  /** Its parent is not in the file, or the link closed a cycle. */
  orphan: 4,
  /** It starts before or ends after its parent. */
  outsideParent: 8,
  /** Its tokens and cost are part of the run's totals. On other steps they repeat what is counted elsewhere. */
  counted: 16,
  /** The model stopped at its output limit. */
  outputCutOff: 32,
} as const;

/** A step's place in the columns of the whole trace. It changes when the trace grows; `serial` does not. */
export type StepIndex = number;
export const NO_STEP: StepIndex = -1;

/**
 * What the waterfall needs of every step. Steps are in tree order, siblings by start: the subtree of `step` is
 * `step` up to but excluding `step + size[step]`, and a run's steps are contiguous.
 */
export interface StepColumns {
  count: number;
  parent: Int32Array;
  size: Uint32Array;
  depth: Uint32Array;
  /** Epoch milliseconds; NaN when unknown. */
  startMs: Float64Array;
  endMs: Float64Array;
  kind: Uint8Array;
  phase: Uint8Array;
  status: Uint8Array;
  result: Uint8Array;
  flags: Uint8Array;
  /** Equal for steps of equal name. The text stays in the worker. */
  nameId: Uint32Array;
  /** Identifies a step for as long as its file stays open. */
  serial: Uint32Array;
}

/** NaN when either time is unknown. */
export function durationOf(steps: StepColumns, step: StepIndex): number {
  return Math.max(0, steps.endMs[step] - steps.startMs[step]);
}

/** An error, or a validator that rejected what it checked. */
export function isFailure(steps: StepColumns, step: StepIndex): boolean {
  return (
    steps.status[step] === Status.error ||
    (steps.kind[step] === Kind.validation && steps.result[step] === Result.invalid)
  );
}

function* childrenOf(steps: StepColumns, step: StepIndex): Generator<StepIndex> {
  for (let child = step + 1; child < step + steps.size[step]; child += steps.size[child]) yield child;
}

/** A failure that is not just the echo of one directly below it. */
export function isFailureOrigin(steps: StepColumns, step: StepIndex): boolean {
  if (!isFailure(steps, step)) return false;
  for (const child of childrenOf(steps, step)) if (isFailure(steps, child)) return false;
  return true;
}

/** A step's payloads. `undefined` means not recorded, which is not the same as null or empty. */
export interface StepContent {
  input?: unknown;
  output?: unknown;
  error?: string;
  attributes?: Record<string, unknown>;
}

export const KIND_WORDS: Record<StepKind, string> = {
  other: 'Step',
  agent: 'Agent',
  model: 'Model call',
  tool: 'Tool call',
  retrieval: 'Retrieval',
  validation: 'Check',
  handoff: 'Handoff',
};

export const PHASE_WORDS: Record<StepPhase, string> = {
  none: 'No phase',
  mcp: 'MCP',
  memory: 'Memory',
  middleware: 'Middleware',
  subagent: 'Subagent',
  runtime: 'Runtime',
};

export const STATUS_WORDS: Record<StepStatus, string> = {
  ok: 'finished',
  error: 'failed',
  cancelled: 'cancelled',
  pending: 'unfinished',
  paused: 'paused',
};
