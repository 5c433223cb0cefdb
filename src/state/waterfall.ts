// What the waterfall lists, and moving about in it.
import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { criticalPath } from '../model/critical-path.ts';
import { plural } from '../model/format.ts';
import { type Filter, listRows, NO_FILTER, Row, type Rows, rowAtOrBefore } from '../model/rows.ts';
import { isFailureOrigin, NO_STEP, type StepIndex } from '../model/step.ts';
import { focusViewIfIdle } from './dialogs.ts';
import { narrate } from './narration.ts';
import { announce } from './notices.ts';
import { countsOf, emptyCounts } from './run-facts.ts';
import { overview, runIndex, selectedStep, spotlight } from './trace.ts';

export const filter = signal<Filter>(NO_FILTER);
export const onlyCriticalPath = signal(false);
/** Null leaves it to the count of plumbing. */
const plumbingChoice = signal<boolean | null>(null);
const collapseFrom = signal(Number.POSITIVE_INFINITY);
const toggled = signal<ReadonlyMap<number, boolean>>(new Map());
const forced = signal<StepIndex>(NO_STEP);
/** What the user chose to list. */
export const LISTING_CHOICES = [filter, onlyCriticalPath, plumbingChoice, collapseFrom, toggled, forced];
/** Counts up when the selected row should come into view, though it may be the same row. */
export const revealRequests = signal(0);
/** Set by the view. */
export const rowsPerPage = signal(20);

/** The current run and the columns. Unlike `currentRun`, it does not change with the redaction. */
export const shown = computed(() => {
  const run = overview.value?.runs[runIndex.value];
  return run && overview.value ? { run, steps: overview.value.steps } : null;
});

/** How many of the run's steps each filter would let through. */
export const counts = computed(() => (shown.value ? countsOf(shown.value.steps, shown.value.run) : emptyCounts()));

export const hidePlumbing = computed(() => {
  const real = (shown.value?.run.stepCount ?? 0) - counts.value.plumbing;
  return plumbingChoice.value ?? (real > 0 && counts.value.plumbing > real);
});

const pathMask = computed(() => shown.value && criticalPath(shown.value.steps, shown.value.run));
const spotlightMask = computed(() => {
  if (!spotlight.value) return null;
  const mask = new Uint8Array(overview.value?.stepCount ?? 0);
  for (const step of spotlight.value.steps) mask[step] = 1;
  return mask;
});

const NONE = new Uint32Array(0);
const NO_ROWS: Rows = {
  steps: NONE,
  level: NONE,
  position: NONE,
  childCount: NONE,
  parentRow: new Int32Array(0),
  state: new Uint8Array(0),
};

export const rows = computed<Rows>(() => {
  if (!shown.value) return NO_ROWS;
  return listRows(shown.value.steps, shown.value.run, {
    filter: filter.value,
    masks: [onlyCriticalPath.value ? pathMask.value : null, spotlightMask.value].filter((mask) => mask !== null),
    hidePlumbing: hidePlumbing.value,
    forced: forced.value,
    collapseFrom: collapseFrom.value,
    toggled: toggled.value,
  });
});

/** -1 while the selected step is not listed. */
export const selectedRow = computed(() => {
  const row = rowAtOrBefore(rows.value, selectedStep.value);
  return rows.value.steps[row] === selectedStep.value ? row : -1;
});

// A step that is selected from elsewhere is brought into the list, whatever hid it.
effect(() => {
  const step = selectedStep.value;
  untracked(() => {
    const steps = shown.value?.steps;
    if (!steps || step === NO_STEP || selectedRow.value >= 0) return;
    const opened = new Map(toggled.value);
    for (let above = steps.parent[step]; above >= 0; above = steps.parent[above])
      opened.set(steps.serial[above], false);
    toggled.value = opened;
    forced.value = step;
  });
});

