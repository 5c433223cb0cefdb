import { plural, UNKNOWN } from './format.ts';

export interface Cost {
  /** US dollars. Null when nothing could be priced. */
  usd: number | null;
  /** The date of the price table when some of the sum is estimated from it; null when all was recorded. */
  estimatedFrom: string | null;
  /** Calls that the sum leaves out, since their model or their tokens are unknown. */
  unpriced: number;
}

function formatUsd(usd: number): string {
  const digits =
    usd >= 1 || usd === 0
      ? { minimumFractionDigits: 2, maximumFractionDigits: 2 }
      : { minimumSignificantDigits: 2, maximumSignificantDigits: 2 };
  return `$${usd.toLocaleString('en-US', digits)}`;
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
