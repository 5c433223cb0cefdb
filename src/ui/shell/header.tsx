import { formatCount, plural } from '../../model/format.ts';
import { following } from '../../state/follow.ts';
import { FORMAT_NAMES } from '../../state/formats.ts';
import { asInput, fileHandle, openFiles } from '../../state/open.ts';
import { redacting, rules, scanning } from '../../state/redaction.ts';
import { runCommand } from '../../state/run-command.ts';
import { currentRun, overview, wording } from '../../state/trace.ts';
import { Radio } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { ExportMenu } from './export-menu.tsx';

export function Header() {
  const opened = overview.value;
  const names = wording.value?.fileNames ?? [];
  const format = currentRun.value?.format ?? opened?.files[0]?.format;
  return (
    <header class="header">
      <div class="header-file">
        <h1 class="brand">
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d="M3 4h7" stroke="var(--accent)" />
            <path d="M7 10h6" stroke="var(--kind-model)" />
            <path d="M11 16h6" stroke="var(--kind-tool)" />
          </svg>
          <span>Tracefall</span>
        </h1>
        {format && (
          <button
            type="button"
            class="file-button"
            title="Open files and their format"
            onClick={() => runCommand('files')}
          >
            <span class="ellipsis">
              <TraceText text={names.length > 1 ? plural(names.length, 'file') : (names[0] ?? '')} />
            </span>{' '}
            <span class="chip">{FORMAT_NAMES[format]}</span>
          </button>
        )}
        <OpenButton />
        {fileHandle.value && !opened?.files[0]?.packed && (
          <button
            type="button"
            class="chip"
            title="Show what is added to the file"
            aria-pressed={following.value}
            onClick={() => runCommand('follow')}
          >
            <Radio aria-hidden="true" /> Follow
          </button>
        )}
      </div>
      {opened && <Sharing ready={opened.complete} />}
    </header>
  );
}

function OpenButton() {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    openFiles(Array.from(input.files ?? [], asInput));
    // Choosing the same file again must count as a change.
    input.value = '';
  };
  return (
    <label class="button open-button">
      Open…
      <input id="open-files" type="file" multiple aria-label="Open trace files" onChange={onChange} />
    </label>
  );
}

function reviewLabel(): string {
  const hidden = wording.value?.hidden;
  if (rules.value.structureOnly) return 'Review: structure only';
  if (hidden) return `Review ${formatCount(hidden.values)} hidden`;
  return scanning.value || !overview.value?.complete ? 'Scanning…' : 'Review';
}

function Sharing({ ready }: { ready: boolean }) {
  return (
    <div class="header-sharing">
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={redacting.value}
        disabled={!ready}
        onClick={() => runCommand('redact')}
      >
        <span class="switch-track" />
        Redact secrets
      </button>
      <button type="button" class="link review-button" disabled={!ready} onClick={() => runCommand('review')}>
        {reviewLabel()}
      </button>
      <ExportMenu disabled={!ready} />
      <button type="button" class="button primary" disabled={!ready} onClick={() => runCommand('download')}>
        Download redacted copy
      </button>
    </div>
  );
}
