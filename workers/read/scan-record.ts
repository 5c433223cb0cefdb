import { isDigit } from '../../src/model/characters.ts';
import * as B from './bytes.ts';
import { startsItems } from './stray.ts';

export type Stop =
  /** Just past the record's closing bracket. */
  | 'closed'
  /** At the bracket that opens a wrapper key's value. */
  | 'wrapper'
  /** At the place where the record was cut off and something else begins. */
  | 'broken'
  | 'starved'
  | 'too-deep';

/** What a scan needs to know of its record to tell where, should it be cut off, the next one starts. */
export interface Surroundings {
  /** Its column, when it is the first thing on its line; else 0. */
  indent: number;
  /** Whether it stands in a list or under a wrapper key. */
  nested: boolean;
}

const EXACT_DIGITS = 15;
const LETTER_E = 101;
const PLUS = 43;
const KNOWN_LEVELS = 1024;

/** Finds where a record's own text stops. One instance serves a whole file, so a record allocates nothing. */
export class RecordScan {
  at = 0;
  /** How far it looked, which is past `at` when it backed up. */
  reached = 0;
  /** Line breaks passed. */
  lines = 0;
  /** The wrapper key, after a `wrapper` stop. */
  key = '';
  /** Whether a wrapper key was there with nothing in it. */
  sawEmptyWrapper = false;
  /** Start and end of each number that may be an integer which a double cannot hold. */
  readonly bigIntegers: number[] = [];
  /** A scan has backed up from here. Before it every rival is taken at once, so nothing is scanned thrice. */
  brokenUpTo = 0;
  private readonly keysByLength: string[][] = [];
  /** The opening bracket of each level. */
  private readonly brackets = new Uint8Array(KNOWN_LEVELS);
  private commentStop = 0;

  constructor(
    wrappers: readonly string[],
    private readonly nestingLimit: number,
    /** Whether the object at this offset begins as the open record does. */
    private readonly resemblesRecord: (at: number) => boolean,
  ) {
    for (const key of wrappers) this.keysByLength[key.length] = [...(this.keysByLength[key.length] ?? []), key];
  }

  /** `from` is one level inside the record. `last` says that no more bytes will come. */
  run(bytes: Uint8Array, words: DataView, from: number, record: Surroundings, splits: boolean, last: boolean): Stop {
    const { brackets } = this;
    const length = bytes.length;
    let at = from;
    let depth = 1;
    let lines = 0;
    let stringStart = 0;
    let stringStop = 0;
    // A rival is an object that is taken for the next record only if this one turns out to be cut off.
    let rival = -1;
    let rivalDepth = 0;
    let rivalsAreSiblings = false;
    let stop: Stop = 'starved';
    brackets[1] = bytes[from - 1] === B.OPEN_LIST ? B.OPEN_LIST : B.OPEN_OBJECT;
    this.commentStop = 0;
    this.sawEmptyWrapper = false;
    if (this.bigIntegers.length > 0) this.bigIntegers.length = 0;

    while (at < length) {
      const byte = bytes[at];
      if (byte === B.QUOTE) {
        stringStart = at + 1;
        at = stringStop = B.stringEnd(bytes, words, stringStart);
        if (at < length && bytes[at] !== B.QUOTE) {
          stop = 'broken';
          break;
        }
      } else if (byte === B.COMMA || byte === B.COLON || byte === B.SPACE) {
        // By far the most common of the rest.
      } else if (byte === B.OPEN_OBJECT || byte === B.OPEN_LIST) {
        if (byte === B.OPEN_OBJECT && !this.expectsValue(bytes, at, depth) && this.resemblesRecord(at)) {
          stop = 'broken';
          break;
        }
        if (depth === 1 && splits && this.holdsRecords(bytes, stringStart, stringStop, at)) {
          stop = 'wrapper';
          break;
        }
        if (++depth > this.nestingLimit) {
          stop = rival < 0 ? 'too-deep' : 'broken';
          break;
        }
        brackets[depth] = byte;
      } else if (byte === B.CLOSE_OBJECT || byte === B.CLOSE_LIST) {
        // In ASCII a closing bracket is two past its opening one.
        if (rival >= 0 && depth < KNOWN_LEVELS && brackets[depth] !== byte - 2) {
          stop = 'broken';
          break;
        }
        if (--depth === 0) {
          at++;
          stop = 'closed';
          break;
        }
      } else if (isDigit(byte)) {
        at = this.passNumber(bytes, at) - 1;
      } else if (byte <= B.CR && B.endsLine(bytes, at)) {
        const first = B.skipIndent(bytes, at + 1);
        const opensObject = bytes[first] === B.OPEN_OBJECT && first - at - 1 <= record.indent;
        if (
          opensObject ? at < this.brokenUpTo || !this.expectsValue(bytes, at, depth) : startsEventLine(bytes, at + 1)
        ) {
          stop = 'broken';
          break;
        }
        if (opensObject) {
          if (rival < 0) rival = at;
          rivalsAreSiblings ||= depth <= rivalDepth;
          rivalDepth = depth;
        }
        lines++;
        at = first - 1;
      } else if (byte === B.SLASH && B.startsComment(bytes, at)) {
        this.commentStop = B.commentEnd(bytes, at);
        lines += B.countLines(bytes, at, this.commentStop);
        at = this.commentStop - 1;
      } else if (
        rival < 0 &&
        at === stringStop + 1 &&
        bytes[at - 2] === B.OPEN_OBJECT &&
        this.resemblesRecord(at - 2)
      ) {
        // A string that was cut off seems to end at the first quote of the record written after it.
        rival = at - 2;
        if (rival < this.brokenUpTo) {
          stop = 'broken';
          break;
        }
      }
      at++;
    }

    // At the very end, siblings are a list that was written without indentation.
    const doubtful =
      stop === 'starved' && !record.nested && rivalDepth > 0 && (rivalsAreSiblings || depth !== rivalDepth);
    if (stop === 'starved' && last) stop = 'broken';
    const backsUp = stop === 'broken' && rival >= 0 && !doubtful;
    this.reached = Math.min(at, length);
    this.at = backsUp ? rival : this.reached;
    this.lines = backsUp ? B.countLines(bytes, from, rival) : lines;
    return stop;
  }