/** Changes what is listed. If that hides the selected step, the selection moves to the nearest row before it. */
function relist(change: () => void, reveal = true): void {
  batch(() => {
    change();
    if (reveal) revealRequests.value++;
    forced.value = NO_STEP;
    if (selectedRow.value < 0) selectRow(rowAtOrBefore(rows.value, selectedStep.value));
  });
}

/** For a change to the whole list, of which a screen reader would otherwise say nothing. */
function relistAll(change: () => void): void {
  relist(change);
  narrate('rows', `${plural(rows.value.steps.length, 'step')} listed.`);
}

export function resetWaterfall(): void {
  batch(() => {
    filter.value = NO_FILTER;
    onlyCriticalPath.value = false;
    plumbingChoice.value = null;
    collapseFrom.value = Number.POSITIVE_INFINITY;
    toggled.value = new Map();
    forced.value = NO_STEP;
  });
}

export const isFiltered = computed(
  () => onlyCriticalPath.value || spotlight.value !== null || Object.values(filter.value).some((part) => part !== 0),
);

export function changeFilter(change: Partial<Filter>): void {
  relistAll(() => {
    filter.value = { ...filter.value, ...change };
  });
}

export function toggleFilter(part: 'kinds' | 'phases' | 'statuses', code: number): void {
  changeFilter({ [part]: filter.value[part] ^ (1 << code) });
}

export function clearFilters(): void {
  relistAll(() => {
    filter.value = NO_FILTER;
    onlyCriticalPath.value = false;
    spotlight.value = null;
  });
  // The buttons that do this vanish with the filters.
  focusViewIfIdle();
}

export function toggleCriticalPath(): void {
  relistAll(() => {
    onlyCriticalPath.value = !onlyCriticalPath.value;
  });
}

export function togglePlumbing(): void {
  relistAll(() => {
    plumbingChoice.value = !hidePlumbing.value;
  });
}

/** Shows this many levels. */
export function showLevels(levels: number): void {
  relistAll(() => {
    collapseFrom.value = levels;
    toggled.value = new Map();
  });
}

export function toggleRow(row: number): void {
  const { steps, state } = rows.value;
  const serial = shown.value?.steps.serial[steps[row]];
  if (serial === undefined || !(state[row] & Row.parent)) return;
  const toggle = () => {
    toggled.value = new Map(toggled.value).set(serial, !(state[row] & Row.collapsed));
  };
  relist(toggle, row === selectedRow.value);
}

function goTo(step: StepIndex): void {
  batch(() => {
    selectedStep.value = step;
    revealRequests.value++;
  });
}

export function selectRow(row: number): void {
  const { steps } = rows.value;
  if (steps.length > 0) goTo(steps[Math.max(0, Math.min(steps.length - 1, row))]);
}

export function moveBy(rowCount: number): void {
  selectRow(selectedRow.value + rowCount);
}

export function expandOrEnter(): void {
  const state = rows.value.state[selectedRow.value];
  if (state & Row.collapsed) toggleRow(selectedRow.value);
  else if (state & Row.parent) moveBy(1);
}

export function collapseOrLeave(): void {
  const row = selectedRow.value;
  const { state, parentRow } = rows.value;
  if (state[row] & Row.parent && !(state[row] & Row.collapsed)) toggleRow(row);
  else if (parentRow[row] >= 0) selectRow(parentRow[row]);
}

/** Selects the run's next step that passes the test, going round at its end. False when there is none. */
export function selectNext(direction: 1 | -1, test: (step: StepIndex) => boolean): boolean {
  if (!shown.value) return false;
  const { firstStep, stepCount } = shown.value.run;
  const from = Math.max(0, selectedStep.value - firstStep);
  for (let distance = 1; distance <= stepCount; distance++) {
    const step = firstStep + ((from + direction * distance + stepCount) % stepCount);
    if (!test(step)) continue;
    goTo(step);
    return true;
  }
  return false;
}

export function selectFailure(direction: 1 | -1): void {
  const steps = shown.value?.steps;
  if (steps && !selectNext(direction, (step) => isFailureOrigin(steps, step))) announce('No step of this run failed.');
}
