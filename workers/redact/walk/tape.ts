import { isDigit } from '../../../src/model/characters.ts';
import { matchAt } from '../../../src/model/search.ts';
import {
  BACKSLASH,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  CR,
  DOT,
  LF,
  MINUS,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
  TAB,
} from '../../read/bytes.ts';
import * as Token from './token.ts';

/** Where the tokens of JSON lie. Strings and keys are without their quotes. */
export class Tape {
  length = 0;
  hasText = false;
  type = new Uint8Array(64);
  start = new Int32Array(64);
  /** For an object or array: the index of the first token after it. */
  end = new Int32Array(64);

  add(type: number, start: number, end: number): void {
    if (this.length === this.type.length) this.grow();
    this.type[this.length] = type;
    this.start[this.length] = start;
    this.end[this.length++] = end;
  }

  /** Neighbouring lines of text make one token. */
  addText(start: number, end: number): void {
    const last = this.length - 1;
    if (this.type[last] === Token.TEXT && start - this.end[last] < 4) this.end[last] = end;
    else this.add(Token.TEXT, start, end);
    this.hasText = true;
  }

  holdsOthers(token: number): boolean {
    return this.type[token] === Token.OBJECT || this.type[token] === Token.ARRAY;
  }

  /** The token after this one and all that it holds. */
  after(token: number): number {
    return this.holdsOthers(token) ? this.end[token] : token + 1;
  }

  /** Offsets at least `apart` from each other at which reading can begin anew, since nothing is open there. */
  breaks(apart: number): number[] {
    const breaks = [0];
    // Damage is read together with what surrounds it.
    if (this.hasText) return breaks;
    for (let token = 0; token < this.length; token = this.after(token)) {
      const isFree = this.holdsOthers(token) && this.type[token - 1] !== Token.KEY;
      if (isFree && this.start[token] - breaks[breaks.length - 1] >= apart) breaks.push(this.start[token]);
    }
    return breaks;
  }

  private grow(): void {
    const { type, start, end } = this;
    this.type = new Uint8Array(type.length * 4);
    this.start = new Int32Array(type.length * 4);
    this.end = new Int32Array(type.length * 4);
    this.type.set(type);
    this.start.set(start);
    this.end.set(end);
  }
}

const PLUS = 43;
const LETTER_E = 101;

const LITERAL = /true|false|null|NaN|-?Infinity/y;
const WHOLE_NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?\s*(?:[,\]}]|$)/i;
const EVENT_DATA = /data: ?(?=[[{"])/y;
/** As a stretch of bytes spells it. */
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const UP_TO_QUOTE = /[^"\n]*/y;
/** How much before and after damage is read as text with it. */
const DAMAGE_LEAD = 600;
const DAMAGE_REACH = 1 << 16;

const inNumber = (code: number) =>
  isDigit(code) || code === DOT || code === MINUS || code === PLUS || (code | 32) === LETTER_E;

function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}

function closingQuote(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return text.length;
}

/**
 * Reads any stretch of JSON that begins outside a string, balanced or not. When `tolerant`, other lines and
 * damage become text tokens; otherwise they make the answer false.
 */
export function readTape(text: string, tape: Tape, tolerant: boolean): boolean {
  const open: number[] = [];
  let lineStart = 0;
  let lineEnd = indexOrEnd(text, '\n', 0);
  let lineToken = 0;
  let lineHasKey = false;
  let damageEnd = 0;
  tape.length = 0;
  tape.hasText = false;

  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      const end = Math.min(closingQuote(text, at + 1), lineEnd);
      if (end === lineEnd && end < text.length && !tolerant) return false;
      tape.add(Token.STRING, at + 1, end);
      at = end === lineEnd ? end : end + 1;
    } else if (code === COLON) {
      if (tape.type[tape.length - 1] === Token.STRING) {
        tape.type[tape.length - 1] = Token.KEY;
        lineHasKey = true;
      } else if (!tolerant) return false;
      at++;
    } else if (code === COMMA || code === SPACE || code === CR || code === TAB || code === 0xfeff) {
      at++;
    } else if (code === LF) {
      lineStart = ++at;
      lineEnd = indexOrEnd(text, '\n', at);
      lineToken = tape.length;
      lineHasKey = false;
    } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
      open.push(tape.length);
      tape.add(code === OPEN_OBJECT ? Token.OBJECT : Token.ARRAY, at++, 0);
    } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
      const holder = open.pop();
      if (holder !== undefined) tape.end[holder] = tape.length;
      at++;
    } else if (isDigit(code) || (code === MINUS && isDigit(text.charCodeAt(at + 1)))) {
      const start = at++;
      while (inNumber(text.charCodeAt(at))) at++;
      // Digits that run on past a space, a dot or a dash are a card, an address or a date in a line of text.
      if (start === lineStart && !WHOLE_NUMBER.test(text.slice(start, lineEnd))) {
        if (!tolerant) return false;
        tape.addText(lineStart, lineEnd);
        at = lineEnd;
      } else tape.add(Token.NUMBER, start, at);
    } else if (matchAt(LITERAL, text, at)) {
      tape.add(Token.LITERAL, at, LITERAL.lastIndex);
      at = LITERAL.lastIndex;
    } else if (text.startsWith(BYTE_ORDER_MARK, at)) {
      at += BYTE_ORDER_MARK.length;
    } else if (!tolerant) {
      return false;
    } else if (matchAt(EVENT_DATA, text, at)) {
      at = EVENT_DATA.lastIndex;
    } else if (lineHasKey) {
      // Quotes may be out of step from here on, so the rest is read both as text and as JSON.
      matchAt(UP_TO_QUOTE, text, at);
      const next = UP_TO_QUOTE.lastIndex;
      if (next > damageEnd) {
        damageEnd = Math.min(lineEnd, next + DAMAGE_REACH);
        tape.add(Token.TEXT, Math.max(lineStart, at - DAMAGE_LEAD), damageEnd);
        tape.hasText = true;
      }
      at = next;
    } else {
      // The line was never JSON, so its tokens are taken back.
      tape.length = lineToken;
      while (open.length > 0 && open[open.length - 1] >= lineToken) open.pop();
      tape.addText(lineStart, lineEnd);
      at = lineEnd;
    }
  }
  for (const holder of open) tape.end[holder] = tape.length;
  return true;
}
