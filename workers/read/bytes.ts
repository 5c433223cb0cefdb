// Looking at JSON as bytes, which is much cheaper than parsing it.
import { Refusal } from './refusal.ts';

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const STAR = 42;
export const COMMA = 44;
export const MINUS = 45;
export const DOT = 46;
export const SLASH = 47;
export const COLON = 58;
export const OPEN_LIST = 91;
export const BACKSLASH = 92;
export const CLOSE_LIST = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;

export const NOT_UTF8 = 'The file is not UTF-8 text. Save it again with the encoding UTF-8, then open that.';

const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function decode(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new Refusal(NOT_UTF8);
  }
}

export const GLIMPSE_BYTES = 120;
const glimpser = new TextDecoder();

/** A little of the text from `at`, for a pattern to look at. */
export function glimpse(bytes: Uint8Array, at: number): string {
  return glimpser.decode(bytes.subarray(at, at + GLIMPSE_BYTES));
}

/** How many of the last bytes are the beginning of a character whose rest was cut off. */
export function unfinishedCharacter(bytes: Uint8Array): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const leadingOnes = Math.clz32(~bytes[bytes.length - back] << 24);
    if (leadingOnes !== 1) return leadingOnes > back ? back : 0;
  }
  return 0;
}

export function isSpace(byte: number): boolean {
  return byte === SPACE || byte === LF || byte === CR || byte === TAB;
}

/** The first position from `from` that is not white space, or the length. */
export function skipSpace(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && isSpace(bytes[at])) at++;
  return at;
}

/** The last position up to `from` that is not white space, or -1. */
export function skipSpaceBack(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at >= 0 && isSpace(bytes[at])) at--;
  return at;
}

export function skipIndent(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
  return at;
}

export function lineEnd(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return at;
}

/** CR LF counts at its LF. */
export function endsLine(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF);
}

export function countLines(bytes: Uint8Array, from: number, to: number): number {
  let lines = 0;
  for (let at = from; at < to; at++) if (bytes[at] <= CR && endsLine(bytes, at)) lines++;
  return lines;
}

/** Just past the comment that starts at `from`, or the length. One left open ends before a line of JSON Lines. */
export function commentEnd(bytes: Uint8Array, from: number): number {
  if (bytes[from + 1] !== STAR) return lineEnd(bytes, from);
  for (let at = from + 2; at < bytes.length; at++) {
    if (bytes[at] === STAR && bytes[at + 1] === SLASH) return at + 2;
    if (bytes[at] <= CR && startsWith(bytes, at + 1, '{"')) return at;
  }
  return bytes.length;
}

export function startsComment(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === SLASH && (bytes[at + 1] === SLASH || bytes[at + 1] === STAR);
}

export function startsWith(bytes: Uint8Array, at: number, ascii: string): boolean {
  for (let index = 0; index < ascii.length; index++) if (bytes[at + index] !== ascii.charCodeAt(index)) return false;
  return true;
}

/** The top bit of the first byte that is a quote, a backslash or a control character. Flipping bit 1 puts a quote below a space. */
const stopsIn = (word: number) =>
  (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;

/**
 * From inside a string: its closing quote, the line break that cuts it off, or the length. Most of a trace is
 * strings, so this looks at four bytes a step.
 */
export function stringEnd(bytes: Uint8Array, words: DataView, from: number): number {
  const length = bytes.length;
  let at = from;
  while (at < length) {
    let stops = 0;
    for (; at + 4 <= length; at += 4) {
      stops = stopsIn(words.getInt32(at, true));
      if (stops !== 0) break;
    }
    if (stops !== 0) at += (31 - Math.clz32(stops & -stops)) >> 3;
    else if (at === length) break;
    const byte = bytes[at];
    if (byte === QUOTE || byte === LF || byte === CR) return at;
    at += byte === BACKSLASH && at + 1 < length && bytes[at + 1] > CR ? 2 : 1;
  }
  return length;
}