  /** Whether JSON allows a value after what precedes `before`. */
  private expectsValue(bytes: Uint8Array, before: number, depth: number): boolean {
    const at = B.skipSpaceBack(bytes, before - 1);
    const byte = bytes[at];
    if (byte === B.OPEN_LIST || at < this.commentStop) return true;
    if (byte === B.COMMA) return this.brackets[depth] !== B.OPEN_OBJECT;
    if (byte !== B.COLON) return false;
    const keyEnd = B.skipSpaceBack(bytes, at - 1);
    return bytes[keyEnd] === B.QUOTE || keyEnd < this.commentStop;
  }

  private holdsRecords(bytes: Uint8Array, keyStart: number, keyEnd: number, bracket: number): boolean {
    const keys = keyEnd - keyStart < this.keysByLength.length ? this.keysByLength[keyEnd - keyStart] : undefined;
    const key = keys?.find((candidate) => B.startsWith(bytes, keyStart, candidate));
    if (key === undefined) return false;
    this.key = key;
    const firstAt = B.skipSpace(bytes, bracket + 1);
    const first = bytes[firstAt];
    if (first === B.CLOSE_LIST || first === B.CLOSE_OBJECT) {
      this.sawEmptyWrapper = true;
      return false;
    }
    if (first === undefined) return false;
    if (bytes[bracket] === B.OPEN_OBJECT) return true;
    return key === CELLS_KEY || startsItems(bytes, firstAt);
  }

  private passNumber(bytes: Uint8Array, start: number): number {
    let end = digitsEnd(bytes, start + 1);
    let isBig = end - start > EXACT_DIGITS;
    if (bytes[end] === B.DOT) end = digitsEnd(bytes, end + 1);
    if ((bytes[end] | 32) === LETTER_E) {
      const shrinks = bytes[end + 1] === B.MINUS;
      end = digitsEnd(bytes, end + (shrinks || bytes[end + 1] === PLUS ? 2 : 1));
      isBig = !shrinks && end - start > EXACT_DIGITS;
    }
    if (isBig) this.bigIntegers.push(bytes[start - 1] === B.MINUS ? start - 1 : start, end);
    return end;
  }
}

function digitsEnd(bytes: Uint8Array, from: number): number {
  let end = from;
  while (end < bytes.length && isDigit(bytes[end])) end++;
  return end;
}

/** A JSON value, with an integer that a double cannot hold as a string of its digits, also from `….0` or `1.…e19`. */
export function quoteBigInteger(token: string): string {
  if (/^-?\d{16,}$/.test(token)) return `"${token}"`;
  const [, sign, whole = '', fraction = '', exponent = 0] =
    /^(-?)([1-9]\d*)(?:\.(\d+))?(?:e\+?(\d\d?))?$/i.exec(token) ?? [];
  const length = whole.length + Number(exponent);
  const digits = (whole + fraction).padEnd(length, '0');
  return length > EXACT_DIGITS && !/[1-9]/.test(digits.slice(length)) ? `"${sign}${digits.slice(0, length)}"` : token;
}

/** In a column-wise file, every value under this key is a record, whatever its type. */
export const CELLS_KEY = 'values';

function startsEventLine(bytes: Uint8Array, at: number): boolean {
  return bytes[at] > B.OPEN_LIST && (B.startsWith(bytes, at, 'data:') || B.startsWith(bytes, at, 'event:'));
}
