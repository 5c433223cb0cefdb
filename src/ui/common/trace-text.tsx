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

function marker(name: string): ComponentChild {
  const Tag = highlight.value?.test(`[REDACTED:${name}]`) ? 'mark' : 'span';
  return (
    <Tag class="marker">
      <span class="marker-edge">[REDACTED:</span>
      {name}
      <span class="marker-edge">]</span>
    </Tag>
  );
}

/** Text from a trace, with redaction markers as pills and search hits marked. */
export function TraceText({ text }: { text: string }) {
  return <>{text.split(MARKER).map((part, index) => (index % 2 ? marker(part) : highlighted(part)))}</>;
}
