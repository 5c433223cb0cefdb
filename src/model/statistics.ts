import { formatCount, groupDigits, plural, UNKNOWN } from './format.ts';
import type { RunIndex } from './run.ts';
import type { StepIndex } from './step.ts';

export interface Cost {
  /** US dollars. Null when nothing could be priced. */
  usd: number | null;
  /** The date of the price table when some of the sum is estimated from it; null when all was recorded. */
  estimatedFrom: string | null;
  /** Calls that the sum leaves out, since their model or their tokens are unknown. */
  unpriced: number;
}

/** Cents or, below ten of them, two significant digits. */
function formatUsd(usd: number): string {
  const magnitude = usd > 0 ? Math.floor(Math.log10(Number(usd.toPrecision(2)))) : 0;
  return `$${groupDigits(usd.toFixed(Math.max(2, Math.min(20, 1 - magnitude))))}`;
}

/** "$1.20" as recorded, "≈ $0.031" when estimated, "≥ $0.031" when only part is priced. */
export function formatCost({ usd, estimatedFrom, unpriced }: Cost): string {
  if (usd === null) return UNKNOWN;
  return `${unpriced > 0 ? '≥ ' : estimatedFrom ? '≈ ' : ''}${formatUsd(usd)}`;
}

/** The words to put beside `formatCost`. */
export function costLabel({ usd, estimatedFrom, unpriced }: Cost): string {
  if (usd === null) return 'cost unknown';
  const label = estimatedFrom ? 'estimated cost' : 'recorded cost';
  return unpriced > 0 ? `${label}, ${plural(unpriced, 'call')} not priced` : label;
}

/** Null means not recorded. Input includes cached and cache-written tokens; output includes reasoning. */
export interface TokenCounts {
  input: number | null;
  output: number | null;
  cached: number | null;
  cacheWrite: number | null;
  reasoning: number | null;
  /** Model calls that the sums leave out: no count is recorded on them, and no total above them. */
  uncounted: number;
}

/** NaN when neither is recorded. */
export function totalTokens({ input, output }: TokenCounts): number {
  return input === null && output === null ? Number.NaN : (input ?? 0) + (output ?? 0);
}

/** "≥ 1,200" when the count leaves calls out. */
export function formatTokens(count: number | null, uncounted: number): string {
  const text = formatCount(count);
  return uncounted > 0 && text !== UNKNOWN ? `≥\u00a0${text}` : text;
}

/** The words to put beside a total from `formatTokens`. */
export function tokensLabel({ uncounted }: TokenCounts): string {
  return uncounted > 0 ? `tokens, ${plural(uncounted, 'call')} not counted` : 'tokens';
}

export interface Spent {
  tokens: TokenCounts;
  cost: Cost;
}

/** One run, or with null all open runs. */
export type Scope = RunIndex | null;

export const GROUPINGS = ['tool', 'model', 'agent', 'phase', 'kind'] as const;
/** `usage` is by model too, with one more row for what is recorded on steps that are no model calls. */
export type Grouping = (typeof GROUPINGS)[number] | 'usage';

/** Times are over the calls whose start and end are known, and NaN when there are none. */
export interface GroupFigures {
  calls: number;
  failed: number;
  errorRate: number;
  totalMs: number;
  /** The time in which no step below was running. */
  selfMs: number;
  meanMs: number;
  medianMs: number;
  p95Ms: number;
  maxMs: number;
  /** NaN when unknown. Tokens and cost are added up for `usage` only. */
  inputTokens: number;
  outputTokens: number;
  usd: number;
}

export interface GroupRow extends GroupFigures {
  key: number;
  name: string;
  cost: Cost;
  /** Calls whose tokens are not in this row. */
  uncounted: number;
}

export interface Sorting {
  by: keyof GroupFigures | 'name';
  descending: boolean;
}

export interface GroupTable {
  rows: GroupRow[];
  /** All rows, also those past the limit. */
  count: number;
  largestTotalMs: number;
}

export interface Usage extends Spent {
  /** Some tokens or cost are recorded only on steps that are no model calls. */
  unsplit: boolean;
  /** The cost takes a total that the file records where the models' rows have only estimates. */
  costFromTotals: boolean;
  /** Model calls that have an input count, in order of start. */
  calls: number;
  /** The input of each of those; in a long run, of the largest in each of equal stretches. */
  context: { step: StepIndex; tokens: number }[];
}

export const SLOW_MS = 5000;

export interface SlowCalls {
  /** How many took strictly longer than the threshold. */
  count: number;
  slowest: { step: StepIndex; name: string; ms: number }[];
}

export interface Duplicates {
  /** Calls beyond the first of each group. */
  repeats: number;
  groupCount: number;
  /** Calls that could not be compared, since the file does not hold their input. */
  withoutInput: number;
  /** Largest first. `repeatMs` is the time taken by all but the first call. */
  groups: { step: StepIndex; name: string; input: string; calls: number; repeatMs: number }[];
}

export type StepChoice =
  { grouping: Grouping; key: number; failedOnly: boolean } | { slowerThanMs: number } | { duplicatesOf: StepIndex };

/** Only `duplicates` reads the file; the rest comes from the columns. */
export interface StatisticsApi {
  spent(run: RunIndex): Spent;
  table(scope: Scope, grouping: Grouping, sorting: Sorting, limit: number): GroupTable;
  usage(scope: Scope): Usage;
  slowCalls(scope: Scope, thresholdMs: number): SlowCalls;
  duplicates(scope: Scope, limit: number): Promise<Duplicates>;
  steps(scope: Scope, choice: StepChoice): Promise<Uint32Array>;
}
