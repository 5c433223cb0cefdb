import { formatCount, plural } from '../../model/format.ts';
import { formatTokens, type Scope, type Usage } from '../../model/statistics.ts';
import { showSteps } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { GroupTable, USAGE_COLUMNS } from './group-table.tsx';
import { formatShare } from './parts.tsx';
import { CostFigure, Figure } from './run-figures.tsx';

function Share({ part, whole, label }: { part: number | null; whole: number | null; label: string }) {
  if (part === null || !whole) return null;
  return <Figure value={formatShare(part / whole)} label={label} title={plural(part, 'token')} />;
}

function ContextChart({ usage: { context, calls } }: { usage: Usage }) {
  if (context.length < 2) return null;
  const largest = context.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  const merged = context.length < calls;
  const marks = {
    [merged ? 'Early on' : 'First call']: context[0],
    Largest: largest,
    [merged ? 'At the end' : 'Last call']: context[context.length - 1],
  };
  return (
    <div class="statistics-block">
      <h3>Context growth</h3>
      <p class="muted">
        Input tokens of {plural(calls, 'model call')} in order{merged && '; each bar is the largest of its stretch'}.
      </p>
      <div class="context-chart" aria-hidden="true">
        {context.map(({ step, tokens }) => (
          <button
            type="button"
            key={step}
            tabIndex={-1}
            title={plural(tokens, 'token')}
            onClick={() => showSteps([step])}
          >
            <span style={{ height: `${(tokens / largest.tokens) * 100}%` }} />
          </button>
        ))}
      </div>
      <p class="context-marks">
        {Object.entries(marks).map(([words, { step, tokens }]) => (
          <button type="button" class="link" key={words} onClick={() => showSteps([step])}>
            {words}: {formatCount(tokens)}
          </button>
        ))}
      </p>
    </div>
  );
}

function Recorded({ scope, usage }: { scope: Scope; usage: Usage }) {
  const { tokens, cost } = usage;
  return (
    <>
      <ul class="figures">
        <Figure value={formatTokens(tokens.input, tokens.uncounted)} label="tokens in" />
        <Share part={tokens.cached} whole={tokens.input} label="read from cache" />
        <Share part={tokens.cacheWrite || null} whole={tokens.input} label="written to cache" />
        <Figure value={formatTokens(tokens.output, tokens.uncounted)} label="tokens out" />
        <Share part={tokens.reasoning} whole={tokens.output} label="reasoning" />
        <CostFigure cost={cost} />
      </ul>
      <p class="muted">
        {tokens.uncounted > 0 && `The file records no tokens for ${plural(tokens.uncounted, 'model call')}. `}
        {cost.estimatedFrom &&
          `Where the file records no cost, it is estimated from list prices of ${cost.estimatedFrom}. `}
        {cost.unpriced > 0 &&
          'A call is not priced when its tokens are not recorded or its model is not in the price table.'}
      </p>
      <GroupTable scope={scope} grouping="usage" title="By model" columns={USAGE_COLUMNS} sortedBy="inputTokens" />
      <p class="muted">
        {usage.unsplit && '“Not split by model” is recorded only on agents or other steps, not on model calls. '}
        {usage.costFromTotals &&
          'The total cost uses sums that the file records, so it differs from the rows’ estimates.'}
      </p>
      <ContextChart usage={usage} />
    </>
  );
}

export function UsageSection({ scope }: { scope: Scope }) {
  const query = useQuery((engine) => engine.statistics.usage(scope), [scope]);
  return (
    <Answer query={query}>
      {(usage) =>
        usage.tokens.input === null && usage.tokens.output === null && usage.cost.usd === null ? (
          <p class="muted">The file records no tokens and no cost here.</p>
        ) : (
          <Recorded scope={scope} usage={usage} />
        )
      }
    </Answer>
  );
}
