import { type Hit, hitAt, RANK, type Rule } from '../hit.ts';
import { isRandom } from '../judge/values.ts';
import { isAlphanumeric } from '../text.ts';

/** The value tells which finding an echo belongs to, so this rule never shows. */
export const ECHO: Rule = { kind: 'echo', category: 'custom', reason: '', rank: RANK.doubt };

/** The shortest value that is looked for. */
export const GRAM = 6;
/** Values are hashed this far. Longer ones are told apart by their length and their end. */
const HEAD = 48;
/** From this length a value goes even from the middle of a word. */
export const UNMISTAKABLE = 12;
/** So much of a long random value still gives it away, as when a log cuts it short. */
export const TELLING = 20;
/** A value is noted in pieces of this length, so far apart that every telling stretch of it holds a whole one. */
const PIECE = 8;
const PIECE_STRIDE = TELLING - PIECE + 1;

/** What a provider puts before the random body of a token. Anyone can put it back, so the body alone is the secret. */
const PREFIX = /^(?:(?:(?:[a-z][a-z\d]{0,11}|[A-Z][A-Z\d]{0,11}|\d{1,14})[-_.:]){1,5}(?=.{16})|A[KS]IA|AIza|dapi|SK)/;

const step = (hash: number, code: number) => (Math.imul(hash, 0x01000193) + code) | 0;

function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = step(hash, text.charCodeAt(at));
  return hash;
}

/** A set of hashes that may say yes wrongly, and never no. */
class Filter {
  private readonly bits: Int32Array;
  private readonly shift: number;

  constructor(entries: number) {
    const power = Math.max(11, Math.ceil(Math.log2(entries + 1)));
    this.bits = new Int32Array(2 ** power);
    this.shift = 32 - power;
  }

  add(hash: number): void {
    const mixed = Math.imul(hash, 0x9e3779b1);
    this.bits[mixed >>> this.shift] |= (1 << mixed) | (1 << (mixed >> 7));
  }

  has(hash: number): boolean {
    const mixed = Math.imul(hash, 0x9e3779b1);
    return (~this.bits[mixed >>> this.shift] & ((1 << mixed) | (1 << (mixed >> 7)))) === 0;
  }
}

const pairAt = (text: string, end: number) => ((text.charCodeAt(end - 1) & 127) << 7) | (text.charCodeAt(end) & 127);

/** Finds where one of many strings of six characters may stand, passing over most other text unread. */
class Grams {
  private readonly pairs = new Uint8Array(1 << 14);
  private readonly filter: Filter;

  constructor(entries: number) {
    this.filter = new Filter(entries);
  }

  add(text: string): void {
    for (let at = 1; at < GRAM; at++) this.pairs[pairAt(text, at)] = 1;
    this.filter.add(hashOf(text, 0, GRAM));
  }

  /** The first such place from `start` on, or -1. */
  next(text: string, start: number): number {
    const { pairs } = this;
    // Each window is read from its far end, back to a pair that no string has or to what was read before.
    for (let read = start; start + GRAM <= text.length; ) {
      const last = start + GRAM - 1;
      let at = last;
      while (at > read && pairs[pairAt(text, at)]) at--;
      if (at > read) start = at;
      else if (this.filter.has(hashOf(text, start, last + 1))) return start;
      else start++;
      read = last;
    }
    return -1;
  }
}

/** Finds any number of values of six characters or more, in time that does not grow with their number. */
export class ValueIndex {
  /** From each spelling to its value. */
  readonly spellings = new Map<string, string>();
  /** From each piece to the long spelling that has it. */
  readonly pieces = new Map<string, string>();
  /** Where the last long match with a piece's spelling ended, in the text that is being searched. */
  private comparedTo = 0;
  /** The lengths of the spellings beyond HEAD, by the hash of their head. */
  private readonly lengths = new Map<number, number[]>();
  /** Which lengths up to HEAD some value has. */
  private readonly sizes = new Uint8Array(HEAD + 1);
  private readonly grams: Grams;
  /** The hash of every eighth prefix, so that a false start is given up early. */
  private readonly prefixes: Filter;
  /** The hash of each whole spelling, or of a long one's head and tail. */
  private readonly ends: Filter;

  constructor(values: string[]) {
    this.grams = new Grams(values.length * 2);
    this.prefixes = new Filter(values.length * 2);
    this.ends = new Filter(values.length / 2);
    for (const value of values) {
      this.add(value, value);
      // As a form sends it.
      if (value.includes(' ')) this.add(value.replaceAll(' ', '+'), value);
      // Longer base64 is decoded before it is searched.
      if (value.length < 12 && /^[ -~]+$/.test(value)) this.add(btoa(value), value);
      const body = value.slice(PREFIX.exec(value)?.[0].length ?? value.length);
      if (isRandom(body) && !this.spellings.has(body)) this.add(body, value);
      if (value.length > TELLING + 3 && !value.includes(' ')) {
        this.addPieces(value);
        if (body.length > TELLING + 3 && this.spellings.has(body)) this.addPiece(body, TELLING);
      }
    }
  }

