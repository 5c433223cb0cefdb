import type { ComponentChild } from 'preact';
import { MARKER } from '../../model/redaction.ts';
import { highlight } from '../../state/search.ts';
import './common.css';

function highlighted(text: string): ComponentChild {
  const pattern = highlight.value;
  return pattern
    ? text.split(pattern).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))
    : text;
}

/** Text from a trace, with redaction markers as pills and search hits marked. */
export function TraceText({ text }: { text: string }) {
  const parts = text.split(MARKER).map((part, index) =>
    index % 2 ? (
      <span class="marker" key={index}>
        <span class="marker-edge">[REDACTED:</span>
        {part}
        <span class="marker-edge">]</span>
      </span>
    ) : (
      highlighted(part)
    ),
  );
  return <>{parts}</>;
}
