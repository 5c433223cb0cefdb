import { type ComponentChildren, Fragment } from 'preact';
import { OUTCOME_WORDS } from '../../model/run.ts';
import type { Story } from '../../model/story.ts';
import { Flag, MessageSquare } from '../common/icons.tsx';
import { OutcomeIcon } from '../common/marks.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { Markdown } from '../details/markdown.tsx';
import { Findings, Hints } from '../diagnosis/findings.tsx';
import { PhraseText } from '../diagnosis/phrase.tsx';
import { Card, Facts } from './story-card.tsx';

function SummaryCard({ story: { name, origin, verdict, facts } }: { story: Story }) {
  return (
    <div class={`story-summary summary-${verdict.outcome}`}>
      <p class="story-head">
        <b class={`story-status outcome-${verdict.outcome}`}>
          <OutcomeIcon outcome={verdict.outcome} />
          {OUTCOME_WORDS[verdict.outcome]}
        </b>
        <span>
          <TraceText text={name} />
        </span>
        <span class="story-time">{origin}</span>
      </p>
      <h2>
        <TraceText text={verdict.headline} />
      </h2>
      <p>
        <PhraseText phrase={[...verdict.detail, ` ${verdict.action}`]} />
      </p>
      <Hints hints={verdict.hints} />
      <Facts facts={facts} kind="story-facts" />
    </div>
  );
}

function Said({ title, Icon, children }: { title: string; Icon: typeof Flag; children: ComponentChildren }) {
  return (
    <li class="story-stop tone-said">
      <span class="story-dot">
        <Icon aria-hidden="true" />
      </span>
      <div class="story-card">
        <h3>{title}</h3>
        <div class="story-said">{children}</div>
      </div>
    </li>
  );
}

/** The whole story. The Story tab and the HTML report both draw it. */
export function StoryPage({ story }: { story: Story }) {
  const { verdict, request, answer } = story;
  return (
    <article class="story">
      <SummaryCard story={story} />
      <ol class="story-line" aria-label="What happened">
        {request && (
          <Said title="The request" Icon={MessageSquare}>
            <TraceText text={request} />
          </Said>
        )}
        {story.sections.map(({ heading, cards }, index) => (
          <Fragment key={index}>
            {heading && <li class="story-stop story-group">{heading}</li>}
            {cards.map((card) => (
              <Card key={card.steps[0]} card={card} />
            ))}
          </Fragment>
        ))}
        {answer && (
          <Said title={verdict.diagnosis ? 'The last reply' : 'The answer'} Icon={Flag}>
            <Markdown text={answer} />
          </Said>
        )}
      </ol>
      <div class="story-recap">
        <h3>Recap</h3>
        <p>{story.recap}</p>
        <Findings verdict={verdict} />
      </div>
    </article>
  );
}
