import type { ComponentChildren } from 'preact';
import { formatCount, formatDuration, UNKNOWN } from '../../model/format.ts';
import { OUTCOME_WORDS, type RunSummary, runDuration } from '../../model/run.ts';
import { formatCost, formatTokens, type Spent, totalTokens } from '../../model/statistics.ts';

/** "+1.20 s (+35%)". Either figure is NaN when unknown. */
export function describeChange(before: number, after: number, format: (amount: number) => string): string {
  const change = after - before;
  if (Number.isNaN(change)) return 'change unknown';
  if (change === 0) return 'no change';
  const sign = change > 0 ? '+' : '−';
  const percent = Math.round((100 * Math.abs(change)) / before);
  return `${sign}${format(Math.abs(change))}${percent > 0 && before > 0 ? ` (${sign}${formatCount(percent)}%)` : ''}`;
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

export function Totals({ a, b, spent }: { a: RunSummary; b: RunSummary; spent?: Spent[] }) {
  const sides = (format: (side: Spent) => string) => spent?.map(format) ?? [UNKNOWN, UNKNOWN];
  // A sum that leaves calls out cannot be subtracted.
  const change = (whole: (side: Spent) => number | null, format: (amount: number) => string) => {
    const [before, after] = [0, 1].map((side) => (spent && whole(spent[side])) ?? Number.NaN);
    return describeChange(before, after, format);
  };
  const times = [a, b].map(runDuration);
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
      <Figure
        name="Time"
        sides={times.map(formatDuration)}
        change={describeChange(times[0], times[1], formatDuration)}
      />
      <Figure
        name="Tokens"
        sides={sides(({ tokens }) => formatTokens(totalTokens(tokens), tokens.uncounted))}
        change={change(({ tokens }) => (tokens.uncounted > 0 ? null : totalTokens(tokens)), formatCount)}
      />
      <Figure
        name={spent?.some(({ cost }) => cost.estimatedFrom) ? 'Estimated cost' : 'Cost'}
        sides={sides(({ cost }) => formatCost(cost))}
        change={change(
          ({ cost }) => (cost.unpriced > 0 ? null : cost.usd),
          (usd) => formatCost({ usd, estimatedFrom: null, unpriced: 0 }),
        )}
      />
    </dl>
  );
}
