import { type Hit, hitAt, RANK, type Rule } from '../hit.ts';
import { ALPHABET, isRandom } from '../judge/values.ts';
import { isAlphanumeric } from '../text.ts';
import { createFilter, createGrams, GRAM, hashOf, mayHave, nextGram, note, noteGram, step } from './grams.ts';

/** The value tells which finding an echo belongs to, so this rule never shows. */
export const ECHO: Rule = { kind: 'echo', category: 'custom', reason: '', rank: RANK.doubt };

/** Values are hashed this far. Longer ones are told apart by their length and their end. */
const HEAD = 48;
/** From this length a value goes even from the middle of a word. */
export const UNMISTAKABLE = 12;
/** So much of a long random value still gives it away, as when a log cuts it short. */
const TELLING = 20;
/** A value is noted in pieces of this length, so far apart that every telling stretch of it holds a whole one. */
const PIECE = 8;
const PIECE_STRIDE = TELLING - PIECE + 1;
/** A piece that more values have is part of their format, and tells none of them. */
const MOST_SHARING = 4;
/** With more marks than this, most strings hold one. */
const MOST_MARKS = 40_000;

/** What a provider puts before the random body of a token. Anyone can put it back, so the body alone is the secret. */
const PREFIX = /^(?:(?:(?:[a-z][a-z\d]{0,11}|[A-Z][A-Z\d]{0,11}|\d{1,14})[-_.:]){1,5}(?=.{16})|A[KS]IA|AIza|dapi|SK)/;

