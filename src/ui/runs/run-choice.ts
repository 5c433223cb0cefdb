import { CAUSE_WORDS, type Cause } from '../../model/diagnosis.ts';
import { formatMoment } from '../../model/format.ts';
import { OUTCOME_WORDS, OUTCOMES, type Outcome, type RunSummary } from '../../model/run.ts';
import { FORMAT_NAMES } from '../../state/formats.ts';

/** Lower comes first; NaN, for not recorded, comes last. */
export const ORDERS = {
  'Oldest first': (run) => run.startMs,
  'Newest first': (run) => -run.startMs,
  'Failed first': (run) => OUTCOMES.indexOf(run.outcome),
  'Longest first': (run) => run.startMs - run.endMs,
  'Most steps': (run) => -run.stepCount,
  'Most tokens': ({ totals: { inputTokens, outputTokens } }) => -((inputTokens ?? 0) + (outputTokens ?? 0)),
  'By name': () => 0,
} satisfies Record<string, (run: RunSummary) => number>;

export interface RunChoice {
  query: string;
  order: keyof typeof ORDERS;
  outcome: Outcome | '';
  cause: Cause | '';
}

export const EVERY_RUN: RunChoice = { query: '', order: 'Oldest first', outcome: '', cause: '' };

/** The runs to list. `causes` is by run index. Every word of the query must occur in a run's name, outcome, cause, format or date. */
export function chooseRuns(runs: RunSummary[], causes: (Cause | null)[], choice: RunChoice): RunSummary[] {
  const words = choice.query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (run: RunSummary) => {
    const cause = causes[run.index];
    if ((choice.outcome && run.outcome !== choice.outcome) || (choice.cause && cause !== choice.cause)) return false;
    if (words.length === 0) return true;
    const text = [
      run.name,
      OUTCOME_WORDS[run.outcome],
      cause && CAUSE_WORDS[cause],
      FORMAT_NAMES[run.format],
      formatMoment(run.startMs),
    ]
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const chosen = runs.filter(matches);
  if (choice.order === 'By name') {
    const { compare } = new Intl.Collator('en', { numeric: true });
    return chosen.sort((a, b) => compare(a.name, b.name));
  }
  const rank = ORDERS[choice.order];
  return chosen.sort((a, b) => Number(Number.isNaN(rank(a))) - Number(Number.isNaN(rank(b))) || rank(a) - rank(b) || 0);
}
