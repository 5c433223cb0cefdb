import { eachMatch, type Hit } from './hit.ts';
import { type Role, unsure } from './names.ts';
import { labelledHit } from './values.ts';

const LONGEST_HEADER = 400;
const HEADING = /^["'*`]{0,2}(?:[\p{L}_#][\p{L}\d_ .()/-]{0,40})?["'*`]{0,2}$/u;
const RULED_LINE = /^[\s|│+:=─┼├┤-]*$/;

/** A cell with the padding around it, for each way of separating cells. */
const CELLS: [string, RegExp][] = [
  ['|', /(?:^|\|)([^|]*)/g],
  ['│', /(?:^|│)([^│]*)/g],
  ['\t', /(?:^|\t)([^\t]*)/g],
  [',', /(?:^|,)("(?:[^"]|""){0,999}"|[^,]*)/g],
  [';', /(?:^|;)("(?:[^"]|""){0,999}"|[^;]*)/g],
  ['  ', /(?:^ *| {2,})((?:[^ ]| (?! )){1,999})/g],
];

function cellsOf(line: string, pattern: RegExp): { start: number; text: string }[] {
  const cells: { start: number; text: string }[] = [];
  // An empty first cell would swallow the separator after it.
  eachMatch(pattern, ` ${line}`, ({ index, 0: whole, 1: padded }) => {
    const plain = padded.trim();
    const text = /^(["'`]).*\1$/.test(plain) ? plain.slice(1, -1) : plain;
    cells.push({ start: index - 1 + whole.lastIndexOf(text), text });
  });
  return cells;
}

/** When the name from `start` to `end` heads a column of a text table, takes the cells below it. */
export function findInColumn(text: string, start: number, end: number, role: Role, hits: Hit[]): boolean {
  if (!/^["'*`]{0,2}(?: ?[|│\t,;\r\n]| {2})/.test(text.substr(end, 5))) return false;
  if (/<th\b[^<>]*>$/.test(text.slice(Math.max(0, start - 60), start))) return false;
  const from = Math.max(0, start - LONGEST_HEADER);
  const lineStart = from + text.slice(from, start).lastIndexOf('\n') + 1;
  const length = text.slice(lineStart, lineStart + LONGEST_HEADER).indexOf('\n');
  if (length < end - lineStart) return false;
  const line = text.slice(lineStart, lineStart + length).trimEnd();
  const pattern = CELLS.find(([separator]) => line.trim().includes(separator))?.[1];
  const headings = pattern ? cellsOf(line, pattern) : [];
  if (!pattern || headings.length < 2 || !headings.every((cell) => HEADING.test(cell.text))) return false;
  if (/[,;]$/.test(line) || (pattern === CELLS[3][1] && line.includes(', ') && / \w+ \w+ /.test(line))) return false;
  const column = headings.findLastIndex((cell) => cell.start <= start - lineStart);
  if (headings.some((cell) => cell.text.length > 16 && /\d.*\d.*\d/.test(cell.text))) return false;

  let rows = 0;
  for (let at = lineStart + length + 1; at < text.length; ) {
    const next = text.indexOf('\n', at);
    const row = text.slice(at, next < 0 ? text.length : next).trimEnd();
    if (row === '') break;
    if (!RULED_LINE.test(row)) {
      const cells = cellsOf(row, pattern);
      const cell = cells[column];
      // A repeated header takes the rows below it itself.
      if (cells.length !== headings.length || !cell || cell.text.includes(text.slice(start, end))) break;
      const isSure = role === 'password' && !cell.text.includes(' ');
      const as = isSure ? role : unsure(role);
      const hit = labelledHit(text, at + cell.start, at + cell.start + cell.text.length, as);
      if (hit) hits.push(hit);
      rows++;
    }
    at = next < 0 ? text.length : next + 1;
  }
  return rows > 0 && pattern !== CELLS[5][1] && headings.filter((cell) => cell.text !== '').length > 2;
}
