import { useState } from 'preact/hooks';
import { formatCount, formatDuration, plural } from '../../model/format.ts';
import type { Scope } from '../../model/statistics.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Jump } from './parts.tsx';

/** Beyond this many tool calls, reading every input takes long enough to ask first. */
const MOST_UNASKED = 20_000;
const FIRST_ROWS = 8;
const MORE_ROWS = 50;

function Found({ scope }: { scope: Scope }) {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const query = useQuery((engine) => engine.statistics.duplicates(scope, limit), [scope, limit]);
  return (
    <Answer query={query}>
      {({ repeats, groupCount, withoutInput, groups }) => (
        <>
          <p>
            {repeats === 0 ? 'No call was found to repeat' : `${plural(repeats, 'call')} repeated`} the name and input
            of an earlier call in the same run.
            {withoutInput > 0 &&
              ` The input of ${plural(withoutInput, 'call')} is not recorded, and could not be compared.`}
          </p>
          {groups.length > 0 && (
            <table aria-label="Duplicate calls" class="duplicates">
              <thead>
                <tr>
                  <th scope="col">Tool</th>
                  <th scope="col" class="input">
                    Input
                  </th>
                  <th scope="col">Calls</th>
                  <th scope="col">Time in repeats</th>
                </tr>
              </thead>
              <tbody>
                {groups.map(({ step, name, input, calls, repeatMs }) => (
                  <tr key={step}>
                    <th scope="row">
                      <Jump scope={scope} choice={{ duplicatesOf: step }} label={`${name}, same input`}>
                        <TraceText text={name || 'Unnamed'} />
                      </Jump>
                    </th>
                    <td class="input">
                      <code>
                        <TraceText text={input} />
                      </code>
                    </td>
                    <td>{formatCount(calls)}</td>
                    <td>{formatDuration(repeatMs)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
          {groupCount > groups.length && (
            <button type="button" class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
              Show more ({formatCount(groups.length)} of {formatCount(groupCount)} shown)
            </button>
          )}
        </>
      )}
    </Answer>
  );
}

export function DuplicateCalls({ scope, toolCalls }: { scope: Scope; toolCalls: number }) {
  const [asked, setAsked] = useState(false);
  if (asked || toolCalls <= MOST_UNASKED) return <Found scope={scope} />;
  return (
    <p>
      <button type="button" class="button" onClick={() => setAsked(true)}>
        Find duplicate calls
      </button>{' '}
      <span class="muted">This reads the input of {plural(toolCalls, 'call')}.</span>
    </p>
  );
}
