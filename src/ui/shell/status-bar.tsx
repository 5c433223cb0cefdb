import { FILE_CHANGED } from '../../model/engine.ts';
import { plural } from '../../model/format.ts';
import { characterKeys } from '../../state/character-keys.ts';
import { focusViewIfIdle } from '../../state/dialogs.ts';
import { narration } from '../../state/narration.ts';
import { alertText, attempt, remark, spoken } from '../../state/notices.ts';
import { busy, cancelTask, tasks } from '../../state/open.ts';
import { redacting, scan, scanning } from '../../state/redaction.ts';
import { runCommand } from '../../state/run-command.ts';
import { overview, tab, wording } from '../../state/trace.ts';
import { CircleAlert, Ellipsis, ShieldCheck, ShieldOff, X } from '../common/icons.tsx';

function dismiss(): void {
  alertText.value = null;
  focusViewIfIdle();
}

/** On a narrow screen they lie out of sight, under the view. */
function toDetails(): void {
  runCommand('details');
  document.getElementById('step-details')?.scrollIntoView();
}

export function Alert() {
  const text = alertText.value;
  if (!text) return null;
  const offer = text.includes(FILE_CHANGED)
    ? ['open', 'Choose the file']
    : text.includes('How to get a trace') && ['recipes', 'How to get a trace'];
  return (
    <div class="alert" role="alert">
      <CircleAlert aria-hidden="true" />
      <p>{text}</p>
      {offer && (
        <button type="button" class="button" onClick={() => runCommand(offer[0])}>
          {offer[1]}
        </button>
      )}
      <button type="button" class="button icon" aria-label="Dismiss" onClick={dismiss}>
        <X aria-hidden="true" />
      </button>
    </div>
  );
}

export function StatusBar() {
  const problems = wording.value?.problems.reduce((sum, { count }) => sum + count, 0);
  const stopped = overview.value?.complete && !busy.value && !scanning.value && !wording.value?.hidden;
  return (
    <footer class="status-bar">
      {redacting.value ? (
        <span class="status-private">
          <ShieldCheck aria-hidden="true" /> Nothing leaves this tab
        </span>
      ) : (
        <span class="status-exposed">
          <ShieldOff aria-hidden="true" /> Secrets show on screen. Downloads stay redacted.
        </span>
      )}
      {problems === 0 && overview.value?.complete && <span class="wide-only">No problems in the file</span>}
      {problems ? (
        <button type="button" class="link" onClick={() => runCommand('problems')}>
          {plural(problems, 'problem')}
        </button>
      ) : null}
      {stopped && (
        <button type="button" class="link" onClick={() => attempt(scan)}>
          Resume the scan for secrets
        </button>
      )}
      <Progress />
      <span class="remark ellipsis" role="status">
        {remark.value}
      </span>
      <span class="visually-hidden" role="status">
        {spoken.value}
      </span>
      <div class="visually-hidden" role="log">
        {narration.value && <span key={narration.value}>{narration.value.text}</span>}
      </div>
      <button type="button" class="link to-details" onClick={toDetails}>
        Details
      </button>
      {overview.value && tab.value === 'Waterfall' && characterKeys.value && (
        <span class="wide-only">
          <kbd>↑</kbd> <kbd>↓</kbd> move &nbsp; <kbd>e</kbd> next failure
        </span>
      )}
      <button type="button" class="wide-only" onClick={() => runCommand('keys')}>
        {characterKeys.value && <kbd>?</kbd>} all keys
      </button>
      <button
        type="button"
        class="button icon"
        aria-label="Commands"
        title="Commands (Ctrl/⌘ K)"
        onClick={() => runCommand('palette')}
      >
        <Ellipsis aria-hidden="true" />
      </button>
    </footer>
  );
}

function Progress() {
  const task = tasks.value.at(-1);
  if (!task && !busy.value) return null;
  const label = task?.label ?? 'Opening';
  return (
    <span class="progress">
      {label}…
      <progress aria-label={label} value={task?.fraction ?? 0} />
      <button type="button" class="link" onClick={() => cancelTask(task?.id)}>
        Cancel
      </button>
    </span>
  );
}
