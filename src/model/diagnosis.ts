import type { Outcome, RunIndex } from './run.ts';
import type { StepIndex } from './step.ts';

export const CAUSE_WORDS = {
  'tool-error': 'Tool error',
  'bad-arguments': 'Bad arguments',
  'unknown-tool': 'Unknown tool',
  auth: 'Access refused',
  'rate-limit': 'Rate limit',
  timeout: 'Timeout',
  'subagent-timeout': 'Subagent timeout',
  'provider-error': 'Provider error',
  'context-overflow': 'Context overflow',
  'output-cut-off': 'Output cut off',
  guardrail: 'Guardrail denial',
  'unsupported-claim': 'Unsupported claim',
  'mismatched-reference': 'Mismatched reference',
  validation: 'Failed validation',
  loop: 'Loop',
  'step-limit': 'Step limit',
  'checkpoint-rollback': 'Checkpoint rollback',
  'memory-error': 'Memory error',
  'agent-error': 'Agent error',
  'cut-off': 'Cut off',
} as const;
export type Cause = keyof typeof CAUSE_WORDS;

/** The kind of evidence behind a diagnosis decides its confidence. */
export const BASES = {
  recorded: { confidence: 'high', reason: 'the file records the failure at this step' },
  verdict: { confidence: 'high', reason: 'a check recorded this verdict' },
  repetition: { confidence: 'high', reason: 'the same call repeats right up to the limit' },
  pattern: { confidence: 'medium', reason: 'it follows from the order of the steps, not from a recorded error' },
  outer: { confidence: 'medium', reason: 'the error is recorded only for the agent or the whole run' },
  silent: { confidence: 'low', reason: 'the step is marked as failed, with no message' },
  absence: { confidence: 'low', reason: 'it rests on what the file lacks' },
} as const;
export type Basis = keyof typeof BASES;
export type Confidence = (typeof BASES)[Basis]['confidence'];

export interface Blame {
  cause: Cause;
  /** NO_STEP when only the run's own record tells of it. */
  step: StepIndex;
}

/** Where and why a run broke. It holds no text of the trace. */
export interface Diagnosis extends Blame {
  /** The steps that show it, starting with `step`. Never NO_STEP. */
  evidence: StepIndex[];
  contributing: Blame[];
  basis: Basis;
  confidence: Confidence;
  /** `step` and its repeats, in order. */
  attempts: StepIndex[];
  /** Whether the attempts are known to have had the same input. */
  identical: boolean;
  /** The HTTP status that the error names. */
  httpStatus?: number;
}

/** A sentence in which some words stand for a step. */
export type Phrase = (string | { text: string; step: StepIndex })[];

export function phraseText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

/** All that can be said from the outcome alone. */
export const OUTCOME_HEADLINES: Record<Outcome, string> = {
  failed: 'The run failed.',
  incomplete: 'The run did not finish.',
  recovered: 'The run finished, with errors on the way.',
  ok: 'The run finished, with no failure recorded.',
};

/** A run's outcome and diagnosis in words. */
export interface Verdict {
  outcome: Outcome;
  headline: string;
  detail: Phrase;
  /** '' when there is nothing to do. */
  action: string;
  diagnosis: Diagnosis | null;
  evidence: Phrase[];
  contributing: Phrase[];
  /** Weaker signs. They never change the outcome. */
  hints: Phrase[];
}

/** What a step has to do with the way its run ended. */
export interface StepRole {
  tone: 'bad' | 'warn';
  title: string;
  /** The recorded error; '' when there is none. */
  message: string;
  note: Phrase;
}

export interface DiagnosisApi {
  /** By run index. */
  causes(): Promise<(Cause | null)[]>;
  /** Never waits for the secret scan. Null when nothing broke, or nothing shows why. */
  diagnose(run: RunIndex): Promise<Diagnosis | null>;
  /** Never waits for the secret scan: it quotes errors only once that has ended. */
  verdict(run: RunIndex): Promise<Verdict>;
  /** Null for a step with nothing wrong. */
  role(step: StepIndex): Promise<StepRole | null>;
}
