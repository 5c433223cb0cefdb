// The blocks that the parser would misread, cut short or be slow on.
import type { BlockNode, BlockParseContext, ListItemNode, TableCellNode } from '@tanstack/markdown';

const INDENT = /^(?: {4}| {0,3}\t)/;
const ITEM = /^\s{0,8}(?:[-+*]|(\d{1,9})[.)])(?:[ \t]{1,4}|$)/;
const RULE = /^ {0,3}([-*_])(?:\s*\1){2,}\s*$/;
const UNDERLINE = /^ {0,3}(?:={3,}|-{3,})\s*$/;
/** Code between triple backticks on one line, or a heading or fence label so long that reading it takes quadratic time. */
const FALSE_START = /^ {0,3}(?:```+[^`]+`|(?:#|```|~~~).{300})/s;

/** The first line from `from` on that does not belong. */
function endOf(lines: string[], from: number, belongs: (line: string) => boolean): number {
  let end = from;
  while (end < lines.length && belongs(lines[end])) end++;
  return end;
}

function indentedCode({ lines, index, consume }: BlockParseContext): BlockNode | undefined {
  // An indented list right under a sentence is still a list.
  if (!INDENT.test(lines[index]) || (lines[index - 1]?.trim() && ITEM.test(lines[index]))) return;
  const end = endOf(lines, index, (line) => INDENT.test(line) || !line.trim());
  consume(end - index);
  const code = lines.slice(index, end).map((line) => line.replace(INDENT, ''));
  return { type: 'code', value: code.join('\n').trimEnd() };
}

function cellsOf(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** Each row keeps the cells that it has, however many the header has. */
function table({ lines, index, consume, parseInline }: BlockParseContext): BlockNode | undefined {
  if (!lines[index].includes('|')) return;
  const dashes = cellsOf(lines[index + 1] ?? '');
  if (dashes.length !== cellsOf(lines[index]).length || !dashes.every((cell) => /^:?-+:?$/.test(cell))) return;
  const end = endOf(lines, index + 2, (line) => line.includes('|'));
  consume(end - index);
  const row = (line: string) =>
    cellsOf(line).map((cell): TableCellNode => ({ type: 'tableCell', children: parseInline(cell) }));
  return { type: 'table', align: [], header: row(lines[index]), rows: lines.slice(index + 2, end).map(row) };
}

const depthOf = (line: string) => line.slice(0, line.search(/\S|$/)).replaceAll('\t', '    ').length;

/** An item holds what is indented two columns or more under it. A jump in the numbers starts a new list. */
function list({ lines, index, consume, parseBlocks }: BlockParseContext): BlockNode | undefined {
  const items: ListItemNode[] = [];
  const start = Number(ITEM.exec(lines[index])?.[1] ?? -1);
  let at = index;
  while (at < lines.length && !RULE.test(lines[at])) {
    const [marker, number = -1] = ITEM.exec(lines[at]) ?? [];
    if (!marker || (Number(number) !== start && (start < 0 || Number(number) !== start + items.length))) break;
    const inside = depthOf(lines[at]) + 2;
    const end = endOf(lines, at + 1, (line) => !line.trim() || depthOf(line) >= inside);
    const margin = new RegExp(`^(?:\t| {1,${marker.length}})`);
    const rest = lines.slice(at + 1, end).map((line) => line.replace(margin, ''));
    items.push({ type: 'listItem', children: parseBlocks([lines[at].slice(marker.length), ...rest].join('\n')) });
    at = end;
  }
  consume(at - index);
  return at > index ? { type: 'list', ordered: start >= 0, start, items } : undefined;
}

function underlinedHeading({ lines, index, consume, parseInline }: BlockParseContext): BlockNode | undefined {
  if (!/^[\p{L}\p{N}]/u.test(lines[index]) || !UNDERLINE.test(lines[index + 1] ?? '')) return;
  consume(2);
  return { type: 'heading', depth: 1, children: parseInline(lines[index]) };
}

function falseStart({ lines, index, parseInline }: BlockParseContext): BlockNode | undefined {
  return FALSE_START.test(lines[index]) ? { type: 'paragraph', children: parseInline(lines[index]) } : undefined;
}

export function parseBlock(context: BlockParseContext): BlockNode | undefined {
  return indentedCode(context) ?? table(context) ?? list(context) ?? underlinedHeading(context) ?? falseStart(context);
}
