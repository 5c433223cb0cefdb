import * as B from './bytes.ts';

export type Stop =
  /** Just past the record's closing bracket. */
  | 'closed'
  /** At the bracket that opens a wrapper key's value. */
  | 'wrapper'
  /** At the place where the record was cut off and something else begins. */
  | 'broken'
  | 'starved'
  | 'too-deep';

const EXACT_DIGITS = 15;

/** Finds where a record's own text stops. One instance serves a whole file, so a record allocates nothing. */
export class RecordScan {
  at = 0;
  /** Line breaks passed. */
  lines = 0;
  /** The wrapper key, after a `wrapper` stop. */
  key = '';
  /** Whether a wrapper key was there with nothing in it. */
  sawEmptyWrapper = false;
  /** Start and end of each integer that a double cannot hold. */
  readonly bigIntegers: number[] = [];
  private readonly keysByLength: string[][] = [];

  constructor(
    wrappers: readonly string[],
    private readonly nestingLimit: number,
  ) {
    for (const key of wrappers) this.keysByLength[key.length] = [...(this.keysByLength[key.length] ?? []), key];
  }

  /** `from` is one level inside the record. `last` says that no more bytes will come. */
  run(bytes: Uint8Array, words: DataView, from: number, splits: boolean, last: boolean): Stop {
    const length = bytes.length;
    let at = from;
    let depth = 1;
    let lines = 0;
    let stringStart = 0;
    let stringStop = 0;
    // A brace that opens a line is where the next record starts, should this one turn out to be cut off.
    let rival = -1;
    let rivals = 0;
    let stop: Stop = 'starved';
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
        if (depth === 1 && splits && this.holdsRecords(bytes, stringStart, stringStop, at)) {
          stop = 'wrapper';
          break;
        }
        if (++depth > this.nestingLimit) return 'too-deep';
      } else if (byte === B.CLOSE_OBJECT || byte === B.CLOSE_LIST) {
        if (--depth === 0) {
          at++;
          stop = 'closed';
          break;
        }
      } else if (isDigit(byte)) {
        at = this.passNumber(bytes, at) - 1;
      } else if (byte <= B.CR && B.endsLine(bytes, at)) {
        const opensObject = bytes[at + 1] === B.OPEN_OBJECT;
        if (opensObject ? !expectsValue(bytes, at) : startsEventLine(bytes, at + 1)) {
          stop = 'broken';
          break;
        }
        if (opensObject && rivals++ === 0) rival = at;
        lines++;
      } else if (byte === B.SLASH && B.startsComment(bytes, at)) {
        const end = B.commentEnd(bytes, at);
        lines += B.countLines(bytes, at, end);
        at = end - 1;
      }
      at++;
    }

    if (stop === 'starved' && last) stop = 'broken';
    // Several such lines are a list that was written without indentation.
    const backsUp =
      stop === 'broken' &&
      rivals === 1 &&
      (at < length || bytes.findLast((byte) => !B.isSpace(byte)) === B.CLOSE_OBJECT);
    this.at = backsUp ? rival : Math.min(at, length);
    this.lines = backsUp ? B.countLines(bytes, from, rival) : lines;
    return stop;
  }

  private holdsRecords(bytes: Uint8Array, keyStart: number, keyEnd: number, bracket: number): boolean {
    const keys = keyEnd - keyStart < this.keysByLength.length ? this.keysByLength[keyEnd - keyStart] : undefined;
    const key = keys?.find((candidate) => B.startsWith(bytes, keyStart, candidate));
    if (key === undefined) return false;
    this.key = key;
    const first = bytes[B.skipSpace(bytes, bracket + 1)];
    if (first === B.CLOSE_LIST || first === B.CLOSE_OBJECT) {
      this.sawEmptyWrapper = true;
      return false;
    }
    if (first === undefined) return false;
    if (bytes[bracket] === B.OPEN_OBJECT) return true;
    return first === B.OPEN_OBJECT || first === B.OPEN_LIST || first === B.SLASH || key === CELLS_KEY;
  }

  private passNumber(bytes: Uint8Array, start: number): number {
    let end = start + 1;
    while (end < bytes.length && isDigit(bytes[end])) end++;
    if (end - start > EXACT_DIGITS && bytes[start - 1] !== B.DOT && bytes[end] !== B.DOT && (bytes[end] | 32) !== 101) {
      this.bigIntegers.push(bytes[start - 1] === B.MINUS ? start - 1 : start, end);
    }
    return end;
  }
}

/** In a column-wise file, every value under this key is a record, whatever its type. */
export const CELLS_KEY = 'values';

function isDigit(byte: number): boolean {
  return byte >= 48 && byte <= 57;
}

function expectsValue(bytes: Uint8Array, before: number): boolean {
  let at = before;
  while (B.isSpace(bytes[at])) at--;
  return bytes[at] === B.OPEN_LIST || bytes[at] === B.COMMA || bytes[at] === B.COLON;
}

function startsEventLine(bytes: Uint8Array, at: number): boolean {
  return bytes[at] > B.OPEN_LIST && (B.startsWith(bytes, at, 'data:') || B.startsWith(bytes, at, 'event:'));
}
