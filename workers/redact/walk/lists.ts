// A JSON list of strings may be a table's header, a command's words or a file's lines.

import { isSensitive, nameOf } from '../judge/names.ts';
import type { Piece } from './pieces.ts';
import type { Frame, Roles } from './roles.ts';
import * as Token from './token.ts';

const COLUMNS = /^(?:columns|fields|cols)$/;
/** What the first of only two columns is called, where the row might as well be a name and its value. */
const NAMES_A_PERSON = /^(?:user|name|e?mail|login|id|account|service)/i;
const HOLDS_LINES = /lines|source|stdout|output|content|text|logs?$|key/i;

const isHeading = (word: string) => /^[A-Za-z_][\w .-]{0,40}$/.test(word);
const isFlag = (word: string) => /^--?\w/.test(word);

/** Notes a table's columns in the frames, or returns the strings that are to be read as one text. */
export function readList(roles: Roles, list: Frame, parent: Frame): { pieces: Piece[]; separator: string } | undefined {
  const { stretch, tape } = roles;
  const first = list.token + 1;
  if (parent.columns && (parent.isArray || tape.type[first] === Token.ARRAY)) list.columns = parent.columns;
  if (list.end - first < 2 || list.columns) return undefined;
  if (COLUMNS.test(list.key) && tape.type[first] === Token.OBJECT) parent.columns = roles.describedColumns(list);
  for (let token = first; token < list.end; token++) if (tape.type[token] !== Token.STRING) return undefined;
  const pieces: Piece[] = [];
  for (let token = first; token < list.end; token++) {
    const start = tape.start[token];
    const end = tape.end[token];
    // JSON in a string is read as JSON, by itself.
    if (!/^[[{]./.test(stretch.text.substr(start, Math.min(2, end - start)))) pieces.push({ start, end });
  }
  if (pieces.length < 2) return undefined;
  const words = pieces.map((piece) => stretch.slice(piece.start, piece.end));
  const isHeader = parent.isArray
    ? parent.position === 1 && (words.length > 2 || NAMES_A_PERSON.test(words[0]))
    : COLUMNS.test(list.key) || /^headers?$/.test(list.key);
  if (isHeader && words.every(isHeading)) {
    const columns = words.map((word) => nameOf(word).role);
    if (columns.some(isSensitive)) parent.columns = columns;
    return undefined;
  }
  if (words.some(isFlag)) return { pieces, separator: ' ' };
  const isLines = HOLDS_LINES.test(list.key) || words[0].startsWith('-----');
  return isLines ? { pieces, separator: words[0].endsWith('\\n') ? '' : '\n' } : undefined;
}
