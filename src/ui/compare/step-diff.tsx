import { Change, type Comparison, changesIn, type DiffLine, markOf } from '../../model/compare.ts';
import { isFailure, STATUS_WORDS, STATUSES, type StepIndex } from '../../model/step.ts';
import { overview } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { TraceText } from '../common/trace-text.tsx';

interface StepDiffProps {
  comparison: Comparison;
  row: number;
  nameOf(step: StepIndex): string;
  onShow(step: StepIndex): void;
}

const FIELD_WORDS = { input: 'Input', output: 'Output', error: 'Error' };

function statusOf(step: StepIndex): string {
  const steps = overview.value?.steps;
  return steps ? STATUS_WORDS[isFailure(steps, step) ? 'error' : STATUSES[steps.status[step]]] : '';
}

export function StepDiff({ comparison, row, nameOf, onShow }: StepDiffProps) {
  const [before, after, changes] = [comparison.before[row], comparison.after[row], comparison.changes[row]];
  const query = useQuery((engine) => engine.compare.diff(before, after), [before, after]);
  const names = new Set([before, after].filter((step) => step >= 0).map(nameOf));
  const summary = {
    same: 'No difference',
    added: 'Added: only in B',
    removed: 'Removed: only in A',
    changed:
      changes & Change.status
        ? `Changed: ${statusOf(before)} in A, ${statusOf(after)} in B`
        : `Changed: ${changesIn(changes).join(', ')}`,
  }[markOf(comparison, row)];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="compare-diff" aria-label="Step differences" aria-busy={query.pending} tabIndex={0} key={row}>
      <header>
        <h2>
          {row === comparison.divergence && 'First divergence: '}
          <TraceText text={[...names].join(' → ')} />
        </h2>
        <span class="muted">{summary}</span>
        {Object.entries({ A: before, B: after }).map(
          ([side, step]) =>
            step >= 0 && (
              <button key={side} type="button" class="chip" onClick={() => onShow(step)}>
                Show in {side}
              </button>
            ),
        )}
      </header>
      <Answer query={query}>
        {(sections) =>
          // What differs comes first.
          sections
            .toSorted((x, y) => Number(x.note !== '') - Number(y.note !== ''))
            .map(({ field, note, lines }) => (
              <div key={field}>
                <h3>
                  {FIELD_WORDS[field]} {note && <span class="muted">· {note}</span>}
                </h3>
                {lines.length > 0 && (
                  <pre>
                    {lines.map((line, index) => (
                      <Line key={index} line={line} />
                    ))}
                  </pre>
                )}
              </div>
            ))
        }
      </Answer>
    </section>
  );
}

function Line({ line: { mark, parts } }: { line: DiffLine }) {
  const Changed = mark === 'added' ? 'ins' : 'del';
  return (
    <span class={`compare-line compare-${mark}`}>
      {(mark === 'added' || mark === 'removed') && (
        <span class="visually-hidden">{mark === 'added' ? 'B: ' : 'A: '}</span>
      )}
      {parts.map((text, index) =>
        index % 2 ? (
          <Changed key={index}>
            <TraceText text={text} />
          </Changed>
        ) : (
          <TraceText key={index} text={text} />
        ),
      )}
      {'\n'}
    </span>
  );
}
