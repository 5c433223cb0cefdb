import { BASES, type Blame, type Diagnosis } from '../../../src/model/diagnosis.ts';
import { kept } from '../../../src/model/maps.ts';
import { NO_STEP } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { causeOf } from './classify.ts';
import { descend } from './origin.ts';
import { type Case, type Finding, RULES } from './rules.ts';

const MOST_EVIDENCE = 20;
const MOST_CONTRIBUTING = 5;

function complete(finding: Finding, { raw, path, beside }: Case): Diagnosis {
  const { step, basis, attempts = step === NO_STEP ? [] : [step], identical = false } = finding;
  const { nameId } = raw.trace.steps;
  // A record that merely ends early was not ended by an earlier failure.
  const others =
    basis === 'absence'
      ? []
      : beside.filter((other) => nameId[other] !== nameId[step] && !finding.evidence?.includes(other));
  const contributing: Blame[] = [
    ...(finding.contributing ?? []),
    ...others.slice(-MOST_CONTRIBUTING).map((other) => ({ cause: causeOf(raw.trace, other), step: other })),
  ];
  const shownBy = [
    ...attempts.slice(0, MOST_EVIDENCE / 2),
    ...(finding.evidence ?? []),
    ...(finding.contributing ?? []).map((blame) => blame.step),
    ...(basis === 'absence' ? [] : path.slice(-MOST_EVIDENCE).reverse()),
  ];
  const evidence = [...new Set(shownBy)].filter((shown) => shown !== NO_STEP).slice(0, MOST_EVIDENCE);
  return { ...finding, attempts, identical, evidence, contributing, confidence: BASES[basis].confidence };
}

async function applyRules(raw: TraceView, run: Run): Promise<Diagnosis | null> {
  const descent = descend(raw.trace, run);
  const origin = descent.path.at(-1) ?? NO_STEP;
  const error = origin === NO_STEP ? run.error : raw.trace.steps.error[origin];
  const facts: Case = { ...descent, raw, run, origin, error };
  for (const rule of RULES) {
    const finding = await rule(facts);
    if (finding) return complete(finding, facts);
  }
  return null;
}

const diagnoses = new WeakMap<Run, Promise<Diagnosis | null>>();

/** Null for a run that finished or waits on purpose, and where nothing shows why it failed. */
export async function diagnose(raw: TraceView, run: Run): Promise<Diagnosis | null> {
  if (run.outcome === 'ok' || run.outcome === 'recovered') return null;
  return kept(diagnoses, run, () => applyRules(raw, run));
}
