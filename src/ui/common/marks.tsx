import type { Outcome } from '../../model/run.ts';
import { KIND_WORDS, type StepKind } from '../../model/step.ts';
import { Check, CircleDashed, TriangleAlert, X } from './icons.tsx';
import './common.css';

const KIND_LETTERS: Record<StepKind, string> = {
  other: '·',
  agent: 'A',
  model: 'M',
  tool: 'T',
  retrieval: 'R',
  validation: 'C',
  handoff: 'H',
};

export function KindBadge({ kind }: { kind: StepKind }) {
  return (
    <span
      class="kind-badge"
      role="img"
      aria-label={KIND_WORDS[kind]}
      title={KIND_WORDS[kind]}
      data-letter={KIND_LETTERS[kind]}
      style={{ background: `var(--kind-${kind})` }}
    />
  );
}

const OUTCOME_ICONS = { failed: X, incomplete: CircleDashed, recovered: TriangleAlert, ok: Check };

/** Decorative: put the outcome in words beside it. */
export function OutcomeIcon({ outcome }: { outcome: Outcome }) {
  const Icon = OUTCOME_ICONS[outcome];
  return <Icon class={`outcome-${outcome}`} aria-hidden="true" />;
}