/** Finds any number of values of six characters or more, in time that does not grow with their number. */
export function indexValues(values: string[]) {
  /** From each spelling to its value. */
  const spellings = new Map<string, string>();
  /** From each piece to the long spellings that have it. */
  const pieces = new Map<number, string[]>();
  /** The lengths of the spellings beyond HEAD, by the hash of their head. */
  const lengths = new Map<number, Set<number>>();
  /** Every echo has one of these. */
  const marks: string[] = [];
  const grams = createGrams(values.reduce((sum, value) => sum + 1 + value.length / PIECE_STRIDE, 0));
  /** The hash of every eighth prefix, so that a false start is given up early. */
  const prefixes = createFilter(values.length);
  /** The hash of each whole spelling, or of a long one's head and tail. */
  const ends = createFilter(values.length);

  function mark(part: string): void {
    noteGram(grams, part);
    if (marks.length <= MOST_MARKS) marks.push(part);
  }

  function add(spelling: string, value: string): void {
    spellings.set(spelling, value);
    mark(spelling);
    let hash = 0;
    for (let length = 1; length <= Math.min(spelling.length, HEAD); length++) {
      hash = step(hash, spelling.charCodeAt(length - 1));
      if (length % 8 === 0) note(prefixes, hash);
    }
    if (spelling.length > HEAD) {
      lengths.set(hash, (lengths.get(hash) ?? new Set<number>()).add(spelling.length));
      hash ^= hashOf(spelling, spelling.length - 16, spelling.length);
    }
    note(ends, hash);
  }

  /** `alone` is the list of one spelling, which all its own pieces share. False when too many have the piece. */
  function addPiece(alone: [string], at: number): boolean {
    const [spelling] = alone;
    const key = pieceAt(spelling, at);
    const sharing = pieces.get(key);
    if (sharing?.length === MOST_SHARING) return false;
    pieces.set(key, sharing?.concat(alone) ?? alone);
    mark(spelling.substr(at, PIECE));
    return true;
  }

  /** Notes pieces throughout a long spelling, or only the one that tells its start. */
  function addPieces(spelling: string, isThroughout: boolean): void {
    // JSON Web Tokens are much alike up to their signature.
    const from = spelling.startsWith('eyJ') ? spelling.lastIndexOf('.') + 1 || spelling.length : 0;
    const last = spelling.length < TELLING + 4 ? 0 : isThroughout ? spelling.length : TELLING;
    const alone: [string] = [spelling];
    for (let end = from + TELLING; end <= last; end += PIECE_STRIDE) {
      // Some formats have their common part after a random start.
      if (!addPiece(alone, end - PIECE) && end === TELLING) addPiece(alone, 0);
    }
  }

  for (const value of values) {
    add(value, value);
    // As a form sends it.
    if (value.includes(' ')) add(value.replaceAll(' ', '+'), value);
    else addPieces(value, value.length >= TELLING + PIECE_STRIDE && isRandomText(value));
    // Longer base64 is decoded before it is searched.
    if (value.length < 12 && /^[ -~]+$/.test(value)) add(btoa(value), value);
    const body = value.slice(PREFIX.exec(value)?.[0].length ?? value.length);
    if (isRandom(body) && !spellings.has(body)) {
      add(body, value);
      addPieces(body, false);
    }
  }

  /** Takes the values that begin at `start`. Returns where the longest ends, or 0. */
  function takeWhole(text: string, start: number, hits: Hit[]): number {
    let furthest = 0;
    const take = (end: number) => {
      const value = spellings.get(text.slice(start, end));
      if (value === undefined || (end - start < UNMISTAKABLE && !standsAlone(text, start, end))) return;
      hits.push(hitAt(text, start, end, ECHO, value));
      furthest = Math.max(furthest, end);
    };
    const limit = Math.min(text.length - start, HEAD);
    let hash = 0;
    for (let length = 1; length <= limit; length++) {
      hash = step(hash, text.charCodeAt(start + length - 1));
      if (length >= GRAM && mayHave(ends, hash)) take(start + length);
      if (length % 8 === 0 && !mayHave(prefixes, hash)) return furthest;
    }
    for (const length of lengths.get(hash) ?? []) {
      const end = start + length;
      if (end <= text.length && mayHave(ends, hash ^ hashOf(text, end - 16, end))) take(end);
    }
    return furthest;
  }

  /** Takes the start, middle or end of a spelling that has the piece at `at`. Returns how far it agrees, or 0. */
  function takeStretch(spelling: string, text: string, at: number, hits: Hit[], isId: boolean): number {
    // Where the spelling would begin, were all of it there.
    const origin = at - spelling.indexOf(text.substr(at, PIECE));
    let start = at;
    let end = at;
    while (start > 0 && text[start - 1] === spelling[start - 1 - origin]) start--;
    while (end < text.length && text[end] === spelling[end - origin]) end++;
    if (end - start < TELLING) return 0;
    if (end - start === spelling.length) return end;
    const found = text.slice(start, end);
    // A word that goes on in another way is a different value, which only has this much in common.
    const beginsApart = start === origin || (!isId && !joins(text, start) && !ALPHABET.test(found));
    const endsApart = end - origin === spelling.length || !joins(text, end);
    if (!beginsApart || !endsApart || !(isRandomText(found) || isRandom(found.slice(0, TELLING)))) return end;
    // A slash or a line break at either edge may well belong to the text around it.
    if (start > origin && !isAlphanumeric(text.charCodeAt(start))) start++;
    if (end - origin < spelling.length && !isAlphanumeric(text.charCodeAt(end - 1))) end--;
    hits.push(hitAt(text, start, end, ECHO, spellings.get(spelling)));
    return end;
  }

  /** `isId` is for an id field or a key, whose text a token may well hold after its start. */
  function search(text: string, hits: Hit[], isId: boolean): void {
    /** How far each spelling has agreed with the text, so that its later pieces do not compare that again. */
    let comparedTo: Map<string, number> | undefined;
    let wholeTo = 0;
    for (let at = nextGram(grams, text, 0); at >= 0; at = nextGram(grams, text, at + 1)) {
      const end = at < wholeTo - GRAM ? 0 : takeWhole(text, at, hits);
      wholeTo = Math.max(wholeTo, end);
      // A value that is not a word by itself may lie in a stretch of a longer one, and hold its only piece.
      if (end > 0 && !/[^\s=]/.test(text.charAt(at - 1) + text.charAt(end))) {
        at = Math.max(at, end - GRAM - 1);
        continue;
      }
      for (const spelling of pieces.get(pieceAt(text, at)) ?? []) {
        comparedTo ??= new Map();
        if (at + PIECE > (comparedTo.get(spelling) ?? 0))
          comparedTo.set(spelling, takeStretch(spelling, text, at, hits, isId));
      }
    }
  }

  return { spellings, marks: marks.length > MOST_MARKS ? undefined : marks, search };
}

/** Thirty bits of its hash, which a Map holds with no object for each. */
const pieceAt = (text: string, at: number) => (hashOf(text, at, at + PIECE) << 2) >> 2;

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
