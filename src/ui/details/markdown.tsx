// Markdown as models write it. CommonMark parsers take definitions, globs and surplus cells out; this drops no word.
import { type ComponentChild, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { aside, drawInline, plain } from './markdown-inline.tsx';

/** What the lines from some index on are drawn as, and the index after them. */
type Block = [node: ComponentChild, end: number] | undefined;

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})\s*([\w+.#-]*)(.*)$/s;
const HEADING = /^ {0,3}#{1,6}\s(.*)/s;
const UNDERLINE = /^ {0,3}(?:={3,}|-{3,})\s*$/;
const RULE = /^ {0,3}([-*_])(?:\s*\1){2,}\s*$/;
/** `>= 5` and `>>> print(x)` are no quotations. */
const QUOTE = /^ {0,3}>(?: |$)/;
const HUNK = /^@@/;
const INDENT = /^(?: {4}| {0,3}\t)/;
/** A plus sign marks a line of a diff more often than an item, and `* * * * *` is a schedule. */
const ITEM = /^\s{0,8}(?:-|\*(?! \* )|(\d{1,9})[.)])[ \t]{1,4}/;
/** What lies deeper is shown as it is written. */
const DEEPEST = 30;

const isBlank = (line: string) => !/\S/.test(line);
const indentOf = (line: string) => line.slice(0, line.search(/\S|$/)).replaceAll('\t', '    ').length;

/** The first line from `from` on that does not belong. */
function endOf(lines: string[], from: number, belongs: (line: string, index: number) => boolean): number {
  let end = from;
  while (end < lines.length && belongs(lines[end], end)) end++;
  return end;
}

function without(margin: RegExp, lines: string[]): string[] {
  return lines.map((line) => line.replace(margin, ''));
}

function fencedCode(lines: string[], at: number): Block {
  const [, indent, fence, language, remark] = FENCE.exec(lines[at]) ?? [];
  if (!fence) return;
  const end = endOf(lines, at + 1, (line) => !(line.includes(fence) && /^ {0,3}(?:`+|~+)\s*$/.test(line)));
  const code = without(new RegExp(`^ {0,${indent.length}}`), lines.slice(at + 1, end)).join('\n');
  return [h('pre', { class: 'value' }, remark.trim() && aside(`${language}${remark}\n`), plain(code)), end + 1];
}

function indentedCode(lines: string[], at: number): Block {
  // An indented list right under a sentence is still a list.
  if (!INDENT.test(lines[at]) || (lines[at - 1]?.trim() && ITEM.test(lines[at]))) return;
  const end = endOf(lines, at, (line) => INDENT.test(line) || isBlank(line));
  return [h('pre', { class: 'value' }, plain(without(INDENT, lines.slice(at, end)).join('\n').trimEnd())), end];
}

/** The minus signs of a diff are no bullets. */
function hunk(lines: string[], at: number): Block {
  if (!HUNK.test(lines[at])) return;
  const end = endOf(lines, at, (line) => /^[-+ @]/.test(line));
  return [h('pre', { class: 'value' }, plain(lines.slice(at, end).join('\n'))), end];
}

function cellsOf(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
}

function startsTable(lines: string[], at: number): boolean {
  if (!lines[at].includes('|')) return false;
  const dashes = cellsOf(lines[at + 1] ?? '');
  return dashes.length === cellsOf(lines[at]).length && dashes.every((cell) => /^:?-+:?$/.test(cell));
}

/** Each row keeps the cells that it has, however many the header has. */
function table(lines: string[], at: number): Block {
  if (!startsTable(lines, at)) return;
  const end = endOf(lines, at + 2, (line) => line.includes('|'));
  const row = (line: string, tag: string) => <tr>{cellsOf(line).map((cell) => h(tag, null, drawInline(cell)))}</tr>;
  const body = lines.slice(at + 2, end).map((line) => row(line, 'td'));
  return [h('table', { tabIndex: 0 }, h('thead', null, row(lines[at], 'th')), h('tbody', null, body)), end];
}

/** An item holds what is indented two columns or more under it. A jump in the numbers starts a new list. */
function list(lines: string[], from: number, depth: number): Block {
  const items: ComponentChild[] = [];
  const start = Number(ITEM.exec(lines[from])?.[1] ?? -1);
  let at = from;
  while (at < lines.length && !RULE.test(lines[at])) {
    const [marker, number = -1] = ITEM.exec(lines[at]) ?? [];
    if (!marker || (Number(number) !== start && (start < 0 || Number(number) !== start + items.length))) break;
    const inside = indentOf(lines[at]) + 2;
    const end = endOf(lines, at + 1, (line) => isBlank(line) || indentOf(line) >= inside);
    const rest = without(new RegExp(`^(?:\t| {1,${marker.length}})`), lines.slice(at + 1, end));
    items.push(<li>{drawBlocks([lines[at].slice(marker.length), ...rest], depth + 1)}</li>);
    at = end;
  }
  if (at > from) return [start < 0 ? h('ul', null, items) : h('ol', { start }, items), at];
}

function quotation(lines: string[], at: number, depth: number): Block {
  const end = endOf(lines, at, (line) => QUOTE.test(line));
  if (end > at) return [h('blockquote', null, drawBlocks(without(QUOTE, lines.slice(at, end)), depth + 1)), end];
}

function heading(lines: string[], at: number): Block {
  const isUnderlined = /^[\p{L}\p{N}]/u.test(lines[at]) && UNDERLINE.test(lines[at + 1] ?? '');
  const text = isUnderlined ? lines[at] : HEADING.exec(lines[at])?.[1].replace(/ #+$/, '');
  if (text) return [h('p', { class: 'heading' }, drawInline(text)), at + (isUnderlined ? 2 : 1)];
}

function rule(lines: string[], at: number): Block {
  if (RULE.test(lines[at])) return [h('hr', null), at + 1];
}

function paragraph(lines: string[], at: number): NonNullable<Block> {
  const goesOn = (line: string, index: number) =>
    !isBlank(line) &&
    ![FENCE, HUNK, HEADING, RULE, QUOTE, ITEM].some((start) => start.test(line)) &&
    !startsTable(lines, index);
  const end = endOf(lines, at + 1, goesOn);
  return [h('p', null, drawInline(lines.slice(at, end).join('\n'))), end];
}

const BLOCKS = [indentedCode, fencedCode, hunk, table, list, quotation, heading, rule];

function drawBlocks(lines: string[], depth: number): ComponentChild[] {
  if (depth > DEEPEST) return [plain(lines.join('\n'))];
  const nodes: ComponentChild[] = [];
  for (let at = endOf(lines, 0, isBlank); at < lines.length; ) {
    const found = BLOCKS.reduce<Block>((block, read) => block ?? read(lines, at, depth), undefined);
    const [node, end] = found ?? paragraph(lines, at);
    nodes.push(node);
    at = endOf(lines, end, isBlank);
  }
  return nodes;
}

export const drawMarkdown = (text: string) => drawBlocks(text.replace(/^\ufeff/, '').split(/\r\n?|\n/), 0);

/** HTML stays text, links are shown and cannot be followed, and no image is fetched. */
export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{useMemo(() => drawMarkdown(text), [text])}</div>;
}
