import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { CANCELLED } from '../model/engine.ts';
import { engine, overview, type RemoteEngine, revision } from './trace.ts';

export interface Query<T> {
  /** While `pending`, the previous answer, unless its text is no longer allowed on screen. */
  value: T | undefined;
  pending: boolean;
  error: string | undefined;
  retry(): void;
}

interface Answer<T> {
  revision: number;
  inputs: unknown[];
  value?: T;
  error?: string;
}

/**
 * Asks the worker, and again whenever `inputs`, the trace or the redaction change. It answers in turn, so a question
 * about a whole run is asked `afterPaint`, behind those that the rows wait for.
 */
export function useQuery<T>(
  ask: (engine: RemoteEngine) => Promise<T>,
  inputs: unknown[],
  { afterPaint = false } = {},
): Query<T> {
  const [answer, setAnswer] = useState<Answer<T> | null>(null);
  const [attempt, setAttempt] = useState(0);
  const remote = engine.value;
  const asked = { revision: revision.value, inputs: [...inputs, attempt, overview.value] };

  (afterPaint ? useEffect : useLayoutEffect)(() => {
    let wanted = true;
    if (remote) {
      ask(remote).then(
        (value) => wanted && setAnswer({ ...asked, value }),
        (error: Error) =>
          wanted && setAnswer({ ...asked, error: error.name === CANCELLED ? 'Cancelled.' : error.message }),
      );
    }
    return () => {
      wanted = false;
    };
  }, [remote, asked.revision, ...asked.inputs]);

  const current = answer?.revision === asked.revision ? answer : null;
  const pending = !current?.inputs.every((input, index) => Object.is(input, asked.inputs[index]));
  return {
    value: current?.value,
    pending,
    error: pending ? undefined : current?.error,
    retry: () => setAttempt(attempt + 1),
  };
}
