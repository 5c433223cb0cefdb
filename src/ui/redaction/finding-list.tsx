import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Category } from '../../model/redaction.ts';
import { Answer } from '../common/answer.tsx';
import { FindingRow } from './finding-row.tsx';
import { Pager } from './pager.tsx';
import { browse, browsing, useSteadyQuery } from './review-state.ts';

const PAGE_SIZE = 50;

const KIND_NOTES: Partial<Record<Category, string>> = {
  doubtful: 'These look like credentials but may be harmless. They stay hidden until you keep them.',
  embedded: 'No rule can read an image or a file, so downloads get a blank placeholder for each unless you keep it.',
  memory: 'What an agent stored about its user, where the format marks such fields.',
};

export function FindingList({ onJump }: { onJump(): void }) {
  const { category, text, leftIn, first } = browsing.value;
  const inputs = [category, text, leftIn, first];
  const query = useSteadyQuery(
    (engine) => engine.review.findings({ category, text, leftIn }, first, PAGE_SIZE),
    inputs,
  );
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), inputs);
  const note = category && KIND_NOTES[category];
  return (
    <div class="review-list">
      <div class="review-tools">
        <input
          type="search"
          class="field"
          aria-label="Filter findings"
          placeholder="Filter by marker or reason"
          value={text}
          onInput={(event) => browse({ text: event.currentTarget.value, first: 0 })}
        />
        <button type="button" class="chip" aria-pressed={leftIn} onClick={() => browse({ leftIn: !leftIn, first: 0 })}>
          Left in
        </button>
        <Pager
          of="findings"
          first={query.value?.first ?? 0}
          size={PAGE_SIZE}
          total={query.value?.total ?? 0}
          onChange={(next) => browse({ first: next })}
        />
      </div>
      <div class="review-scroller" ref={scroller} aria-busy={query.pending}>
        {note && <p class="review-note muted">{note}</p>}
        <Answer query={query}>
          {({ items }) =>
            items.length === 0 ? (
              <p class="waiting">{text || leftIn ? 'No finding matches.' : 'None found.'}</p>
            ) : (
              <ul aria-label="Findings">
                {items.map((finding) => (
                  <FindingRow key={finding.marker} finding={finding} onJump={onJump} />
                ))}
              </ul>
            )
          }
        </Answer>
      </div>
    </div>
  );
}
