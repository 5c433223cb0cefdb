import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCount, plural } from '../../model/format.ts';
import type { Finding } from '../../model/redaction.ts';
import { NO_STEP } from '../../model/step.ts';
import { rules } from '../../state/redaction.ts';
import { showSteps } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { ChevronDown, ChevronRight } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Pager } from './pager.tsx';
import { applyRules, browse, browsing, toggled } from './review-state.ts';

const PLACES_PER_PAGE = 10;

function Places({ finding: { marker, count }, onJump }: { finding: Finding; onJump(): void }) {
  const { firstPlace } = browsing.value;
  const query = useQuery((engine) => engine.review.places(marker, firstPlace, PLACES_PER_PAGE), [marker, firstPlace]);
  const jump = (step: number) => {
    onJump();
    showSteps([step]);
  };
  return (
    <div class="review-places">
      <Answer query={query}>
        {({ items }) => (
          <ul aria-label={`Places of ${marker}`}>
            {items.length === 0 && <li>In a name, such as the file’s.</li>}
            {items.map(({ step, stepName, file, line, excerpt }, index) => (
              <li key={index}>
                {step === NO_STEP ? (
                  'Outside any step'
                ) : (
                  <button type="button" class="link" onClick={() => jump(step)}>
                    <TraceText text={stepName || 'Unnamed step'} />
                  </button>
                )}
                <span class="muted">
                  {' · '}line {formatCount(line)} of <TraceText text={file} />
                </span>
                {excerpt && (
                  <code>
                    <TraceText text={excerpt} />
                  </code>
                )}
              </li>
            ))}
          </ul>
        )}
      </Answer>
      <Pager
        of="places"
        first={firstPlace}
        size={PLACES_PER_PAGE}
        total={query.value?.total ?? count}
        onChange={(next) => browse({ firstPlace: next })}
      />
    </div>
  );
}

/** The value is asked for only while this is on screen, and kept nowhere else. */
function Revealed({ marker }: { marker: string }) {
  const query = useQuery((engine) => engine.review.reveal(marker), [marker]);
  return <Answer query={query}>{(value) => <pre class="review-value">{value}</pre>}</Answer>;
}

export function FindingRow({ finding, onJump }: { finding: Finding; onJump(): void }) {
  const { marker, category, reason, count } = finding;
  const { kept, categoriesOff } = rules.value;
  const [revealed, setRevealed] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  const opened = browsing.value.opened === marker;
  const isKept = kept.includes(marker);
  const kindIsOff = categoriesOff.includes(category);
  useLayoutEffect(() => {
    if (opened) row.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <li class="review-finding" ref={row}>
      <div class="review-what">
        <span class={isKept || kindIsOff ? 'marker review-left-in' : 'marker'}>{marker}</span>
        {(isKept || kindIsOff) && (
          <strong>{kindIsOff ? ' Stays in: this kind is off. ' : ' Stays in downloads. '}</strong>
        )}{' '}
        <span class="muted">{reason}</span>
      </div>
      <div class="review-actions">
        <button
          type="button"
          class="chip"
          aria-label={`${plural(count, 'place')} of ${marker}`}
          aria-expanded={opened}
          onClick={() => browse({ opened: opened ? null : marker, firstPlace: 0 })}
        >
          {opened ? <ChevronDown /> : <ChevronRight />}
          {plural(count, 'place')}
        </button>
        <button
          type="button"
          class="chip"
          title="Show the value here. Downloads are not affected."
          aria-label={`Reveal ${marker}`}
          aria-pressed={revealed}
          onClick={() => setRevealed(!revealed)}
        >
          Reveal
        </button>
        <button
          type="button"
          class="chip"
          title="Leave the value in, on screen and in downloads."
          aria-label={`Keep ${marker}`}
          aria-pressed={isKept}
          disabled={kindIsOff}
          onClick={() => applyRules({ kept: toggled(kept, marker, !isKept) })}
        >
          Keep
        </button>
      </div>
      {revealed && <Revealed marker={marker} />}
      {opened && <Places finding={finding} onJump={onJump} />}
    </li>
  );
}
