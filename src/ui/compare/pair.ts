import type { RunSummary } from '../../model/run.ts';

/** The run most worth comparing with `run`: one of the same name, that ended otherwise, and of about its size. */
export function likeliestPartner(run: RunSummary, candidates: RunSummary[]): RunSummary | undefined {
  const likeness = (other: RunSummary) =>
    4 * Number(other.name === run.name) +
    2 * Number(other.format === run.format) +
    Number(other.outcome !== run.outcome) +
    Math.min(other.stepCount, run.stepCount) / (Math.max(other.stepCount, run.stepCount) + 1);
  let best: RunSummary | undefined;
  for (const other of candidates) {
    if (other.serial !== run.serial && (!best || likeness(other) > likeness(best))) best = other;
  }
  return best;
}

/** The baseline comes first: the run that finished, or else the earlier one. */
export function defaultPair(run: RunSummary, runs: RunSummary[]): RunSummary[] {
  const partner = likeliestPartner(run, runs);
  const broke = ({ outcome }: RunSummary) => Number(outcome !== 'ok');
  return partner ? [run, partner].sort((a, b) => broke(a) - broke(b) || a.index - b.index) : [];
}
