import { signal } from '@preact/signals';
import { formatCount } from '../../model/format.ts';
import { OUTCOME_WORDS, OUTCOMES, type RunSummary } from '../../model/run.ts';
import { GROUPINGS } from '../../model/statistics.ts';
import { currentRun, overview, runs } from '../../state/trace.ts';
import { DuplicateCalls } from './duplicate-calls.tsx';
import { GroupTable, TIME_COLUMNS } from './group-table.tsx';
import { Figure } from './run-figures.tsx';
import { SlowCalls } from './slow-calls.tsx';
import { UsageSection } from './usage-section.tsx';
import './statistics.css';

const TITLES = {
  tool: 'Tools',
  model: 'Models',
  agent: 'Agents',
  phase: 'Phases',
  kind: 'Kinds of step',
};

const allRuns = signal(false);

function sum(list: RunSummary[], figure: (run: RunSummary) => number): number {
  return list.reduce((total, run) => total + figure(run), 0);
}

function ScopeChoice() {
  const choice = (all: boolean, words: string) => (
    <button type="button" class="chip" aria-pressed={allRuns.value === all} onClick={() => (allRuns.value = all)}>
      {words}
    </button>
  );
  return (
    <div class="scope-choice">
      {choice(false, 'This run')}
      {choice(true, `All ${formatCount(runs.value.length)} runs`)}
    </div>
  );
}

export function StatisticsView() {
  const run = currentRun.value;
  if (!run || !overview.value?.complete) {
    return (
      <p class="waiting" aria-busy={Boolean(run)}>
        {run ? 'Statistics follow once the file is read.' : 'There is no run to count.'}
      </p>
    );
  }
  const several = runs.value.length > 1;
  const scope = several && allRuns.value ? null : run.index;
  const counted = scope === null ? runs.value : [run];
  const toolCalls = sum(counted, ({ totals }) => totals.toolCalls);
  return (
    <section class="statistics" aria-label="Figures">
      {several && <ScopeChoice />}
      {/* Keyed, so that figures of one run never stand under the name of another. */}
      <div key={scope === null ? 'all' : run.serial}>
        {scope === null && (
          <ul class="figures">
            {OUTCOMES.map((outcome) => {
              const count = sum(counted, (each) => Number(each.outcome === outcome));
              return (
                count > 0 && (
                  <Figure
                    key={outcome}
                    value={formatCount(count)}
                    label={OUTCOME_WORDS[outcome].toLowerCase()}
                    bad={outcome === 'failed'}
                  />
                )
              );
            })}
            <Figure value={formatCount(overview.value.stepCount)} label="steps" />
            <Figure value={formatCount(toolCalls)} label="tool calls" />
            <Figure value={formatCount(sum(counted, ({ totals }) => totals.modelCalls))} label="model calls" />
          </ul>
        )}
        <h2>Time and errors</h2>
        <p class="muted">Bars compare total time. Self is the time in which no step below was running.</p>
        {GROUPINGS.map((grouping) => (
          <GroupTable
            key={grouping}
            scope={scope}
            grouping={grouping}
            title={TITLES[grouping]}
            columns={TIME_COLUMNS}
            sortedBy="totalMs"
          />
        ))}
        <div class="statistics-pair">
          <div>
            <h2>Tokens and cost</h2>
            <UsageSection scope={scope} />
          </div>
          <div>
            <h2>Slow calls</h2>
            <SlowCalls scope={scope} />
          </div>
        </div>
        <h2>Duplicate calls</h2>
        <DuplicateCalls key={toolCalls} scope={scope} toolCalls={toolCalls} />
      </div>
    </section>
  );
}
