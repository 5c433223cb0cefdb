import { effect, signal } from '@preact/signals';
import type { Diagnosis } from '../model/diagnosis.ts';
import { NO_STEP } from '../model/step.ts';
import { engine, overview, runIndex, selectedStep } from './trace.ts';
import { rows } from './waterfall.ts';

/** The current run's. */
export const diagnosis = signal<Diagnosis | null>(null);

/** A run is never shown with nothing selected: a failed one opens at its cause, any other at its first row. */
export function keepSelection(): void {
  effect(() => {
    const [remote, opened, index] = [engine.value, overview.value, runIndex.value];
    const run = opened?.runs[index];
    const landing = selectedStep.peek() === NO_STEP ? (rows.peek().steps[0] ?? NO_STEP) : undefined;
    if (landing !== undefined) selectedStep.value = landing;
    diagnosis.value = null;
    if (!remote || !opened?.complete || !run || run.outcome === 'ok') return;

    let wanted = true;
    remote.diagnosis.diagnose(index).then(
      (found) => {
        if (!wanted) return;
        diagnosis.value = found;
        const untouched = selectedStep.peek() === landing;
        if (found && found.step >= 0 && run.outcome === 'failed' && untouched) selectedStep.value = found.step;
      },
      // The summary asks too, and shows why there is no answer.
      () => undefined,
    );
    return () => {
      wanted = false;
    };
  });
}
