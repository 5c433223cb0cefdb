// Redaction, and Structure only above all, can take from an error the words that its diagnosis rests on.
import type { Cause } from '../../src/model/diagnosis.ts';
import type { StepIndex } from '../../src/model/step.ts';
import { causeNamedBy, httpStatusIn, isRejection, readRejection } from '../analyze/diagnosis/classify.ts';
import { ERROR_HEAD } from '../assemble/judge.ts';
import type { TraceView } from '../session/context.ts';

/** Other causes are recognised by their own names. */
const CAUSE_PHRASES: Partial<Record<Cause, string>> = {
  auth: 'authentication failed',
  'bad-arguments': 'invalid arguments',
  'output-cut-off': 'output limit',
};

function phraseOf(cause: Cause): string {
  return CAUSE_PHRASES[cause] ?? cause.replaceAll('-', ' ');
}

function summarise(error = ''): string {
  const cause = causeNamedBy(error.slice(0, ERROR_HEAD));
  const status = httpStatusIn(error.slice(0, ERROR_HEAD));
  return [cause && phraseOf(cause), status && `(${status})`].filter(Boolean).join(' ');
}

/** The kind of the recorded error in fixed words, such as "rate limit (429)", when the exported text tells another. */
export function errorHint(recorded: string | undefined, exported: string | undefined): string | undefined {
  const hint = recorded && summarise(recorded);
  return hint && hint !== summarise(exported) ? hint : undefined;
}

/** As `errorHint`, but a check may give its reason in its output or its name, which Structure only leaves out. */
export async function stepHint(view: TraceView, raw: TraceView, step: StepIndex, exported: string | undefined) {
  if (view.mode === 'structure' && isRejection(raw.trace, step)) return phraseOf(await readRejection(raw, step));
  return errorHint(raw.trace.steps.error[step], exported);
}
