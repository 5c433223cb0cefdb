import { effect, signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Subject } from '../../model/details.ts';
import { KINDS, NO_STEP } from '../../model/step.ts';
import { redacting, scanning } from '../../state/redaction.ts';
import { hitVisits } from '../../state/search.ts';
import { currentRun, overview, type RemoteEngine, runIndex, selectedStep } from '../../state/trace.ts';
import { type Query, useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { KindBadge } from '../common/marks.tsx';
import { Tabs } from '../common/tabs.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { WhyItFailed } from '../diagnosis/why-it-failed.tsx';
import { HideSelection } from '../redaction/hide-selection.tsx';
import { ContentTab } from './content-tab.tsx';
import { sought } from './paged.tsx';
import { RawRecordTab, unfolded } from './raw-record-tab.tsx';
import { Section } from './section.tsx';
import { FactLines, FactList } from './step-facts.tsx';
import { useHitInView } from './use-hit-in-view.ts';
import { ValueView } from './value-view.tsx';
import './details.css';

const PANELS = ['Content', 'Attributes', 'Raw record'] as const;
const panel = signal<(typeof PANELS)[number]>('Content');

// Search covers the heading and what this tab shows.
effect(() => {
  if (hitVisits.value) panel.value = 'Content';
});

/** The previous step's answer stays for an instant, so that walking down the rows does not flicker. */
function Loaded<T>({ query, children }: { query: Query<T>; children(value: T): ComponentChildren }) {
  if (query.pending && scanning.value && redacting.value) {
    return <p class="details-section muted slow">Content shows once the search for secrets has ended.</p>;
  }
  const stale = query.pending && query.value !== undefined;
  return (
    <>
      {stale && <p class="loading muted slow">Working…</p>}
      <div class={stale ? 'stale' : undefined}>
        <Answer query={query}>{children}</Answer>
      </div>
    </>
  );
}

/** The selected step, or what the file says of the run itself while none is. */
export function StepDetails() {
  const pane = useRef<HTMLElement>(null);
  const steps = overview.value?.steps;
  const step = selectedStep.value;
  const subject: Subject = { run: runIndex.value, step };
  const inputs = [subject.run, step];
  const ready = overview.value?.complete && currentRun.value;
  const hasStep = ready && step !== NO_STEP;
  const wantsRecords = hasStep && panel.value === 'Raw record';
  const askIf =
    <T,>(wanted: unknown, ask: (engine: RemoteEngine) => Promise<T>) =>
    (engine: RemoteEngine) =>
      wanted ? ask(engine) : Promise.resolve(undefined);

  const facts = useQuery(
    askIf(hasStep, (engine) => engine.details.facts(step)),
    inputs,
  );
  const content = useQuery(
    askIf(ready, (engine) => engine.details.content(subject, sought.value)),
    [...inputs, sought.value],
  );
  const records = useQuery(
    askIf(wantsRecords, (engine) => engine.details.records(step, unfolded.value, sought.value)),
    [...inputs, wantsRecords, unfolded.value, sought.value],
  );
  useLayoutEffect(() => pane.current?.scrollTo(0, 0), [step]);
  const loading = facts.pending || content.pending || records.pending;
  useHitInView(pane, loading);

  const ofStep = steps && step !== NO_STEP ? { steps, step, facts: facts.value, place: content.value?.place } : null;
  const attributes = (
    <Loaded query={content}>
      {(shown) =>
        (shown?.attributes || ofStep) && (
          <Section title="Attributes" copies={shown?.attributes && { subject, what: 'attributes' }}>
            {shown?.attributes ? <ValueView value={shown.attributes} /> : <p class="muted">None recorded.</p>}
          </Section>
        )
      }
    </Loaded>
  );
  const contentTab = (
    <Loaded query={content}>
      {(shown) => shown && <ContentTab subject={subject} content={shown} facts={facts.value} />}
    </Loaded>
  );

  return (
    <section
      id="step-details"
      class="step-details"
      ref={pane}
      tabIndex={-1}
      aria-label="Step details"
      aria-busy={loading}
    >
      {ofStep ? (
        <>
          <div class="details-head">
            <h2>
              <KindBadge kind={KINDS[ofStep.steps.kind[step]]} />
              <span class={facts.pending ? 'stale' : undefined}>
                <TraceText text={facts.value?.name || 'Step'} />
              </span>
            </h2>
            <FactLines {...ofStep} />
            {ready && <WhyItFailed step={step} />}
          </div>
          <Tabs
            label="Parts of the step"
            names={PANELS}
            current={panel.value}
            onChange={(name) => (panel.value = name)}
          >
            {panel.value === 'Content' && contentTab}
            {panel.value === 'Attributes' && [<FactList key="facts" {...ofStep} />, attributes]}
            {panel.value === 'Raw record' && (
              <Loaded query={records}>{(shown) => shown && <RawRecordTab subject={subject} records={shown} />}</Loaded>
            )}
          </Tabs>
        </>
      ) : (
        <>
          <div class="details-head">
            <h2>
              <TraceText text={currentRun.value?.name || 'Run'} />
            </h2>
            <p class="muted">Select a step to see its input, output and record.</p>
          </div>
          {contentTab}
          {attributes}
        </>
      )}
      <HideSelection />
    </section>
  );
}
