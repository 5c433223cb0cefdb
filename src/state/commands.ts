// The one list behind the keys, the help, the palette and the Export menu.
import type { Download } from '../model/engine.ts';
import { saveGif } from '../ui/replay/save-gif.ts';
import { copyMarkdown, copyPrompt, saveMarkdown, saveReport } from '../ui/story/hand-over.ts';
import { focusSoon, showDialog } from './dialogs.ts';
import { interactiveCopy } from './embedded.ts';
import { toggleFollow } from './follow.ts';
import { save } from './notices.ts';
import { chooseFiles } from './open.ts';
import { buildPage } from './page-source.ts';
import { switchRedaction } from './redaction.ts';
import { selectHit } from './search.ts';
import { engine, overview, type RemoteEngine, runIndex, selectRun, showTab, TABS } from './trace.ts';
import * as waterfall from './waterfall.ts';
import { panBy, resetZoom, zoomBy, zoomToSelected } from './zoom.ts';

export interface Command {
  id: string;
  title: string;
  /** `Tree` keys work while the waterfall has focus. `Export` commands make up the Export menu. */
  group: 'Tree' | 'Find' | 'Waterfall' | 'Views' | 'Files' | 'Redaction' | 'Export' | 'Help';
  /** As `KeyboardEvent.key`, after `Mod+` for Ctrl or Cmd. */
  keys?: string[];
  /** Whom or what an export is for. */
  purpose?: string;
  /** It works with no trace open. */
  always?: boolean;
  run(): unknown;
}

const download = (make: (remote: RemoteEngine) => Promise<Download>) => async () => {
  if (engine.value) save(await make(engine.value));
};

const inWaterfall = (action: () => void) => () => {
  showTab('Waterfall');
  action();
};

function moveRun(by: number): void {
  const count = overview.value?.runs.length ?? 1;
  selectRun((runIndex.value + by + count) % count);
}

/** The tabs that have no details pane turn to the review. */
function hideText(): void {
  const button = document.querySelector<HTMLElement>('#hide-text, .hide-offer');
  if (button) button.click();
  else showDialog('review');
}

