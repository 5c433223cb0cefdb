import { type DialogName, dialog, showDialog } from '../../state/dialogs.ts';
import { Dialog } from '../common/dialog.tsx';
import { ReviewPanel } from '../redaction/review-panel.tsx';
import { RunList } from '../runs/run-list.tsx';
import { FileList, ProblemList } from './files.tsx';
import { KeyList, Palette } from './keys.tsx';
import { Recipes } from './recipes.tsx';
import './dialogs.css';

const close = () => showDialog(null);

function Licences() {
  const notices = document.getElementById('licences')?.textContent ?? 'The build adds the notices.';
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls from it
  return <pre tabIndex={0}>{notices}</pre>;
}

function Runs() {
  return <RunList onPick={close} />;
}

const DIALOGS = {
  keys: ['Keys', KeyList],
  palette: ['Commands', Palette],
  problems: ['Problems', ProblemList],
  files: ['Open files', FileList],
  recipes: ['How to get a trace', Recipes],
  runs: ['Runs', Runs],
  licences: ['Licences', Licences],
} as const satisfies Record<Exclude<DialogName, 'review'>, unknown>;

export function Dialogs() {
  const name = dialog.value;
  if (name === null) return null;
  if (name === 'review') return <ReviewPanel onClose={close} />;
  const [title, Body] = DIALOGS[name];
  return (
    <Dialog key={name} title={title} class={`dialog-${name}`} onClose={close}>
      <Body />
    </Dialog>
  );
}
