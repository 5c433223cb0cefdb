import { signal } from '@preact/signals';
import type { StepLink as Link, ShownContent, StepFacts, Subject } from '../../model/details.ts';
import { NO_STEP } from '../../model/step.ts';
import { TraceText } from '../common/trace-text.tsx';
import { Conversation, verbatim } from './conversation.tsx';
import { Section, Toggle } from './section.tsx';
import { tokenWords } from './step-facts.tsx';
import { StepLink, startInRun } from './step-link.tsx';
import { hitInFields } from './use-hit-in-view.ts';
import { LongText, ValueView } from './value-view.tsx';

/** Shows every field of a payload, where the conversation shows only its messages. */
const allFields = signal(false);
const asData = {
  get value() {
    return allFields.value || hitInFields.value;
  },
  set value(wanted) {
    allFields.value = wanted;
    hitInFields.value = false;
  },
};

function Links({ title, links = [] }: { title: string; links?: Link[] }) {
  if (links.length === 0) return null;
  return (
    <Section title={title}>
      {links.map(({ step, name, model, tokens }) => (
        <p key={step}>
          <StepLink step={step}>
            <TraceText text={model || name} />
            {startInRun(step) && ` at ${startInRun(step)}`}
          </StepLink>
          <span class="muted">{tokenWords(tokens).map((words) => ` · ${words}`)}</span>
        </p>
      ))}
    </Section>
  );
}

export function ContentTab({
  subject,
  content,
  facts,
}: {
  subject: Subject;
  content: ShownContent;
  facts?: StepFacts;
}) {
  const firstConversation = (['input', 'output'] as const).find((what) => content[what]?.messages);
  const controls = (
    <>
      {!asData.value && <Toggle label="Verbatim" setting={verbatim} />}
      <Toggle label="All fields" setting={asData} />
    </>
  );
  const payload = (what: 'input' | 'output', title: string) => {
    const shown = content[what];
    if (!shown) {
      return (
        subject.step !== NO_STEP && (
          <Section title={title}>
            <p class="muted">Not recorded.</p>
          </Section>
        )
      );
    }
    return (
      <Section title={title} copies={{ subject, what }} controls={what === firstConversation && controls}>
        {shown.messages && !asData.value ? (
          <Conversation messages={shown.messages} />
        ) : (
          <ValueView value={shown.value} />
        )}
      </Section>
    );
  };
  return (
    <>
      {content.error && (
        <Section title="Error" copies={{ subject, what: 'error' }}>
          <div class="value error">
            <LongText text={content.error} />
          </div>
        </Section>
      )}
      {payload('input', 'Input')}
      {payload('output', 'Output')}
      <Links title="Asked for by" links={content.askedBy} />
      <Links title="Model call before it" links={content.follows} />
      <Links title="What it checked" links={facts?.judged} />
      <Links title="Checked by" links={facts?.judgedBy} />
    </>
  );
}
