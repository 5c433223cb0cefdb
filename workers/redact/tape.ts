import { isDigit } from '../../src/model/characters.ts';
import { countBelow, matchAt } from './hit.ts';

export const TOKEN = { key: 0, string: 1, number: 2, literal: 3, object: 4, array: 5, text: 6 } as const;

/** Where the tokens of JSON lie. Strings and keys are without their quotes; `text` is whatever was not JSON. */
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
    if (this.type[last] === TOKEN.text && start - this.end[last] < 4) this.end[last] = end;
    else this.add(TOKEN.text, start, end);
    this.hasText = true;
  }

  holdsOthers(token: number): boolean {
    return this.type[token] === TOKEN.object || this.type[token] === TOKEN.array;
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
      const isFree = this.holdsOthers(token) && this.type[token - 1] !== TOKEN.key;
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

const LITERAL = /true|false|null|NaN|-?Infinity/y;
const EVENT_DATA = /data: ?(?=[[{"])/y;
/** As a stretch of bytes spells it. */
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const UP_TO_QUOTE = /[^"\n]*/y;
const DAMAGE_LEAD = 600;
const DAMAGE_REACH = 1 << 16;

const inNumber = (code: number) => isDigit(code) || code === 46 || code === 45 || code === 43 || (code | 32) === 101;

function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}

function closingQuote(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === 92) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return text.length;
}

/**
 * Reads any stretch of JSON that begins outside a string, balanced or not. When `tolerant`, other lines and
 * damage become `text` tokens; otherwise they make the answer false.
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
    if (code === 34) {
      const end = Math.min(closingQuote(text, at + 1), lineEnd);
      if (end === lineEnd && end < text.length && !tolerant) return false;
      tape.add(TOKEN.string, at + 1, end);
      at = end === lineEnd ? end : end + 1;
    } else if (code === 58) {
      if (tape.type[tape.length - 1] === TOKEN.string) {
        tape.type[tape.length - 1] = TOKEN.key;
        lineHasKey = true;
      } else if (!tolerant) return false;
      at++;
    } else if (code === 44 || code === 32 || code === 13 || code === 9 || code === 0xfeff) {
      at++;
    } else if (code === 10) {
      lineStart = ++at;
      lineEnd = indexOrEnd(text, '\n', at);
      lineToken = tape.length;
      lineHasKey = false;
    } else if (code === 123 || code === 91) {
      open.push(tape.length);
      tape.add(code === 123 ? TOKEN.object : TOKEN.array, at++, 0);
    } else if (code === 125 || code === 93) {
      const holder = open.pop();
      if (holder !== undefined) tape.end[holder] = tape.length;
      at++;
    } else if (isDigit(code) || (code === 45 && isDigit(text.charCodeAt(at + 1)))) {
      const start = at++;
      while (inNumber(text.charCodeAt(at))) at++;
      // Digits that run on past a space, a dot or a dash are a card, an address or a date in a line of text.
      const runsOn =
        start === lineStart && !/^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?\s*(?:[,\]}]|$)/i.test(text.slice(start, lineEnd));
      if (runsOn && !tolerant) return false;
      if (runsOn) tape.addText(lineStart, lineEnd);
      else tape.add(TOKEN.number, start, at);
      if (runsOn) at = lineEnd;
    } else if (matchAt(LITERAL, text, at)) {
      tape.add(TOKEN.literal, at, LITERAL.lastIndex);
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
        tape.add(TOKEN.text, Math.max(lineStart, at - DAMAGE_LEAD), damageEnd);
        tape.hasText = true;
      }
      at = next;
    } else {
      tape.length = lineToken;
      while (open.length > 0 && open[open.length - 1] >= lineToken) open.pop();
      tape.addText(lineStart, lineEnd);
      at = lineEnd;
    }
  }
  for (const holder of open) tape.end[holder] = tape.length;
  return true;
}

const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

/** The text of a JSON string, given without its quotes. Damaged escapes are read as far as they go. */
export function unescapeJson(raw: string): string {
  if (!raw.includes('\\')) return raw;
  try {
    return JSON.parse(`"${raw}"`);
  } catch {
    return raw.replace(/\\(u[\da-fA-F]{4}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );
  }
}

const UNICODE_ESCAPE = /\\u[\da-fA-F]{4}/y;

/** From offsets in `unescapeJson(raw)` to offsets in `raw`. */
export function escapedOffsets(raw: string): (offset: number) => number {
  // Where each escape lies once decoded, and how much longer `raw` is before it.
  const escapes: number[] = [];
  const extra = [0];
  for (let slash = raw.indexOf('\\'); slash >= 0 && slash < raw.length - 1; ) {
    const width = raw.charCodeAt(slash + 1) === 117 && matchAt(UNICODE_ESCAPE, raw, slash) ? 6 : 2;
    const before = extra[escapes.length];
    escapes.push(slash - before);
    extra.push(before + width - 1);
    slash = raw.indexOf('\\', slash + width);
  }
  return (offset) => offset + extra[countBelow(escapes, offset)];
}