  private addPieces(value: string): void {
    // JSON Web Tokens are much alike up to their signature.
    const first = TELLING + (value.startsWith('eyJ') ? value.lastIndexOf('.') + 1 || value.length : 0);
    const last = value.length >= TELLING + PIECE_STRIDE && !isRandomText(value) ? TELLING : value.length;
    for (let end = first; end <= last; end += PIECE_STRIDE) this.addPiece(value, end);
  }

  private addPiece(spelling: string, end: number): void {
    const piece = spelling.slice(end - PIECE, end);
    this.pieces.set(piece, spelling);
    this.grams.add(piece);
    this.prefixes.add(hashOf(piece, 0, PIECE));
  }

  private add(spelling: string, value: string): void {
    this.spellings.set(spelling, value);
    let hash = 0;
    this.grams.add(spelling);
    for (let length = 1; length <= Math.min(spelling.length, HEAD); length++) {
      hash = step(hash, spelling.charCodeAt(length - 1));
      if (length % PIECE === 0) this.prefixes.add(hash);
    }
    if (spelling.length <= HEAD) {
      this.sizes[spelling.length] = 1;
      this.ends.add(hash);
      return;
    }
    const lengths = this.lengths.get(hash) ?? [];
    if (!lengths.includes(spelling.length)) this.lengths.set(hash, [...lengths, spelling.length]);
    this.ends.add(hash ^ hashOf(spelling, spelling.length - 16, spelling.length));
  }

  /** `isId` is for the text of an id field, which a token may well hold after its start. */
  search(text: string, hits: Hit[], isId = false): void {
    this.comparedTo = 0;
    for (let at = this.grams.next(text, 0); at >= 0; ) {
      const end = this.searchAt(text, at, hits);
      if (end === 0 && at + PIECE > this.comparedTo) this.searchAround(text, at, hits, isId);
      at = this.grams.next(text, Math.max(at + 1, end - GRAM));
    }
  }

  /** Takes the start, middle or end of a long value, if one of its pieces stands at `at`. */
  private searchAround(text: string, at: number, hits: Hit[], isId: boolean): void {
    const piece = text.substr(at, PIECE);
    const spelling = this.pieces.get(piece);
    if (!spelling) return;
    // Where the spelling would begin, were all of it there.
    const origin = at - spelling.indexOf(piece);
    let start = at;
    let end = at + PIECE;
    while (start > 0 && text[start - 1] === spelling[start - 1 - origin]) start--;
    while (end < text.length && text[end] === spelling[end - origin]) end++;
    if (end - start < TELLING) return;
    this.comparedTo = end;
    const found = text.slice(start, end);
    // A word that goes on in another way is a different value, which only has this much in common.
    const beginsApart = start === origin || (!isId && !joins(text, start));
    const endsApart = end - origin === spelling.length || !joins(text, end);
    if (beginsApart && endsApart && (isRandomText(found) || isRandom(found.slice(0, TELLING))))
      hits.push(hitAt(text, start, end, ECHO, this.spellings.get(spelling)));
  }

  /** Returns where the longest value that begins at `start` ends, or 0. */
  private searchAt(text: string, start: number, hits: Hit[]): number {
    let furthest = 0;
    const take = (end: number) => {
      const value = this.spellings.get(text.slice(start, end));
      if (value === undefined || (end - start < UNMISTAKABLE && !standsAlone(text, start, end))) return;
      hits.push(hitAt(text, start, end, ECHO, value));
      furthest = Math.max(furthest, end);
    };
    const limit = Math.min(text.length - start, HEAD);
    let hash = 0;
    let length = 1;
    for (; length <= limit; length++) {
      hash = step(hash, text.charCodeAt(start + length - 1));
      if (this.sizes[length] && this.ends.has(hash)) take(start + length);
      if (length % PIECE === 0 && !this.prefixes.has(hash)) break;
    }
    for (const whole of (length > HEAD && this.lengths.get(hash)) || []) {
      const end = start + whole;
      if (end <= text.length && this.ends.has(hash ^ hashOf(text, end - 16, end))) take(end);
    }
    return furthest;
  }
}

/** A private key is random in spite of its line breaks. */
const isRandomText = (text: string) => isRandom(text.replace(/[\r\n]/g, ''));

/** Whether a word or number runs across the offset. */
const joins = (text: string, at: number) =>
  isAlphanumeric(text.charCodeAt(at - 1)) && isAlphanumeric(text.charCodeAt(at));

/** Whether the range is no part of a longer word or number. */
export function standsAlone(text: string, start: number, end: number): boolean {
  // The fraction of a time is no number of its own.
  const isFraction = /^\d[.:,]\d/.test(text.substr(start - 2, 3)) && /^\d+$/.test(text.slice(start, end));
  return !joins(text, start) && !joins(text, end) && !isFraction;
}
