// Markdown within a line. In a trace, most asterisks, underscores and tildes are operators, globs, paths and names.
import { type ComponentChild, h } from 'preact';
import { shorten } from '../../model/format.ts';
import { matchAt } from '../../model/search.ts';
import { TraceText } from '../common/trace-text.tsx';

/** What a construct is drawn as, and where it ends. */
type Span = [node: ComponentChild, end: number] | undefined;

/** An escape, a run of signs or a bracket. Other backslashes belong to paths, patterns and formulas. */
const SIGN = /\\(?<![A-Z]:\\\S{0,200})[*_`~#]|([*_`~])\1*|!?\[/g;
const CODE = /(`+)(?!`)(.{1,1000}?)(?<!`)\1(?!`)/sy;
/** Models write ** for bold, so __name__ is an identifier. `*.py` and `src/*` are globs, `(a)*b` is a product. */
const OPENING =
  /\*\*(?=\P{ASCII})(?=\S)|(?<![\w/)\]^])(?!\*[./])(?:\*{1,3}(?!\*)|~~(?!~)|(?<![\p{L}\p{M}\p{N}])_(?!_))(?=\S)/uy;
/** Runs of signs, and the escapes and code spans in which a sign does not count. */
const CLOSING = /\\.|(?<!`)(`+)[^`]+\1|([*_~])\2*/g;
/** What may not follow a closing sign. Some scripts put no space around bold text, nor may a **label:**. */
const INSIDE_WORD = /(?<![:\P{ASCII}]\*\*)\.?\w|(?<=_)[\p{L}\p{N}]/uy;
const LINK = /(!?)\[([^[\]]*(?:\[[^[\]]*\][^[\]]*)*)\]\(([^()]*(?:\([^()]*\)[^()]*)*)\)/y;
/** A redaction marker, or a subscript such as `handlers[name](event)`. */
const NO_LINK = /!?\[REDACTED:|(?<=[\w\]])\[[^[\]]*\]\([^/()]*\)/y;
const EMBEDDED_IMAGE = /^(data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]+)(?: "(.*)")?$/;
/** Like the limit on code, it keeps the time for hostile text linear. */
const LONGEST_EMPHASIS = 2000;
const LONGEST_DATA = 300;

export const plain = (text: string) => <TraceText text={text} />;
export const aside = (text: string) => <span class="muted">{plain(text)}</span>;

function code(source: string, at: number): Span {
  const match = matchAt(CODE, source, at);
  return match ? [h('code', null, plain(match[2].replace(/^ (.+) $/, '$1'))), at + match[0].length] : undefined;
}

/** Where the emphasis ends, unless another of its kind opens first. */
function closingOf(opening: string, source: string, from: number): number | undefined {
  const ahead = source.slice(0, from + LONGEST_EMPHASIS);
  for (let run = matchAt(CLOSING, ahead, from); run; run = CLOSING.exec(ahead)) {
    if (run[0] !== opening && !(run[0] === '***' && opening[0] === '*')) continue;
    const end = CLOSING.lastIndex;
    if (/\S/.test(source[run.index - 1]) && !matchAt(INSIDE_WORD, source, end)) return end;
    if (matchAt(OPENING, source, run.index)) return;
  }
}

function emphasis(source: string, at: number): Span {
  const opening = matchAt(OPENING, source, at)?.[0];
  const end = opening && closingOf(opening, source, at + opening.length);
  if (!end) return;
  // Three asterisks are one around two.
  const width = opening.length === 2 ? 2 : 1;
  const tag = opening === '~~' ? 's' : width === 2 ? 'strong' : 'em';
  return [h(tag, null, drawInline(source.slice(at + width, end - width))), end];
}

function link(source: string, at: number): Span {
  const match = !matchAt(NO_LINK, source, at) && matchAt(LINK, source, at);
  if (!match) return;
  const [{ length }, isImage, label, address] = match;
  const shown = address.startsWith('data:') ? shorten(address, LONGEST_DATA) : address;
  if (!isImage) return [[h('u', null, drawInline(label)), aside(` (${shown})`)], at + length];
  const [, data, title] = EMBEDDED_IMAGE.exec(address) ?? [];
  const image = data && <img src={data} title={title} alt={label || 'Embedded in the message'} />;
  return [image || aside(`[Image not loaded: ${label} ${shown}]`), at + length];
}

/** Signs that open nothing stay in the text around them, so that a marker or a search hit is not cut in two. */
export function drawInline(source: string): ComponentChild[] {
  const nodes: ComponentChild[] = [];
  let text = '';
  let at = 0;
  for (let sign = matchAt(SIGN, source, 0); sign; sign = matchAt(SIGN, source, at)) {
    const { index, 0: written } = sign;
    text += source.slice(at, index);
    const span = code(source, index) ?? emphasis(source, index) ?? link(source, index);
    at = span?.[1] ?? index + written.length;
    if (span) nodes.push(text && plain(text), span[0]);
    text = span ? '' : text + written.replace('\\', '');
  }
  return [...nodes, plain(text + source.slice(at))];
}
