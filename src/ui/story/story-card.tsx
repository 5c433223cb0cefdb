import { useContext } from 'preact/hooks';
import type { Fact, StoryCard } from '../../model/story.ts';
import { Check, Clock, Minus, TriangleAlert, X } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { RoleBox } from '../diagnosis/findings.tsx';
import { ShowSteps } from '../diagnosis/phrase.tsx';

const TONE_ICONS = { worked: Check, thin: TriangleAlert, failed: X, unjudged: Minus, open: Clock };

export function Facts({ facts, kind }: { facts: Fact[]; kind: string }) {
  return (
    <dl class={kind}>
      {facts.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <TraceText text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Card({ card }: { card: StoryCard }) {
  const show = useContext(ShowSteps);
  const Icon = TONE_ICONS[card.tone];
  return (
    <li class={`story-stop tone-${card.tone}`}>
      <span class="story-dot">
        <Icon aria-hidden="true" />
      </span>
      <div class="story-card">
        <div class="story-head">
          <h3>
            <TraceText text={card.title} />
          </h3>
          <span class="story-pill">{card.pill}</span>
          {card.repeats && <span class="story-repeats">{card.repeats}</span>}
          <span class="story-time">{card.time}</span>
        </div>
        {card.about && (
          <p class="story-about">
            <TraceText text={card.about} />
          </p>
        )}
        <p>
          <TraceText text={card.outcome} />
        </p>
        {card.why && <RoleBox role={card.why} />}
        {card.checks.length > 0 && (
          <ol class="story-checks" aria-label="Checks of this step">
            {card.checks.map((check) => (
              <Card key={check.steps[0]} card={check} />
            ))}
          </ol>
        )}
        {(show || card.developer.length > 0) && (
          <details class="story-more">
            <summary>Developer detail</summary>
            <Facts facts={card.developer} kind="story-developer" />
            {show && (
              <button type="button" class="chip" onClick={() => show(card.steps, card.title)}>
                Show in the waterfall
              </button>
            )}
          </details>
        )}
      </div>
    </li>
  );
}
