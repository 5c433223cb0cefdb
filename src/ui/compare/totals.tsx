import type { ComponentChildren } from 'preact';
import { formatCount, formatDuration, UNKNOWN } from '../../model/format.ts';
import { OUTCOME_WORDS, type RunSummary, runDuration } from '../../model/run.ts';
import { type Cost, formatCost } from '../../model/statistics.ts';

/** "+1.20 s (+35%)". Either figure is NaN when unknown. */
export function describeChange(before: number, after: number, format: (amount: number) => string): string {
  const change = after - before;
  if (Number.isNaN(change)) return 'change unknown';
  if (change === 0) return 'no change';
  const sign = change > 0 ? '+' : '−';
  const percent = Math.round((100 * Math.abs(change)) / before);
  return `${sign}${format(Math.abs(change))}${percent > 0 && before > 0 ? ` (${sign}${formatCount(percent)}%)` : ''}`;
}

function tokensOf({ totals: { inputTokens, outputTokens } }: RunSummary): number {
  return inputTokens === null && outputTokens === null ? Number.NaN : (inputTokens ?? 0) + (outputTokens ?? 0);
}

function Figure({ name, sides, change }: { name: string; sides: ComponentChildren[]; change: string }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <b>{sides[0]}</b> <span class="muted">→</span> <b>{sides[1]}</b>
      </dd>
      <dd class="muted">{change}</dd>
    </div>
  );
}

export function Totals({ a, b, costs }: { a: RunSummary; b: RunSummary; costs?: Cost[] }) {
  const figure = (name: string, measure: (run: RunSummary) => number, format: (amount: number) => string) => (
    <Figure
      name={name}
      sides={[a, b].map((run) => format(measure(run)))}
      change={describeChange(measure(a), measure(b), format)}
    />
  );
  // A sum that leaves calls out cannot be subtracted.
  const [usdA, usdB] = [0, 1].map((side) => (costs?.[side].unpriced === 0 ? costs[side].usd : null) ?? Number.NaN);
  const estimated = costs?.some(({ estimatedFrom }) => estimatedFrom);
  return (
    <dl class="compare-totals">
      <Figure
        name="Outcome"
        sides={[a, b].map(({ outcome, serial }) => (
          <span key={serial} class={`outcome-${outcome}`}>
            {OUTCOME_WORDS[outcome]}
          </span>
        ))}
        change={a.outcome === b.outcome ? 'no change' : 'changed'}
      />
      {figure('Time', runDuration, formatDuration)}
      {figure('Tokens', tokensOf, formatCount)}
      <Figure
        name={estimated ? 'Estimated cost' : 'Cost'}
        sides={costs?.map(formatCost) ?? [UNKNOWN, UNKNOWN]}
        change={describeChange(usdA, usdB, (usd) => formatCost({ usd, estimatedFrom: null, unpriced: 0 }))}
      />
    </dl>
  );
}
