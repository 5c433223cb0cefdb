import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { ROLE_WORDS } from '../../model/conversation.ts';
import type { ShownMessage, ShownPart, Slice } from '../../model/details.ts';
import { NO_STEP } from '../../model/step.ts';
import { TraceText } from '../common/trace-text.tsx';
import { Markdown } from './markdown.tsx';
import { Paged, sought } from './paged.tsx';
import { StepLink } from './step-link.tsx';
import { LongText, ValueView } from './value-view.tsx';

/** Shows messages character for character, not as Markdown. */
export const verbatim = signal(false);

function Prose({ text }: { text: Slice<string> }) {
  if (verbatim.value) {
    return (
      <div class="verbatim">
        <LongText text={text} />
      </div>
    );
  }
  return (
    <Paged slice={text} unit="character">
      {(items) => <Markdown text={items} />}
    </Paged>
  );
}

function EmbeddedImage({ image }: { image: Blob }) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(image);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [image]);
  return url ? <img src={url} alt="Embedded in the message" /> : null;
}

function ToolTraffic({ part }: { part: Extract<ShownPart, { failed: boolean }> }) {
  const name = <TraceText text={part.name || 'a tool'} />;
  const asks = part.type === 'tool-call';
  return (
    <>
      <p class="part-title">
        {asks ? 'Asks for ' : part.failed ? <span class="failed">Error from </span> : 'Result of '}
        {part.step === NO_STEP ? <b>{name}</b> : <StepLink step={part.step}>{name}</StepLink>}
      </p>
      {part.value ? (
        <ValueView value={part.value} />
      ) : (
        <p class="muted">{asks ? 'Arguments' : 'Result'} not recorded.</p>
      )}
    </>
  );
}

function PartView({ part }: { part: ShownPart }) {
  switch (part.type) {
    case 'text':
      return <Prose text={part.text} />;
    case 'reasoning':
      return (
        <div class="reasoning">
          <p class="part-title">Reasoning</p>
          <Prose text={part.text} />
        </div>
      );
    case 'image':
      return <EmbeddedImage image={part.image} />;
    case 'note':
      return (
        <p class="muted">
          <TraceText text={part.text} />
        </p>
      );
    case 'other':
      return <ValueView value={part.value} />;
    default:
      return <ToolTraffic part={part} />;
  }
}

function MessageView({ message: { role, name, parts } }: { message: ShownMessage }) {
  return (
    <article class={`message from-${role}`}>
      <h4>
        {ROLE_WORDS[role]}
        {name && <TraceText text={` · ${name}`} />}
      </h4>
      {parts.total === 0 && <p class="muted">Empty message.</p>}
      <Paged slice={parts} unit="block">
        {(items, from) => items.map((part, index) => <PartView key={from + index} part={part} />)}
      </Paged>
    </article>
  );
}

export function Conversation({ messages }: { messages: Slice<ShownMessage[]> }) {
  return (
    <div class="conversation">
      <Paged slice={messages} unit="message" before={sought.value ? '' : 'already in an earlier call'}>
        {(items, from) => items.map((message, index) => <MessageView key={from + index} message={message} />)}
      </Paged>
    </div>
  );
}
