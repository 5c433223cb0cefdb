import { formatCount, formatDuration, UNKNOWN } from '../../model/format.ts';
import { runDuration } from '../../model/run.ts';
import {
  type Cost,
  costLabel,
  formatCost,
  formatTokens,
  type Spent,
  tokensLabel,
  totalTokens,
} from '../../model/statistics.ts';
import { currentRun } from '../../state/trace.ts';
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

function SpentFigures({ tokens, cost }: Spent) {
  const total = totalTokens(tokens);
  const recorded = total >= 0;
  return (
    <>
      {(recorded || tokens.uncounted > 0) && (
        <Figure
          value={formatTokens(total, tokens.uncounted)}
          label={recorded ? tokensLabel(tokens) : 'tokens not recorded'}
          title={`${formatCount(tokens.input)} in, ${formatCount(tokens.output)} out`}
        />
      )}
      {(recorded || cost.usd !== null) && <CostFigure cost={cost} />}
    </>
  );
}

/** The Summary's row of figures. */
export function RunFigures() {
  const run = currentRun.value;
  const spent = useQuery(async (engine) => run && engine.statistics.spent(run.index), [run?.index], {
    afterPaint: true,
  });
  if (!run) return null;
  const { toolCalls, failedToolCalls } = run.totals;
  const duration = formatDuration(runDuration(run));
  const tools = toolCalls === 1 ? 'tool call' : 'tool calls';
  return (
    <ul class="figures">
      <Figure value={duration} label={duration === UNKNOWN ? 'duration not recorded' : 'duration'} />
      <Figure value={formatCount(run.stepCount)} label={run.stepCount === 1 ? 'step' : 'steps'} />
      {failedToolCalls > 0 ? (
        <Figure value={`${formatCount(failedToolCalls)} of ${formatCount(toolCalls)}`} label={`${tools} failed`} bad />
      ) : (
        <Figure value={formatCount(toolCalls)} label={tools} />
      )}
      {!spent.pending && spent.value && <SpentFigures {...spent.value} />}
    </ul>
  );
}
