import { useEffect, useRef, useState } from 'preact/hooks';
import { OUTCOME_HEADLINES } from '../../model/diagnosis.ts';
import type { StepIndex } from '../../model/step.ts';
import { narrate } from '../../state/narration.ts';
import { scanning } from '../../state/redaction.ts';
import { currentRun, engine, runIndex, showSteps } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Dialog } from '../common/dialog.tsx';
import { OutcomeIcon } from '../common/marks.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Findings, Hints } from './findings.tsx';
import { PhraseText, ShowSteps } from './phrase.tsx';

/** Once for each run that is shown, and after the scan, whose end would take the words away again. */
function useNarrated(headline: string | undefined): void {
  const due = useRef(false);
  useEffect(() => {
    due.current = true;
  }, [engine.value, runIndex.value]);
  const ready = !scanning.value && headline;
  useEffect(() => {
    if (!ready || !due.current) return;
    due.current = false;
    narrate('outcome', ready);
  });
}

/** The Summary's sentence. The outcome alone shows until the worker has answered. */
export function Verdict() {
  const [explaining, setExplaining] = useState(false);
  const index = runIndex.value;
  const query = useQuery((remote) => remote.diagnosis.verdict(index), [index], { afterPaint: true });
  const verdict = query.pending ? undefined : query.value;
  useNarrated(verdict?.headline);
  const run = currentRun.value;
  if (!run) return null;
  const leaveFor = (steps: StepIndex[]) => {
    setExplaining(false);
    showSteps(steps);
  };
  // On a clean run a hint matters more than the standing caveat.
  const hintInstead = run.outcome === 'ok' && verdict?.hints.length;
  return (
    <div class="verdict">
      <span class={`verdict-mark outcome-${run.outcome}`}>
        <OutcomeIcon outcome={run.outcome} />
      </span>
      <h2>
        <TraceText text={verdict?.headline ?? OUTCOME_HEADLINES[run.outcome]} />
      </h2>
      {!hintInstead && (
        <p class="verdict-detail muted">
          {verdict && <PhraseText phrase={[...verdict.detail, ` ${verdict.action} `]} />}
          {verdict?.diagnosis && (
            <button type="button" class="link" aria-haspopup="dialog" onClick={() => setExplaining(true)}>
              Evidence ({verdict.diagnosis.confidence} confidence)
            </button>
          )}
        </p>
      )}
      <Hints hints={verdict?.hints ?? []} />
      {explaining && verdict && (
        <Dialog title="Diagnosis" onClose={() => setExplaining(false)}>
          <ShowSteps.Provider value={leaveFor}>
            <Findings verdict={verdict} />
          </ShowSteps.Provider>
        </Dialog>
      )}
    </div>
  );
}
