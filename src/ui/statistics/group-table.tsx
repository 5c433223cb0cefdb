import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatDuration } from '../../model/format.ts';
import {
  formatCost,
  formatTokens,
  type Grouping,
  type GroupRow,
  type Scope,
  type Sorting,
} from '../../model/statistics.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { ArrowDown, ArrowUp } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Bar, formatShare, Jump } from './parts.tsx';

type Column = Exclude<Sorting['by'], 'name' | 'failed'>;

const TITLES: Record<Column, string> = {
  calls: 'Calls',
  errorRate: 'Errors',
  totalMs: 'Total',
  selfMs: 'Self',
  meanMs: 'Mean',
  medianMs: 'Median',
  p95Ms: 'p95',
  maxMs: 'Max',
  inputTokens: 'Tokens in',
  outputTokens: 'Tokens out',
  usd: 'Cost',
};
export const TIME_COLUMNS: Column[] = [
  'calls',
  'errorRate',
  'totalMs',
  'selfMs',
  'meanMs',
  'medianMs',
  'p95Ms',
  'maxMs',
];
export const USAGE_COLUMNS: Column[] = ['calls', 'inputTokens', 'outputTokens', 'usd'];

const FIRST_ROWS = 12;
const MORE_ROWS = 100;

interface GroupTableProps {
  scope: Scope;
  grouping: Grouping;
  title: string;
  columns: Column[];
  sortedBy: Column;
}

export function GroupTable({ scope, grouping, title, columns, sortedBy }: GroupTableProps) {
  const [sorting, setSorting] = useState<Sorting>({ by: sortedBy, descending: true });
  const [limit, setLimit] = useState(FIRST_ROWS);
  const query = useQuery((engine) => engine.statistics.table(scope, grouping, sorting, limit), [scope, sorting, limit]);
  if (query.value?.count === 0) return null;

  const timed = columns.includes('totalMs');
  const heading = (by: Sorting['by'], words: string) => {
    const current = sorting.by === by;
    const Arrow = sorting.descending ? ArrowDown : ArrowUp;
    return (
      <th key={by} scope="col" aria-sort={current ? (sorting.descending ? 'descending' : 'ascending') : undefined}>
        <button
          type="button"
          onClick={() => setSorting({ by, descending: current ? !sorting.descending : by !== 'name' })}
        >
          {words}
          {current && <Arrow aria-hidden="true" />}
        </button>
      </th>
    );
  };
  const cell = (row: GroupRow, column: Column): ComponentChild => {
    if (column === 'usd') return row.cost.usd === null ? <span class="muted">unknown</span> : formatCost(row.cost);
    if (column.endsWith('Tokens')) return formatTokens(row[column], row.uncounted);
    if (column !== 'errorRate') return column.endsWith('Ms') ? formatDuration(row[column]) : formatCount(row[column]);
    if (row.failed === 0) return <span class="muted">0%</span>;
    return (
      <Jump
        scope={scope}
        choice={{ grouping, key: row.key, failedOnly: true }}
        label={`${row.name}, failed`}
        class="failed"
      >
        {formatShare(row.errorRate)} ({formatCount(row.failed)})
      </Jump>
    );
  };

  return (
    <div class="statistics-block" aria-busy={query.pending}>
      <Answer query={query}>
        {({ rows, count, largestTotalMs }) => (
          <>
            <table aria-label={title} class={timed ? 'times' : 'usage'}>
              <thead>
                <tr>
                  {heading('name', title)}
                  {columns.map((column) => heading(column, TITLES[column]))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={row.key}>
                    <th scope="row">
                      <Jump scope={scope} choice={{ grouping, key: row.key, failedOnly: false }} label={row.name}>
                        <TraceText text={row.name || 'Unnamed'} />
                      </Jump>
                      {timed && count > 1 && <Bar share={row.totalMs / largestTotalMs} />}
                    </th>
                    {columns.map((column) => (
                      <td key={column} data-title={TITLES[column]}>
                        {cell(row, column)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            {count > rows.length && (
              <button type="button" class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
                Show more ({formatCount(rows.length)} of {formatCount(count)} shown)
              </button>
            )}
          </>
        )}
      </Answer>
    </div>
  );
}
