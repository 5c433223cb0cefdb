// Opening files: each choice gets workers of its own, and replaces what is open only once it has been read.
import { batch, type Signal, signal } from '@preact/signals';
import type { InputFile, Overview, TaskProgress } from '../model/engine.ts';
import { plural } from '../model/format.ts';
import type { FormatId } from '../model/run.ts';
import { NO_STEP } from '../model/step.ts';
import { focusViewIfIdle } from './dialogs.ts';
import { alertText, announce, attempt, spoken } from './notices.ts';
import { redacting, refreshText, rules, scan, scanning } from './redaction.ts';
import { prepareLongRuns } from './run-facts.ts';
import { query, takeHits } from './search.ts';
import { engine, overview, revision, runIndex, selectedStep, spotlight, tab, wording } from './trace.ts';
import { LISTING_CHOICES, resetWaterfall } from './waterfall.ts';
import { type Crew, takeCrew, warmUp } from './workers.ts';

export const busy = signal(false);
export const tasks = signal<TaskProgress[]>([]);
export const chosenFormat = signal<FormatId | undefined>(undefined);
/** The only open file's handle, where the browser gave one. */
export const fileHandle = signal<FileSystemFileHandle | null>(null);

let settled: Crew | null = null;
/** The files being read and, once their preview is on screen, how to put back what was open before them. */
let loading: { crew: Crew; restore?(): void } | null = null;

export async function openFiles(files: InputFile[], handle: FileSystemFileHandle | null = null): Promise<void> {
  if (files.length === 0) return;
  abandonLoading();
  const crew = takeCrew();
  const mine: typeof loading = { crew };
  loading = mine;
  crew.onDeath = () => onDeath(crew);
  crew.onEvent = (event) => {
    if (event.type === 'preview') {
      mine.restore ??= rememberScreen();
      show(crew, event.overview);
    } else if (event.type === 'hits') takeHits(event);
    else if (crew === (loading?.crew ?? settled)) tasks.value = event.tasks;
  };
  batch(() => {
    busy.value = true;
    alertText.value = null;
    tasks.value = [];
  });
  spoken.value = 'Opening…';

  await attempt(async () => {
    try {
      const opened = await crew.remote.core.open(files);
      await prepareLongRuns(opened.steps, opened.runs);
      if (loading !== mine) return;
      settled?.stop();
      settled = crew;
      loading = null;
      batch(() => {
        show(crew, opened);
        fileHandle.value = handle;
        chosenFormat.value = undefined;
        busy.value = false;
      });
      greet(opened);
    } finally {
      if (loading === mine) abandonLoading();
    }
    await scan(rowsDrawn().then(crew.startScanners));
  });
  warmUp();
}

/** The scan keeps every core busy, so the rows go first. A hidden tab draws nothing, and does not wait. */
function rowsDrawn(): Promise<unknown> {
  return new Promise((resolve) => {
    // In the first frame the rows may still wait for their names.
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve)));
    setTimeout(resolve, 100);
  });
}

/** Opens more files beside those that are open, so that equal secrets get equal markers in all of them. */
function addFiles(files: InputFile[]): Promise<void> {
  const remote = settled?.remote;
  if (!remote) return openFiles(files);
  return change(async () => {
    const opened = await remote.core.open(files);
    fileHandle.value = null;
    return opened;
  });
}

export function readAs(format: FormatId | undefined): Promise<void> {
  return change(async () => {
    const opened = await settled?.remote.core.reread(format);
    chosenFormat.value = format;
    return opened;
  });
}

export function cancelTask(id: number | undefined): void {
  if (loading) {
    abandonLoading();
    announce('Cancelled.');
  } else if (id !== undefined) {
    settled?.remote.core.cancel(id);
  }
}

/** Shows the same files after they changed, keeping the run and the step. */
export function showChanged(next: Overview): void {
  const before = overview.value;
  const runSerial = before?.runs[runIndex.value]?.serial;
  const stepSerial = before?.steps.serial[selectedStep.value];
  batch(() => {
    overview.value = next;
    spotlight.value = null;
    runIndex.value = next.runs.find(({ serial }) => serial === runSerial)?.index ?? 0;
    selectedStep.value = stepSerial === undefined ? NO_STEP : next.steps.serial.indexOf(stepSerial);
  });
}

async function change(read: () => Promise<Overview | undefined>): Promise<void> {
  busy.value = true;
  alertText.value = null;
  await attempt(async () => {
    try {
      const opened = await read();
      if (opened) {
        showChanged(opened);
        greet(opened);
      }
      refreshText();
    } finally {
      busy.value = false;
    }
    await scan();
  });
}

function greet({ runs, stepCount }: Overview): void {
  focusViewIfIdle();
  spoken.value = `Opened ${plural(runs.length, 'run')} with ${plural(stepCount, 'step')}.`;
}

function show(crew: Crew, next: Overview): void {
  const { problems, files, runs, firstTexts } = next;
  batch(() => {
    if (engine.value === crew.remote) {
      const untouched = selectedStep.value <= 0 && runIndex.value === 0;
      showChanged(next);
      if (untouched) landOnFirstFailure(next);
    } else {
      engine.value = crew.remote;
      overview.value = next;
      tab.value = 'Waterfall';
      spotlight.value = null;
      query.value = '';
      redacting.value = true;
      rules.value = { ...rules.value, kept: [] };
      resetWaterfall();
      landOnFirstFailure(next);
      revision.value++;
    }
    wording.value = {
      problems,
      firstTexts,
      fileNames: files.map(({ name }) => name),
      runNames: runs.map(({ name }) => name),
      hidden: null,
    };
  });
}

function landOnFirstFailure({ runs, complete }: Overview): void {
  const failed = complete ? runs.find(({ outcome }) => outcome === 'failed') : undefined;
  runIndex.value = (failed ?? runs.find(({ stepCount }) => stepCount > 0))?.index ?? 0;
  selectedStep.value = NO_STEP;
}

function rememberScreen(): () => void {
  const trace = [engine, overview, wording, redacting, rules, scanning];
  const position = [tab, runIndex, selectedStep, spotlight, query, ...LISTING_CHOICES];
  const remembered = new Map<Signal<unknown>, unknown>([...trace, ...position].map((state) => [state, state.value]));
  return () => {
    for (const [state, value] of remembered) state.value = value;
    revision.value++;
    if (engine.value) attempt(scan);
  };
}

function abandonLoading(): void {
  if (!loading) return;
  const { crew, restore } = loading;
  loading = null;
  crew.stop();
  batch(() => {
    restore?.();
    busy.value = false;
    tasks.value = [];
  });
}

function onDeath(crew: Crew): void {
  abandonLoading();
  if (crew === settled) {
    crew.stop();
    settled = null;
    batch(() => {
      engine.value = overview.value = wording.value = fileHandle.value = null;
      busy.value = scanning.value = false;
      tasks.value = [];
    });
  }
  alertText.value =
    'The worker that held the trace stopped, perhaps for lack of memory. Open the file again, or a part of it.';
}

export function asInput(file: File): InputFile {
  return { file, path: file.webkitRelativePath || file.name };
}

export function chooseFiles(purpose: 'open' | 'add' | 'folder'): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.webkitdirectory = purpose === 'folder';
  input.onchange = () => (purpose === 'add' ? addFiles : openFiles)(Array.from(input.files ?? [], asInput));
  input.click();
}
