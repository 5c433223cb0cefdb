import { signal } from '@preact/signals';
import { formatDuration, plural } from '../../model/format.ts';
import { type Scope, SLOW_MS } from '../../model/statistics.ts';
import { showSteps } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Bar, Jump } from './parts.tsx';

const thresholdMs = signal(SLOW_MS);

function setThreshold(seconds: number): void {
  if (seconds >= 0) thresholdMs.value = Math.round(seconds * 1e6) / 1000;
}

export function SlowCalls({ scope }: { scope: Scope }) {
  const slowerThanMs = thresholdMs.value;
  const query = useQuery((engine) => engine.statistics.slowCalls(scope, slowerThanMs), [scope, slowerThanMs]);
  return (
    <Answer query={query}>
      {({ count, slowest }) => (
        <>
          <p aria-busy={query.pending}>
            {count === 0 ? (
              'No call'
            ) : (
              <Jump scope={scope} choice={{ slowerThanMs }} label={`Slower than ${formatDuration(slowerThanMs)}`}>
                {plural(count, 'call')}
              </Jump>
            )}
            {' took longer than '}
            <input
              type="number"
              class="field seconds"
              aria-label="Slow call threshold in seconds"
              min={0}
              step="any"
              defaultValue={slowerThanMs / 1000}
              onInput={(event) => setThreshold(event.currentTarget.valueAsNumber)}
            />
            {' seconds.'}
          </p>
          {slowest.length > 0 && (
            <table aria-label="Slowest calls">
              <thead>
                <tr>
                  <th scope="col">Slowest calls</th>
                  <th scope="col">Time</th>
                </tr>
              </thead>
              <tbody>
                {slowest.map(({ step, name, ms }) => (
                  <tr key={step}>
                    <th scope="row">
                      <button type="button" class="link" onClick={() => showSteps([step])}>
                        <TraceText text={name || 'Unnamed'} />
                      </button>
                      <Bar share={ms / slowest[0].ms} />
                    </th>
                    <td>
                      {ms > slowerThanMs && <span class="outcome-recovered">slow · </span>}
                      {formatDuration(ms)}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </>
      )}
    </Answer>
  );
}
