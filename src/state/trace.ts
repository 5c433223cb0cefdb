// What is open, and where in it the user is.
import { batch, computed, signal } from '@preact/signals';
import type { Remote } from 'comlink';
import type { Engine, Overview, Wording } from '../model/engine.ts';
import type { RunIndex, RunSummary } from '../model/run.ts';
import { NO_STEP, type StepIndex } from '../model/step.ts';
import { focusViewIfIdle } from './dialogs.ts';

export const TABS = ['Waterfall', 'Story', 'Replay', 'Statistics', 'Compare'] as const;
export type Tab = (typeof TABS)[number];

/** Comlink forwards nested calls, though its own types stop at the first level. */
export type RemoteEngine = { [Part in keyof Engine]: Remote<Engine[Part]> };

export const engine = signal<RemoteEngine | null>(null);
export const overview = signal<Overview | null>(null);
export const wording = signal<Wording | null>(null);
/** Counts up whenever text fetched earlier must go: the switch, the rules, the scan's end, another file. */
export const revision = signal(0);

export const tab = signal<Tab>('Waterfall');
export const runIndex = signal<RunIndex>(0);
export const selectedStep = signal<StepIndex>(NO_STEP);
/** Steps that another view asked the waterfall to single out. */
export const spotlight = signal<{ label: string; steps: StepIndex[] } | null>(null);

export const runs = computed<RunSummary[]>(() => {
  const names = wording.value?.runNames;
  return (overview.value?.runs ?? []).map((run) => ({ ...run, name: names?.[run.index] ?? run.name }));
});
export const currentRun = computed<RunSummary | undefined>(() => runs.value[runIndex.value]);

export function showTab(name: Tab): void {
  tab.value = name;
  focusViewIfIdle();
}

export function selectRun(run: RunIndex): void {
  if (run === runIndex.value) return;
  batch(() => {
    runIndex.value = run;
    selectedStep.value = NO_STEP;
  });
}

/** Selects a step of any run, staying in the current view. */
export function selectStep(step: StepIndex): void {
  const run = overview.value?.runs.find(
    ({ firstStep, stepCount }) => step >= firstStep && step < firstStep + stepCount,
  );
  if (!run) return;
  batch(() => {
    runIndex.value = run.index;
    selectedStep.value = step;
  });
}

/** Goes to the waterfall with the first of the steps selected and, given several, the others filtered out. */
export function showSteps(steps: StepIndex[], label = ''): void {
  const run = currentRun.value;
  const inRun = steps.find((step) => run && step >= run.firstStep && step < run.firstStep + run.stepCount);
  batch(() => {
    selectStep(inRun ?? steps[0]);
    spotlight.value = steps.length > 1 ? { label, steps } : null;
    showTab('Waterfall');
  });
}
