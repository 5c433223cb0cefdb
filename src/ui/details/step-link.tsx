import type { ComponentChildren } from 'preact';
import { formatDuration } from '../../model/format.ts';
import type { StepIndex } from '../../model/step.ts';
import { currentRun, overview, selectStep } from '../../state/trace.ts';

/** "4.31 s" from the start of the run; '' when that is not known. */
export function startInRun(step: StepIndex): string {
  const ms = (overview.value?.steps.startMs[step] ?? Number.NaN) - (currentRun.value?.startMs ?? Number.NaN);
  return Number.isNaN(ms) ? '' : `${ms < 0 ? '−' : ''}${formatDuration(Math.abs(ms))}`;
}

/** Selects another step. The link goes with the old content, so focus returns to the pane. */
export function StepLink({ step, children }: { step: StepIndex; children: ComponentChildren }) {
  const follow = () => {
    document.getElementById('step-details')?.focus();
    selectStep(step);
  };
  return (
    <button type="button" class="link" onClick={follow}>
      {children}
    </button>
  );
}
