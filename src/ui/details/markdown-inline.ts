// The parser pairs any two asterisks, underscores or tildes. In a trace most are operators, globs, paths and names.
import type { InlineParseContext, InlineParseResult, InlineParser } from '@tanstack/markdown';

/** Models write ** for bold, so __name__ is an identifier. `*.py` and `src/*` are globs. */
const OPENING = /(?<![\w/])(?!\*[./])(?:\*{1,3}(?!\*)|~~(?!~)|(?<![\p{L}\p{M}\p{N}])_(?!_))(?=\S)/uy;
/** Runs of signs, and the escapes and code spans in which a sign does not count. */
const SIGNS = /\\.|(?<!`)(`+)[^`]+\1|([*_~])\2*/g;
/** What may not follow a closing sign. Some scripts put no space after bold text. */
const INSIDE_WORD = /^(?:.\.?\w|_[\p{L}\p{N}])/u;
const IMAGE = /!\[(?!REDACTED:)([^[\]]*)\]\(((?:[^()]|\([^()]*\))*)\)/y;
/** A run of signs, a redaction marker or a subscript such as `handlers[name](event)`. */
const LITERAL = /([*_~])\1*|!|\[(?=REDACTED:)|(?<=[\w\]])\[(?=[^[\]]*\]\([^/()]*\))/y;
const LONGEST_EMPHASIS = 2000;

function matchAt(pattern: RegExp, source: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(source);
}

/** Where the emphasis ends, unless another of its kind opens first. The limit keeps hostile text linear. */
function closingOf(opening: string, source: string, from: number): number | undefined {
  for (let run = matchAt(SIGNS, source, from); run; run = SIGNS.exec(source)) {
    if (run.index > from + LONGEST_EMPHASIS) return;
    if (run[0] !== opening && !(run[0] === '***' && opening[0] === '*')) continue;
    const end = SIGNS.lastIndex;
    if (/\S/.test(source[run.index - 1]) && !INSIDE_WORD.test(source.slice(end - 1, end + 2))) return end;
    if (matchAt(OPENING, source, run.index)) return;
  }
}

function emphasis({ source, index, parseInline }: InlineParseContext): InlineParseResult | undefined {
  const opening = matchAt(OPENING, source, index)?.[0];
  const end = opening && closingOf(opening, source, index + opening.length);
  if (!end) return;
  // Three asterisks are one around two.
  const width = opening.length === 2 ? 2 : 1;
  const type = opening === '~~' ? 'strike' : width === 2 ? 'strong' : 'emphasis';
  return { node: { type, children: parseInline(source.slice(index + width, end - width)) }, length: end - index };
}

function image({ source, index }: InlineParseContext): InlineParseResult | undefined {
  const [all, alt = '', src = ''] = matchAt(IMAGE, source, index) ?? [];
  return all ? { node: { type: 'image', alt, src }, length: all.length } : undefined;
}

function literal({ source, index }: InlineParseContext): InlineParseResult | undefined {
  const value = matchAt(LITERAL, source, index)?.[0];
  return value ? { node: { type: 'text', value }, length: value.length } : undefined;
}

export const inlineParser: InlineParser = {
  markers: '*_~![',
  parse: (context) => emphasis(context) ?? image(context) ?? literal(context),
};
