import type { ShownContent, StepFacts } from '../../model/details.ts';
import { formatCount, formatDuration, formatMoment } from '../../model/format.ts';
import { costLabel, formatCost, formatTokens, type TokenCounts } from '../../model/statistics.ts';
import {
  durationOf,
  Flag,
  KIND_WORDS,
  KINDS,
  PHASE_WORDS,
  PHASES,
  Phase,
  RESULTS,
  STATUS_WORDS,
  STATUSES,
  Status,
  type StepColumns,
  type StepIndex,
  type StepResult,
} from '../../model/step.ts';
import { overview } from '../../state/trace.ts';
import { TraceText } from '../common/trace-text.tsx';
import { startInRun } from './step-link.tsx';

const RESULT_WORDS: Record<StepResult, string> = {
  unknown: 'not judged',
  valid: 'usable result',
  empty: 'empty result',
  partial: 'partial result',
  invalid: 'invalid result',
};

const CAVEATS: [flag: number, words: string][] = [
  [Flag.inferredTime, 'Its time is inferred from the records around it.'],
  [Flag.outsideParent, 'It runs outside its parent’s time, and is shown as recorded.'],
  [Flag.orphan, 'Its parent is missing from the file, or the link to it formed a cycle.'],
  [Flag.outputCutOff, 'The model stopped at its output limit.'],
];

export interface FactsProps {
  steps: StepColumns;
  step: StepIndex;
  facts?: StepFacts;
  place?: ShownContent['place'];
}

function counted(counts: [number | null, string][], uncounted: number): string[] {
  return counts.flatMap(([count, words]) => (count === null ? [] : [`${formatTokens(count, uncounted)} ${words}`]));
}

export function tokenWords({ input, output, uncounted }: TokenCounts): string[] {
  return counted(
    [
      [input, 'in'],
      [output, 'out'],
    ],
    uncounted,
  );
}

const joined = (words: (string | false | null | undefined)[]) => words.filter(Boolean).join(' · ');

function placeWords(place: FactsProps['place']): string {
  if (!place) return '';
  return `line\u00a0${formatCount(place.line)}${overview.value?.files.length === 1 ? '' : ` of ${place.file}`}`;
}

/** The lines under a step's name. */
export function FactLines({ steps, step, facts, place }: FactsProps) {
  const duration = durationOf(steps, step);
  const start = startInRun(step);
  const result = RESULTS[steps.result[step]];
  const what = joined([
    KIND_WORDS[KINDS[steps.kind[step]]],
    steps.phase[step] !== Phase.none && PHASE_WORDS[PHASES[steps.phase[step]]],
    steps.status[step] !== Status.ok
      ? STATUS_WORDS[STATUSES[steps.status[step]]]
      : result !== 'unknown' && result !== 'valid' && RESULT_WORDS[result],
    start ? `starts at ${start}` : 'start not recorded',
    !Number.isNaN(duration) && formatDuration(duration),
    placeWords(place),
  ]);
  const usage =
    facts &&
    joined([
      facts.model !== facts.name && facts.model,
      ...tokenWords(facts.tokens),
      facts.cost.usd !== null && formatCost(facts.cost),
    ]);
  const lines = [facts?.label !== facts?.name && facts?.label, what, usage];
  return (
    <>
      {lines.map(
        (line, index) =>
          line && (
            <p class={line === what ? 'muted unsearched' : 'muted'} key={index}>
              <TraceText text={line} />
            </p>
          ),
      )}
      {CAVEATS.filter(([flag]) => steps.flags[step] & flag).map(([flag, words]) => (
        <p class="caveat" key={flag}>
          {words}
        </p>
      ))}
    </>
  );
}

function momentWords(epochMs: number): string {
  if (Number.isNaN(epochMs)) return 'not recorded';
  const fraction = `.${String(Math.floor(epochMs) % 1000).padStart(3, '0')} UTC`;
  return formatMoment(epochMs)?.replace(' UTC', fraction) ?? `${formatCount(epochMs)} ms`;
}

/** Everything that Tracefall knows of a step, one fact a row. */
export function FactList({ steps, step, facts, place }: FactsProps) {
  const { tokens, cost } = facts ?? {};
  const shares = tokens
    ? counted(
        [
          [tokens.cached, 'cached'],
          [tokens.cacheWrite, 'written to cache'],
          [tokens.reasoning, 'reasoning'],
        ],
        tokens.uncounted,
      )
    : [];
  const rows = {
    Kind: KIND_WORDS[KINDS[steps.kind[step]]],
    Phase: steps.phase[step] !== Phase.none && PHASE_WORDS[PHASES[steps.phase[step]]],
    Status: STATUS_WORDS[STATUSES[steps.status[step]]],
    Result: RESULT_WORDS[RESULTS[steps.result[step]]],
    Start: momentWords(steps.startMs[step]),
    End: momentWords(steps.endMs[step]),
    Model: facts?.model,
    Tokens: tokens && joined([...tokenWords(tokens), ...shares]),
    Cost: cost && (cost.usd === null ? cost.unpriced > 0 && 'unknown' : `${formatCost(cost)} (${costLabel(cost)})`),
    Id: facts?.id,
    File: place && `${place.file}, line ${formatCount(place.line)}`,
  };
  return (
    <dl class="fact-list">
      {Object.entries(rows).map(
        ([name, words]) =>
          words && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <TraceText text={words} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
