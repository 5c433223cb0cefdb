import { signal } from '@preact/signals';
import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { CAUSE_WORDS, type Cause } from '../../model/diagnosis.ts';
import { formatCount, formatDuration, formatMoment, plural } from '../../model/format.ts';
import { OUTCOME_WORDS, type RunSummary, runDuration } from '../../model/run.ts';
import { overview, runIndex, runs, selectRun } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { OutcomeIcon } from '../common/marks.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { useVirtualRows } from '../common/use-virtual-rows.ts';
import { chooseRuns, EVERY_RUN, ORDERS, type RunChoice } from './run-choice.ts';
import './run-list.css';

const ROW_PX = 52;
const NO_CAUSES: (Cause | null)[] = [];

/** Kept outside the component, which a narrow screen shows in a dialog that comes and goes. */
const choice = signal(EVERY_RUN);

function choose(change: Partial<RunChoice>): void {
  choice.value = { ...choice.value, ...change };
}

interface FilterProps<Value extends string> {
  name: 'outcome' | 'cause';
  words: Record<Value, string>;
  /** Each run's value. */
  values: (Value | null)[];
}

function Filter<Value extends string>({ name, words, values }: FilterProps<Value>) {
  const counts = new Map<string | null, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const chosen = choice.value[name];
  const offered = (Object.keys(words) as Value[]).filter((value) => counts.has(value) || value === chosen);
  if (offered.length === 0) return null;
  return (
    <select
      class="field"
      aria-label={`Filter runs by ${name}`}
      value={chosen}
      onChange={(event) => choose({ [name]: event.currentTarget.value })}
    >
      <option value="">Any {name}</option>
      {offered.map((value) => (
        <option key={value} value={value}>
          {words[value]} ({formatCount(counts.get(value) ?? 0)})
        </option>
      ))}
    </select>
  );
}

function Controls({ causes }: { causes: (Cause | null)[] }) {
  return (
    <div class="run-controls">
      <input
        type="search"
        class="field"
        aria-label="Search runs"
        placeholder="Search runs"
        value={choice.value.query}
        onInput={(event) => choose({ query: event.currentTarget.value })}
      />
      <Filter name="outcome" words={OUTCOME_WORDS} values={runs.value.map((run) => run.outcome)} />
      <Filter name="cause" words={CAUSE_WORDS} values={causes} />
    </div>
  );
}

function runFacts(run: RunSummary, cause: Cause | null, withDate: boolean): string {
  const duration = runDuration(run);
  const took = !Number.isNaN(duration) && formatDuration(duration);
  const plain = run.outcome === 'ok' ? plural(run.stepCount, 'step') : OUTCOME_WORDS[run.outcome].toLowerCase();
  return [
    formatMoment(run.startMs)?.slice(withDate ? 5 : 11, 16),
    ...(run.outcome === 'failed' && cause ? [CAUSE_WORDS[cause].toLowerCase(), took] : [took, plain]),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Every open run. `onPick` is called when one is chosen by a click or with Enter. */
export function RunList({ onPick }: { onPick?(): void }) {
  const id = useId();
  const all = runs.value;
  const complete = overview.value?.complete;
  const asked = useQuery(async (engine) => (complete ? engine.diagnosis.causes() : NO_CAUSES), [overview.value]);
  const causes = asked.value?.length === all.length ? asked.value : NO_CAUSES;
  const listed = useMemo(() => chooseRuns(all, causes, choice.value), [all, causes, choice.value]);
  const { failed, severalDays } = useMemo(() => {
    const days = new Set(all.map((run) => Math.floor(run.startMs / 86_400_000)).filter(Number.isFinite));
    return { failed: all.filter((run) => run.outcome === 'failed').length, severalDays: days.size > 1 };
  }, [all]);
  const controls = useMemo(() => <Controls causes={causes} />, [causes]);

  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualRows(scroller, listed.length, ROW_PX);
  const at = listed.findIndex((run) => run.index === runIndex.value);
  useLayoutEffect(() => rows.reveal(Math.max(0, at)), [at, choice.value]);

  const pick = (run: RunSummary) => {
    selectRun(run.index);
    onPick?.();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moves = new Map(
      Object.entries({
        ArrowDown: at + 1,
        ArrowUp: at - 1,
        PageDown: at + rows.rowsPerPage,
        PageUp: at - rows.rowsPerPage,
        Home: 0,
        End: listed.length,
        Enter: at,
        ' ': at,
      }),
    );
    const to = moves.get(event.key);
    if (to === undefined || listed.length === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const run = listed[Math.max(0, Math.min(listed.length - 1, to))];
    if (event.key === 'Enter' || event.key === ' ') pick(run);
    else selectRun(run.index);
  };

  return (
    <div class="run-list">
      <div class="run-count">
        <p aria-live="polite">
          {listed.length < all.length
            ? `${formatCount(listed.length)} of ${plural(all.length, 'run')}`
            : `${plural(all.length, 'run')}${failed > 0 ? ` · ${formatCount(failed)} failed` : ''}`}
        </p>
        <select
          aria-label="Sort runs"
          value={choice.value.order}
          onChange={(event) => choose({ order: event.currentTarget.value as RunChoice['order'] })}
        >
          {Object.keys(ORDERS).map((order) => (
            <option key={order}>{order}</option>
          ))}
        </select>
      </div>
      {controls}
      {listed.length === 0 && (
        <p class="run-none muted">
          No run matches.{' '}
          <button type="button" class="link" onClick={() => choose({ ...EVERY_RUN, order: choice.value.order })}>
            Show all
          </button>
        </p>
      )}
      <div
        class="run-rows"
        ref={scroller}
        role="listbox"
        aria-label="Runs"
        tabIndex={0}
        aria-activedescendant={at >= rows.first && at < rows.last ? `${id}-${at}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${rows.spacerPx}px` }}>
          {listed.slice(rows.first, rows.last).map((run, offset) => {
            const row = rows.first + offset;
            const facts = runFacts(run, causes[run.index], severalDays);
            // On the option itself, a screen reader would read it all a second time.
            const title = [run.name, formatMoment(run.startMs), facts].filter(Boolean).join('\n');
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and the keys
              <div
                key={run.serial}
                id={`${id}-${row}`}
                role="option"
                aria-selected={row === at}
                aria-setsize={listed.length}
                aria-posinset={row + 1}
                style={{ top: `${rows.topOf(row)}px` }}
                onClick={() => pick(run)}
              >
                <OutcomeIcon outcome={run.outcome} />
                <span class="ellipsis run-name" title={title}>
                  <TraceText text={run.name || 'Run'} />
                </span>
                <span class="visually-hidden">, {OUTCOME_WORDS[run.outcome]}, </span>
                <span class="ellipsis run-facts" title={title}>
                  {facts}
                </span>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
