import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../model/format.ts';
import type { Tally } from '../../model/review.ts';
import { focusSoon } from '../../state/dialogs.ts';
import { rules, scanning } from '../../state/redaction.ts';
import { Dialog } from '../common/dialog.tsx';
import { Info } from '../common/icons.tsx';
import { Tabs } from '../common/tabs.tsx';
import { FindingList } from './finding-list.tsx';
import { KindList } from './kind-list.tsx';
import { applyRules, failure, useSteadyQuery } from './review-state.ts';
import { RuleEditor } from './rule-editor.tsx';
import './review.css';

const SECTIONS = ['Findings', 'Your rules'] as const;

function headline(tally: Tally | undefined): string {
  if (!tally || scanning.value) return 'Looking for secrets…';
  if (rules.value.structureOnly) return 'Structure only: downloads hold no prompts, payloads or error text.';
  if (tally.hidden + tally.leftIn === 0) return 'No secrets or personal data were found.';
  const leftIn = tally.leftIn ? ` ${formatCount(tally.leftIn)} left in, by your choice.` : '';
  return `${plural(tally.hidden, 'value')} hidden in ${plural(tally.hiddenPlaces, 'place')}.${leftIn}`;
}

/** What was hidden and why, and the rules that decide it. */
export function ReviewPanel({ onClose }: { onClose(): void }) {
  const [section, setSection] = useState<(typeof SECTIONS)[number]>('Findings');
  const tally = useSteadyQuery((engine) => engine.review.tally(), []).value;
  const close = () => {
    failure.value = '';
    onClose();
  };
  const toTerms = () => {
    setSection('Your rules');
    focusSoon('new-terms');
  };
  return (
    <Dialog title="Review redaction" class="review" onClose={close}>
      <div class="review-intro">
        <p role="status" class="review-headline">
          {headline(tally)}
        </p>
        <p class="muted">Every download is redacted this way, whatever the switch says.</p>
        <div class="review-caveat">
          <Info aria-hidden="true" />
          <p>
            <strong>Names and addresses in prose are not found.</strong>{' '}
            <button type="button" class="link" onClick={toTerms}>
              Add them to your rules
            </button>
            , or share the structure only: the tree, times, statuses, counts and the identifiers of tools, models and
            agents.
          </p>
          <label class="review-check">
            <input
              type="checkbox"
              checked={rules.value.structureOnly}
              onChange={(event) => applyRules({ structureOnly: event.currentTarget.checked })}
            />
            Structure only
          </label>
        </div>
        {failure.value && (
          <p role="alert" class="review-fault">
            {failure.value}
          </p>
        )}
      </div>
      <Tabs label="Review" names={SECTIONS} current={section} onChange={(name) => setSection(name)}>
        {section === 'Findings' ? (
          <div class="review-findings">
            <KindList tally={tally} />
            <FindingList onJump={close} />
          </div>
        ) : (
          <RuleEditor />
        )}
      </Tabs>
    </Dialog>
  );
}