// biome-ignore format: a table reads best at one command a line
export const COMMANDS: readonly Command[] = [
  { id: 'down', group: 'Tree', title: 'Next step', keys: ['ArrowDown', 'j'], run: () => waterfall.moveBy(1) },
  { id: 'up', group: 'Tree', title: 'Previous step', keys: ['ArrowUp', 'k'], run: () => waterfall.moveBy(-1) },
  { id: 'expand', group: 'Tree', title: 'Expand, or go to the first child', keys: ['ArrowRight'], run: waterfall.expandOrEnter },
  { id: 'collapse', group: 'Tree', title: 'Collapse, or go to the parent', keys: ['ArrowLeft'], run: waterfall.collapseOrLeave },
  { id: 'page-down', group: 'Tree', title: 'A page down', keys: ['PageDown'], run: () => waterfall.moveBy(waterfall.rowsPerPage.value) },
  { id: 'page-up', group: 'Tree', title: 'A page up', keys: ['PageUp'], run: () => waterfall.moveBy(-waterfall.rowsPerPage.value) },
  { id: 'first', group: 'Tree', title: 'First step', keys: ['Home'], run: () => waterfall.selectRow(0) },
  { id: 'last', group: 'Tree', title: 'Last step', keys: ['End'], run: () => waterfall.selectRow(Number.POSITIVE_INFINITY) },
  { id: 'details', group: 'Tree', title: 'Into the details (Escape comes back)', keys: ['Enter'], run: () => focusSoon('step-details') },

  { id: 'next-failure', group: 'Find', title: 'Next failure', keys: ['e'], run: () => waterfall.selectFailure(1) },
  { id: 'previous-failure', group: 'Find', title: 'Previous failure', keys: ['E'], run: () => waterfall.selectFailure(-1) },
  { id: 'search', group: 'Find', title: 'Search steps', keys: ['/'], run: inWaterfall(() => focusSoon('search')) },
  { id: 'next-hit', group: 'Find', title: 'Next search hit', keys: ['n'], run: () => selectHit(1) },
  { id: 'previous-hit', group: 'Find', title: 'Previous search hit', keys: ['N'], run: () => selectHit(-1) },
  { id: 'next-run', group: 'Find', title: 'Next run', keys: [']'], run: () => moveRun(1) },
  { id: 'previous-run', group: 'Find', title: 'Previous run', keys: ['['], run: () => moveRun(-1) },

  { id: 'zoom-in', group: 'Waterfall', title: 'Zoom in', keys: ['w', '+', '='], run: () => zoomBy(1.6) },
  { id: 'zoom-out', group: 'Waterfall', title: 'Zoom out', keys: ['s', '-'], run: () => zoomBy(1 / 1.6) },
  { id: 'pan-left', group: 'Waterfall', title: 'Pan to earlier', keys: ['a'], run: () => panBy(-0.2) },
  { id: 'pan-right', group: 'Waterfall', title: 'Pan to later', keys: ['d'], run: () => panBy(0.2) },
  { id: 'zoom-step', group: 'Waterfall', title: 'Zoom to the selected step', keys: ['z'], run: zoomToSelected },
  { id: 'zoom-reset', group: 'Waterfall', title: 'Zoom to the whole run', keys: ['0'], run: resetZoom },
  { id: 'collapse-all', group: 'Waterfall', title: 'Collapse all', keys: ['c'], run: () => waterfall.showLevels(1) },
  { id: 'expand-all', group: 'Waterfall', title: 'Expand all', keys: ['C', '*'], run: () => waterfall.showLevels(Number.POSITIVE_INFINITY) },
  ...[2, 3, 4].map((levels): Command => ({ id: `levels-${levels}`, group: 'Waterfall', title: `Collapse to ${levels} levels`, run: () => waterfall.showLevels(levels) })),
  { id: 'plumbing', group: 'Waterfall', title: 'Hide or show framework plumbing', keys: ['h'], run: waterfall.togglePlumbing },
  { id: 'critical-path', group: 'Waterfall', title: 'Only the critical path', keys: ['p'], run: waterfall.toggleCriticalPath },
  { id: 'clear-filters', group: 'Waterfall', title: 'Clear filters', keys: ['x'], run: waterfall.clearFilters },

  ...TABS.map((name, index): Command => ({ id: `view-${name}`, group: 'Views', title: `Show ${name}`, keys: [`${index + 1}`], run: () => showTab(name) })),
  { id: 'focus-tree', group: 'Views', title: 'Go to the waterfall’s rows', keys: ['g'], run: inWaterfall(() => focusSoon('waterfall')) },

  { id: 'open', group: 'Files', title: 'Open trace files', keys: ['o'], always: true, run: () => chooseFiles('open') },
  { id: 'open-folder', group: 'Files', title: 'Open a folder', always: true, run: () => chooseFiles('folder') },
  { id: 'add', group: 'Files', title: 'Add files to those that are open', run: () => chooseFiles('add') },
  { id: 'follow', group: 'Files', title: 'Follow a growing file', always: true, run: toggleFollow },
  { id: 'files', group: 'Files', title: 'Open files and their format', run: () => showDialog('files') },
  { id: 'problems', group: 'Files', title: 'Problems in the files', run: () => showDialog('problems') },

  { id: 'redact', group: 'Redaction', title: 'Switch redaction on screen', keys: ['r'], run: switchRedaction },
  { id: 'review', group: 'Redaction', title: 'Review what is hidden', keys: ['R'], run: () => showDialog('review') },
  { id: 'hide-text', group: 'Redaction', title: 'Hide text of this step everywhere', keys: ['H'], run: hideText },
  { id: 'download', group: 'Redaction', title: 'Download redacted copy', keys: ['D'], run: download((remote) => remote.core.redactedCopy()) },

  { id: 'report', group: 'Export', title: 'HTML report', purpose: 'a manager', run: () => saveReport(false) },
  { id: 'full-report', group: 'Export', title: 'HTML report with payloads', purpose: 'an engineer', run: () => saveReport(true) },
  { id: 'markdown', group: 'Export', title: 'Markdown', purpose: 'an issue tracker', run: saveMarkdown },
  { id: 'copy-markdown', group: 'Export', title: 'Copy Markdown', run: copyMarkdown },
  { id: 'copy-prompt', group: 'Export', title: 'Copy as a prompt', purpose: 'your own LLM', run: copyPrompt },
  { id: 'interactive', group: 'Export', title: 'Interactive copy', purpose: 'a colleague', run: download(interactiveCopy) },
  { id: 'gif', group: 'Export', title: 'Replay GIF', purpose: 'a post or a chat', run: saveGif },
  { id: 'timeline', group: 'Export', title: 'Timeline JSON', purpose: 'scripts', run: download((remote) => remote.core.timelineJson()) },

  { id: 'palette', group: 'Help', title: 'Command palette', keys: ['Mod+k'], always: true, run: () => showDialog('palette') },
  { id: 'keys', group: 'Help', title: 'All keys', keys: ['?'], always: true, run: () => showDialog('keys') },
  { id: 'recipes', group: 'Help', title: 'How to get a trace', always: true, run: () => showDialog('recipes') },
  { id: 'download-app', group: 'Help', title: 'Download Tracefall for offline use', always: true, run: () => save({ name: 'tracefall.html', blob: buildPage() }) },
  { id: 'licences', group: 'Help', title: 'Licences', always: true, run: () => showDialog('licences') },
];
