import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Phrase } from '../../model/diagnosis.ts';
import type { StepIndex } from '../../model/step.ts';
import { showSteps } from '../../state/trace.ts';
import { TraceText } from '../common/trace-text.tsx';

/** How links go to their steps. Null in a report, which has no script and shows plain words. */
export const ShowSteps = createContext<((steps: StepIndex[], label?: string) => void) | null>(showSteps);

export function PhraseText({ phrase }: { phrase: Phrase }) {
  const show = useContext(ShowSteps);
  const parts = phrase.map((part, index) =>
    typeof part === 'string' || !show ? (
      <TraceText key={index} text={typeof part === 'string' ? part : part.text} />
    ) : (
      <button key={index} type="button" class="link" onClick={() => show([part.step])}>
        <TraceText text={part.text} />
      </button>
    ),
  );
  return <>{parts}</>;
}
