import { formatCount, formatDuration, UNKNOWN } from '../../model/format.ts';
import { runDuration } from '../../model/run.ts';
import { type Cost, costLabel, formatCost } from '../../model/statistics.ts';
import { currentRun, overview } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import './figures.css';

interface FigureProps {
  value: string;
  label: string;
  bad?: boolean;
  title?: string;
}

/** Reads as "17 steps". */
export function Figure({ value, label, bad, title }: FigureProps) {
  return (
    <li title={title}>
      <b class={bad ? 'outcome-failed' : undefined}>{value}</b> <span>{label}</span>{' '}
    </li>
  );
}

export function CostFigure({ cost }: { cost: Cost }) {
  const title = cost.estimatedFrom ? `Estimated from list prices of ${cost.estimatedFrom}` : undefined;
  return <Figure value={formatCost(cost)} label={costLabel(cost)} title={title} />;
}

/** The Summary's row of figures. */
export function RunFigures() {
  const run = currentRun.value;
  const complete = overview.value?.complete;
  const cost = useQuery(
    async (engine) => (run && complete ? engine.statistics.runCost(run.index) : undefined),
    [overview.value, run?.index],
  );
  if (!run) return null;
  const { toolCalls, failedToolCalls, modelCalls, inputTokens, outputTokens } = run.totals;
  const duration = formatDuration(runDuration(run));
  const tokens = inputTokens === null && outputTokens === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);
  const tools = toolCalls === 1 ? 'tool call' : 'tool calls';
  const priced = !cost.pending && cost.value;
  return (
    <ul class="figures">
      <Figure value={duration} label={duration === UNKNOWN ? 'duration not recorded' : 'duration'} />
      <Figure value={formatCount(run.stepCount)} label={run.stepCount === 1 ? 'step' : 'steps'} />
      {failedToolCalls > 0 ? (
        <Figure value={`${formatCount(failedToolCalls)} of ${formatCount(toolCalls)}`} label={`${tools} failed`} bad />
      ) : (
        <Figure value={formatCount(toolCalls)} label={tools} />
      )}
      {(tokens !== null || modelCalls > 0) && (
        <Figure
          value={formatCount(tokens)}
          label={tokens === null ? 'tokens not recorded' : 'tokens'}
          title={`${formatCount(inputTokens)} in, ${formatCount(outputTokens)} out`}
        />
      )}
      {priced && (priced.usd !== null || tokens !== null) && <CostFigure cost={priced} />}
    </ul>
  );
}
