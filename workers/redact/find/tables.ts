import { matchAt } from '../../../src/model/search.ts';
import type { Hit } from '../hit.ts';
import { unsure } from '../judge/names.ts';
import { charactersBefore, eachMatch, lastGroup } from '../text.ts';
import { add, type Label } from './assigned.ts';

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

/** When the name heads a column of a text table, takes the cells below it. */
export function findInColumn(label: Label): boolean {
  const { text, start, end, role } = label;
  if (!/^["'*`]{0,2}(?: ?[|│\t,;\r\n]| {2})/.test(text.substr(end, 5))) return false;

  const from = Math.max(0, start - LONGEST_HEADER);
  const lineStart = from + text.slice(from, start).lastIndexOf('\n') + 1;
  const length = text.slice(lineStart, lineStart + LONGEST_HEADER).indexOf('\n');
  if (length < end - lineStart) return false;
  const line = text.slice(lineStart, lineStart + length).trimEnd();
  const [separator, pattern] = CELLS.find(([each]) => line.trim().includes(each)) ?? [];
  const headings = pattern ? cellsOf(line, pattern) : [];
  if (!pattern || headings.length < 2 || !headings.every((cell) => HEADING.test(cell.text))) return false;
  const isSentence = separator === ',' && line.includes(', ') && / \w+ \w+ /.test(line);
  if (isSentence || /[,;]$/.test(line)) return false;
  const column = headings.findLastIndex((cell) => cell.start <= start - lineStart);
  if (headings.some((cell) => cell.text.length > 16 && /\d.*\d.*\d/.test(cell.text))) return false;

  let rows = 0;
  for (let at = lineStart + length + 1; at < text.length; ) {
    const next = text.indexOf('\n', at);
    const row = text.slice(at, next < 0 ? text.length : next).trimEnd();
    if (row === '') break;
    if (!RULED_LINE.test(row)) {
      const cells = cellsOf(row, pattern);
      // The index of a data frame has no heading.
      if (line[0] === ' ' && row[0] !== ' ' && cells.length === headings.length + 1) cells.shift();
      const cell = cells[column];
      // A repeated header takes the rows below it itself.
      if (cells.length !== headings.length || !cell || cell.text.includes(text.slice(start, end))) break;
      const isSure = role === 'password' && !cell.text.includes(' ');
      add(label, at + cell.start, at + cell.start + cell.text.length, isSure ? role : unsure(role));
      rows++;
    }
    at = next < 0 ? text.length : next + 1;
  }
  // Two columns, or any that are only aligned, may as well be names with their values beside them.
  return rows > 0 && separator !== '  ' && headings.filter((cell) => cell.text !== '').length > 2;
}

const REST_OF_COLUMNS = /["`\]]?(?:,[\s\w"`[\],]{1,400})?\)\s{0,40}VALUES/iy;
const TUPLE = /\s{0,40},?\s{0,40}\(((?:'(?:[^']|''){0,999}'|"[^"]{0,999}"|\([^()]{0,99}\)|[^()'"]){1,2000})\)/y;
const TUPLE_CELL = /\s*(?:N?'((?:[^']|'')*)'|"([^"]*)"|((?:\([^()]*\)|[^,])+))/g;
const REST_OF_HEADING = /<\/th>(?:(?!<\/?tr|<td)[\s\S]){0,600}<\/tr>/iy;
const HTML_ROW = /\s{0,80}(?:<\/?t(?:head|body)>\s{0,80}){0,2}<tr\b[^<>]{0,99}>((?:(?!<\/?tr)[\s\S]){1,4000})<\/tr>/iy;
const HTML_CELL = /<t[dh]\b[^<>]*>(?:<\w+>)?([^<]*)/gi;

/** The same for the column list of an SQL INSERT and the heading of an HTML table. */
export function findInRows(label: Label): boolean {
  const { text, start, end, role } = label;
  const sql = matchAt(REST_OF_COLUMNS, text, end)?.[0];
  const restOfHeader = sql ?? matchAt(REST_OF_HEADING, text, end)?.[0];
  if (!restOfHeader) return false;
  const before = charactersBefore(text, start, 600);
  const column = sql
    ? before.slice(before.lastIndexOf('(')).split(',').length - 1
    : before.slice(before.lastIndexOf('<tr')).split(/<th\b/).length - 2;
  const [rows, cells] = sql ? [TUPLE, TUPLE_CELL] : [HTML_ROW, HTML_CELL];
  for (let row = matchAt(rows, text, end + restOfHeader.length); row; row = rows.exec(text)) {
    const rowStart = row.index + row[0].lastIndexOf(row[1]);
    let position = 0;
    eachMatch(cells, row[1], (cell) => {
      if (position++ !== column) return;
      const value = lastGroup(cell);
      const at = rowStart + cell.index + cell[0].lastIndexOf(value);
      add(label, at, at + value.length, cell[3] ? unsure(role) : role);
    });
  }
  return true;
}

const SECRET_DATA = /^( *)(?:data|stringData):\r?\n((?:\1 +\S.*(?:\r?\n|$)){1,200})/gm;

/** Everything under `data` in a Kubernetes Secret is secret, whatever its name. */
export function findInManifests(text: string, hits: Hit[]): void {
  let offset = 0;
  for (const manifest of text.split('\n---')) {
    if (/kind: "?Secret\b/.test(manifest)) {
      eachMatch(SECRET_DATA, manifest, (block) => {
        const blockStart = offset + block.index + block[0].length - block[2].length;
        eachMatch(/^ +([\w.-]+): +["']?([^\s"'|>][^\s"']*)/gm, block[2], ({ index, 0: entry, 1: key, 2: value }) => {
          const to = blockStart + index + entry.length;
          if (!/user|host|port|name/i.test(key)) add({ text, role: 'likely', hits }, to - value.length, to);
        });
      });
    }
    offset += manifest.length + 4;
  }
}
