import type { ShownEntry, ShownValue, Slice } from '../../model/details.ts';
import { TraceText } from '../common/trace-text.tsx';
import { Paged } from './paged.tsx';

export function LongText({ text }: { text: Slice<string> }) {
  return (
    <Paged slice={text} unit="character">
      {(items) => <TraceText text={items} />}
    </Paged>
  );
}

function Entry({ entry: { key, value }, numbered }: { entry: ShownEntry; numbered: boolean }) {
  const nested = 'entries' in value && value.entries.to > 0;
  const block = nested || (value.type === 'text' && value.text.items.includes('\n'));
  const quote = value.type === 'text' && !block ? '"' : '';
  return (
    <div class="entry">
      <span class={numbered ? 'muted' : 'key'}>
        <TraceText text={key} />
      </span>
      {': '}
      <div class={block ? 'nested' : 'inline'}>
        {quote}
        <Value value={value} />
        {quote}
      </div>
    </div>
  );
}

function Value({ value }: { value: ShownValue }) {
  if (value.type === 'literal') return <TraceText text={value.text} />;
  if (value.type === 'text') return <LongText text={value.text} />;
  const numbered = value.type === 'list';
  return (
    <Paged slice={value.entries} unit={numbered ? 'item' : 'field'}>
      {(entries, from) => entries.map((entry, index) => <Entry key={from + index} entry={entry} numbered={numbered} />)}
    </Paged>
  );
}

/** A payload as indented keys and values. */
export function ValueView({ value }: { value: ShownValue }) {
  if (value.type === 'text' && value.text.total === 0) return <p class="muted">Empty text.</p>;
  return (
    <div class="value">
      <Value value={value} />
    </div>
  );
}
