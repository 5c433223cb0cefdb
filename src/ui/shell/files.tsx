import { formatBytes, formatCount, plural } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Problem } from '../../model/run.ts';
import { showDialog } from '../../state/dialogs.ts';
import { canFollow, following, WHY_NO_FOLLOW } from '../../state/follow.ts';
import { FORMAT_NAMES } from '../../state/formats.ts';
import { chosenFormat, readAs } from '../../state/open.ts';
import { runCommand } from '../../state/run-command.ts';
import { overview, wording } from '../../state/trace.ts';
import { TraceText } from '../common/trace-text.tsx';

const MOST_LISTED = 500;

function closeAnd(action: () => void): void {
  showDialog(null);
  action();
}

function Rest({ total }: { total: number }) {
  return total > MOST_LISTED ? <p class="muted">And {formatCount(total - MOST_LISTED)} more.</p> : null;
}

export function FileList() {
  const files = overview.value?.files ?? [];
  const onDisk = files.reduce((sum, { bytes }) => sum + bytes, 0) > LIMITS.snapshotBytes;
  return (
    <div class="dialog-stack">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <ul class="plain-list file-list" tabIndex={0} aria-label="Files">
        {files.slice(0, MOST_LISTED).map(({ bytes, format }, index) => (
          <li key={index}>
            <TraceText text={wording.value?.fileNames[index] ?? ''} />
            <span class="muted">
              {FORMAT_NAMES[format]} · {formatBytes(bytes)}
            </span>
          </li>
        ))}
      </ul>
      <Rest total={files.length} />
      {onDisk && (
        <p class="muted">
          Above 256 MB, details are read from disk as you ask for them. If a file changes there, open it again.
        </p>
      )}
      <div class="dialog-actions">
        <label>
          Read as{' '}
          <select class="field" value={chosenFormat.value ?? ''} id="read-as">
            <option value="">Detected format</option>
            {Object.entries(FORMAT_NAMES).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <button
          type="button"
          class="button"
          onClick={() => {
            const { value } = document.getElementById('read-as') as HTMLSelectElement;
            closeAnd(() => readAs(value || undefined));
          }}
        >
          Read again
        </button>
      </div>
      <div class="dialog-actions">
        <button type="button" class="button" onClick={() => closeAnd(() => runCommand('add'))}>
          Add files…
        </button>
        {canFollow ? (
          <button type="button" class="button" onClick={() => closeAnd(() => runCommand('follow'))}>
            {following.value ? 'Stop following' : 'Follow'}
          </button>
        ) : (
          <p class="muted">{WHY_NO_FOLLOW}</p>
        )}
      </div>
    </div>
  );
}

function whereOf({ lines, count }: Problem): string {
  const listed = lines.length === 0 ? '' : ` · ${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}`;
  return count > 1
    ? `${listed}${count > lines.length && lines.length > 1 ? '…' : ''} · ${plural(count, 'time')}`
    : listed;
}

export function ProblemList() {
  const problems = wording.value?.problems ?? [];
  if (problems.length === 0) return <p>Every record was read, and none breaks its format’s rules.</p>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls from it */}
      <ul class="plain-list" tabIndex={0} aria-label="Problems">
        {problems.slice(0, MOST_LISTED).map((problem, index) => (
          <li key={index}>
            <span>
              {problem.lost && <strong class="outcome-failed">Data is missing. </strong>}
              <TraceText text={problem.message} />
            </span>
            <span class="muted">
              <TraceText text={problem.file} />
              {whereOf(problem)}
            </span>
          </li>
        ))}
      </ul>
      <Rest total={problems.length} />
    </>
  );
}
