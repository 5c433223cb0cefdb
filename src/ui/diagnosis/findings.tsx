import { BASES, CAUSE_WORDS, type Phrase, type StepRole, type Verdict } from '../../model/diagnosis.ts';
import { Lightbulb } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { PhraseText } from './phrase.tsx';

export function Hints({ hints }: { hints: Phrase[] }) {
  const lines = hints.map((hint, index) => (
    <p class="diagnosis-hint" key={index}>
      <Lightbulb aria-hidden="true" />
      <span>
        <b>Hint:</b> <PhraseText phrase={hint} />
      </span>
    </p>
  ));
  return <>{lines}</>;
}

function Listed({ label, phrases }: { label: string; phrases: Phrase[] }) {
  if (phrases.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {phrases.map((phrase, index) => (
          <p key={index}>
            <PhraseText phrase={phrase} />
          </p>
        ))}
      </dd>
    </>
  );
}

/** What a diagnosis rests on. */
export function Findings({ verdict: { diagnosis, evidence, contributing, action } }: { verdict: Verdict }) {
  if (!diagnosis) return null;
  const { confidence, reason } = BASES[diagnosis.basis];
  return (
    <dl class="findings">
      <Listed label="Cause" phrases={[[CAUSE_WORDS[diagnosis.cause]]]} />
      <Listed label="Confidence" phrases={[[`Rated ${confidence}: ${reason}.`]]} />
      <Listed label="Evidence" phrases={evidence} />
      <Listed label="Contributing" phrases={contributing} />
      <Listed label="What to try" phrases={[[action]]} />
    </dl>
  );
}

export function RoleBox({ role: { tone, title, message, note } }: { role: StepRole }) {
  return (
    <div class={`role-box role-${tone}`}>
      <b>{title}</b>
      {message && (
        <p>
          <TraceText text={message} />
        </p>
      )}
      <p class="muted">
        <PhraseText phrase={note} />
      </p>
    </div>
  );
}
