import type { ComponentChildren } from 'preact';
import type { Scope, StepChoice } from '../../model/statistics.ts';
import { attempt } from '../../state/notices.ts';
import { engine, showSteps } from '../../state/trace.ts';

export function formatShare(share: number): string {
  const percent = share * 100;
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent > 99.9 && percent < 100) return '>99.9%';
  return `${Number(percent.toFixed(percent < 1 || percent > 99 ? 1 : 0))}%`;
}

/** Decorative: its figure stands beside it. */
export function Bar({ share }: { share: number }) {
  return (
    <span class="share-bar" aria-hidden="true">
      {share > 0 && <span style={{ width: `${share * 100}%` }} />}
    </span>
  );
}

interface JumpProps {
  scope: Scope;
  choice: StepChoice;
  /** What the waterfall calls the steps. */
  label: string;
  class?: string;
  children: ComponentChildren;
}

/** A link to the steps behind a figure. */
export function Jump({ scope, choice, label, class: className = '', children }: JumpProps) {
  const jump = async () => {
    const steps = (await engine.value?.statistics.steps(scope, choice)) ?? [];
    if (steps.length > 0) showSteps(Array.from(steps), label);
  };
  return (
    <button type="button" class={`link ${className}`} title={label} onClick={() => attempt(jump)}>
      {children}
    </button>
  );
}
