import { formatBytes, formatCount } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import * as B from './bytes.ts';
import { parseLoosely } from './parse.ts';
import type { SourceRecord, Wrapper } from './record.ts';
import { firstKey, nextSibling } from './recover.ts';
import { Refusal } from './refusal.ts';
import { CELLS_KEY, quoteBigInteger, RecordScan, type Surroundings } from './scan-record.ts';
import { SliceDecoder } from './slice-decoder.ts';
import { describeStray, isUndecided, startsList, startsRecord, strayEnd } from './stray.ts';

export interface ReaderOptions {
  source: number;
  wrappers: readonly string[];
  nestingLimit?: number;
  onRecord(record: SourceRecord): void;
  onProblem(message: string, line: number, lost: boolean): void;
  /** An offset between records, about once a megabyte. */
  onCut?(offset: number): void;
}

interface OpenList {
  type: 'list';
  key: string;
  wrapper: OpenRecord | null;
  line: number;
  /** The column of its latest record. */
  indent: number;
}

interface OpenRecord extends Surroundings {
  type: 'record';
  key: string;
  wrapper: OpenRecord | null;
  line: number;
  /** Its own text and ranges, up to the wrapper key that is open. */
  text: string;
  ranges: number[];
  identity: Wrapper | null;
  firstKey: string | undefined;
}

const CUT_BYTES = 1 << 20;
/** How far to look for the end of a line that may be a record of its own. */
const LONGEST_LOOK_AHEAD = 1 << 24;
const BOM = '\xef\xbb\xbf';

/**
 * Turns bytes into records, whatever holds them: one document, lines, values back to back, an event stream, or
 * wrappers to any depth. It keeps only the bytes of the piece of a record that it has not finished.
 */
export class RecordReader {
  private store = new Uint8Array(0);
  private bytes = this.store;
  private words = new DataView(this.store.buffer);
  private slices = new SliceDecoder(this.store);
  /** The file offset of `bytes[0]`. */
  private base = 0;
  /** Where reading goes on. Inside a record, that is at a bracket of its own or the closing one of a wrapper key. */
  private at = 0;
  private line = 1;
  /** The column of `at` while only space precedes it on its line; else negative. */
  private column = 0;
  private lastCut = 0;
  private retryAtLength = 0;
  private readonly open: (OpenList | OpenRecord)[] = [];
  private readonly scan: RecordScan;

  private readonly resembles = (at: number) => this.resembled(at) >= 0;

  constructor(private readonly options: ReaderOptions) {
    this.scan = new RecordScan(options.wrappers, options.nestingLimit ?? LIMITS.nesting, this.resembles);
  }

  /** `atOnce` reads all it can; otherwise an unfinished record is retried only when it has doubled. */
  push(chunk: Uint8Array, atOnce = false): void {
    const rest = this.bytes.subarray(this.at);
    const length = rest.length + chunk.length;
    if (length > this.store.length) this.store = new Uint8Array(Math.ceil(length * 1.5));
    if (this.at > 0 || rest.buffer !== this.store.buffer) this.store.set(rest);
    this.store.set(chunk, rest.length);
    this.lookAt(length);
    this.base += this.at;
    this.scan.brokenUpTo = Math.max(0, this.scan.brokenUpTo - this.at);
    this.at = 0;
    if (!atOnce && length < this.retryAtLength) return;

    this.advance(false);
    const pending = length - this.at;
    if (pending > LIMITS.recordBytes) {
      const limit = formatBytes(LIMITS.recordBytes);
      throw new Refusal(`The record at line ${this.line} is over the limit of ${limit} for one record. Remove it.`);
    }
    this.retryAtLength = Math.min(pending * 2, LIMITS.recordBytes);
  }

  /** The file has ended: reads what is left as far as it goes. True if more can be pushed, should it grow. */
  finish(): boolean {
    this.advance(false);
    const betweenRecords = this.open.length === 0 && this.at === this.bytes.length;
    this.advance(true);
    if (this.open.length > 0) this.giveUp(0, this.line);
    this.base += this.bytes.length;
    this.at = this.scan.brokenUpTo = 0;
    this.store = new Uint8Array(0);
    this.lookAt(0);
    return betweenRecords;
  }

  private lookAt(length: number): void {
    this.bytes = this.store.subarray(0, length);
    this.words = new DataView(this.store.buffer, 0, length);
    this.slices = new SliceDecoder(this.bytes);
  }

  private advance(last: boolean): void {
    for (let moved = true; moved; ) {
      const inner = this.open.length > 0 ? this.open[this.open.length - 1] : undefined;
      moved = inner?.type === 'record' ? this.readRecord(inner, last) : this.readBetween(inner, last);
    }
  }

  /** Reads one thing between records. False when it needs more bytes. */
  private readBetween(list: OpenList | undefined, last: boolean): boolean {
    const { bytes } = this;
    let at = this.at;
    // A final CR waits, since it may be half of a line break.
    const length = !last && bytes[bytes.length - 1] === B.CR ? bytes.length - 1 : bytes.length;
    for (; at < length && (B.isSpace(bytes[at]) || bytes[at] === B.COMMA); at++) {
      if (B.endsLine(bytes, at)) {
        this.line++;
        this.column = 0;
      } else if (this.column >= 0) this.column++;
    }
    this.at = at;
    if (at >= length) return false;

    const moved = this.readItem(list, last);
    if (moved) this.column = -1;
    return moved;
  }

  private readItem(list: OpenList | undefined, last: boolean): boolean {
    const { bytes, at } = this;
    const byte = bytes[at];
    const inCells = list?.key === CELLS_KEY;
    if (byte === B.CLOSE_LIST && list) {
      this.open.pop();
      if (this.open[this.open.length - 1]?.type !== 'record') this.at++;
      return true;
    }
    if (byte === B.OPEN_OBJECT || byte === B.OPEN_LIST) {
      if (!last && isUndecided(bytes, at)) return false;
      const newLine = list !== undefined && this.column === 0 && this.startsOwnLine(last);
      if (newLine === undefined) return false;
      if (newLine) {
        this.giveUp(0, this.open[0].line);
        return this.beginRecord('', null);
      }
      if (list) list.indent = this.column;
      if (inCells || startsRecord(bytes, at)) return this.beginRecord(list?.key ?? '', list?.wrapper ?? null);
      if (startsList(bytes, at)) return this.beginList(list?.key ?? '', list?.wrapper ?? null);
    }
    if (B.startsWith(bytes, at, BOM)) {
      this.at += BOM.length;
      return true;
    }
    if (inCells) return this.readCell(list, last);
    const isMember = byte === B.QUOTE && list !== undefined && list.indent > 0 && this.column > list.indent;
    return isMember ? this.passMembers(list, last) : this.passStray(list !== undefined, last);
  }

  /**
   * Whether the object here is the next line of JSON Lines, after a line that was cut off between two of the records
   * in it. It is when no comma or bracket follows it. Undefined until enough bytes have come.
   */
  private startsOwnLine(last: boolean): boolean | undefined {
    const { bytes, at, scan } = this;
    const [outermost] = this.open;
    if (outermost.type !== 'record' || this.line - outermost.line > 3) return false;
    const stop = scan.run(bytes, this.words, at + 1, { indent: 0, nested: false }, false, last);
    if (scan.lines > 0 || scan.reached - at > LONGEST_LOOK_AHEAD) return false;
    const next = B.skipSpace(bytes, scan.at);
    if (!last && (stop === 'starved' || (stop === 'closed' && next === bytes.length))) return undefined;
    const goesOn = [B.COMMA, B.CLOSE_LIST, B.CLOSE_OBJECT, B.SLASH].includes(bytes[next]);
    return stop === 'closed' && !goesOn && this.keyOf(outermost) === firstKey(B.glimpse(bytes, at));
  }

  private keyOf(record: OpenRecord): string | undefined {
    record.firstKey ??= firstKey(record.ranges.length > 0 ? record.text : B.glimpse(this.bytes, this.at)) ?? '';
    return record.firstKey;
  }

  /** The place in `open` of the innermost or the outermost record, if the object at `at` begins as it does; else -1. */
  private resembled(at: number): number {
    const key = firstKey(B.glimpse(this.bytes, at));
    for (const index of [this.open.length - 1, 0]) {
      const frame = this.open[index];
      if (frame.type === 'record' && this.keyOf(frame) === key) return index;
    }
    return -1;
  }

  private beginList(key: string, wrapper: OpenRecord | null): true {
    this.open.push({ type: 'list', key, wrapper, line: this.line, indent: 0 });
    this.at++;
    return true;
  }

  private beginRecord(key: string, wrapper: OpenRecord | null): true {
    const offset = this.base + this.at;
    // An object under a wrapper key may be a payload, whose secrets are told by the members around it.
    if (offset - this.lastCut >= CUT_BYTES && this.open.at(-1)?.type !== 'record') {
      this.lastCut = offset;
      this.options.onCut?.(offset);
    }
    this.open.push(this.newRecord(key, wrapper));
    return true;
  }

  private newRecord(key: string, wrapper: OpenRecord | null): OpenRecord {
    return {
      type: 'record',
      key,
      wrapper,
      line: this.line,
      indent: Math.max(0, this.column),
      nested: this.open.length > 0,
      text: '',
      ranges: [],
      identity: null,
      firstKey: undefined,
    };
  }

  private readCell(list: OpenList, last: boolean): boolean {
    const { bytes, at } = this;
    let end = bytes[at] === B.QUOTE ? B.stringEnd(bytes, this.words, at + 1) : at + 1;
    while (end < bytes.length && bytes[end] !== B.COMMA && bytes[end] !== B.CLOSE_LIST && !B.isSpace(bytes[end])) end++;
    if (end === bytes.length && !last) return false;
    const text = quoteBigInteger(this.slices.decode(at, end));
    const ranges = [this.base + at, this.base + end];
    this.emit({ ...this.newRecord(list.key, list.wrapper), text, ranges }, false);
    this.at = end;
    return true;
  }

  private passStray(inList: boolean, last: boolean): boolean {
    const end = strayEnd(this.bytes, this.at, inList);
    const atBracket = this.bytes[end] === B.OPEN_OBJECT || this.bytes[end] === B.OPEN_LIST;
    if (!last && (end === this.bytes.length || (atBracket && isUndecided(this.bytes, end)))) return false;
    const { line } = this;
    const problem = describeStray(this.skipTo(end));
    if (problem) this.options.onProblem(problem, line, false);
    return true;
  }

  /** The rest of an indented record that closed too early, or lost its opening. */
  private passMembers(list: OpenList, last: boolean): boolean {
    const end = nextSibling(this.bytes, this.at, list.indent, () => false);
    if (end === this.bytes.length && !last) return false;
    this.options.onProblem(INVALID_JSON, this.line, true);
    this.skipTo(end);
    return true;
  }

  /** What is skipped is decoded too, since only text may pass into a copy. */
  private skipTo(end: number): string {
    const skipped = B.decode(this.bytes.subarray(this.at, end));
    this.line += B.countLines(this.bytes, this.at, end);
    this.at = end;
    return skipped;
  }

  private readRecord(record: OpenRecord, last: boolean): boolean {
    const { scan, bytes } = this;
    const stop = scan.run(bytes, this.words, this.at + 1, record, record.key !== CELLS_KEY, last);
    if (stop === 'starved') return false;
    if (stop === 'too-deep') {
      const limit = formatCount(LIMITS.nesting);
      throw new Refusal(`The record at line ${record.line} nests deeper than the limit of ${limit} levels. Remove it.`);
    }
    if (stop === 'broken') return this.recover(record, last);

    this.takePiece(record, stop === 'wrapper' ? scan.at + 1 : scan.at);
    if (stop === 'wrapper') record.identity ??= {};
    if (stop === 'wrapper') {
      return bytes[scan.at] === B.OPEN_LIST ? this.beginList(scan.key, record) : this.beginRecord(scan.key, record);
    }
    this.open.pop();
    this.emit(record, false);
    // An object under a wrapper key lends its closing brace to the record around it.
    if (this.open.length > 0 && this.open[this.open.length - 1].type === 'record') this.at--;
    return true;
  }

  /** Keeps what there is of a record that was cut off, and goes on at the next. */
  private recover(record: OpenRecord, last: boolean): boolean {
    const { scan, bytes, open } = this;
    const atNext = bytes[scan.at] === B.OPEN_OBJECT || this.line + scan.lines === record.line;
    const resume = atNext ? scan.at : nextSibling(bytes, scan.at, record.indent, this.resembles);
    if (resume >= bytes.length && !last) return false;

    const midLine = bytes[resume] === B.OPEN_OBJECT;
    let keep = midLine ? Math.max(0, this.resembled(resume)) : resume < bytes.length ? open.length - 1 : 0;
    // Any record that the broken one is a field of is lost with it, and so is what began on a line that has ended.
    while (keep > 0 && (open[keep - 1].type === 'record' || (!midLine && open[keep - 1].line === record.line))) keep--;
    scan.brokenUpTo = Math.max(scan.brokenUpTo, scan.reached > scan.at ? scan.reached : 0);
    this.takePiece(record, scan.at);
    this.giveUp(keep, record.line);
    this.skipTo(resume);
    return true;
  }

  /** Adds the bytes up to `end` to the record, with big integers in quotes so that parsing keeps their digits. */
  private takePiece(record: OpenRecord, end: number): void {
    let from = this.at;
    const edges = this.scan.bigIntegers;
    for (let index = 0; index < edges.length && edges[index + 1] <= end; index += 2) {
      const before = this.slices.decode(from, edges[index]);
      from = edges[index + 1];
      const token = this.slices.decode(edges[index], from);
      // An integer that touches a cut may have lost digits: its string stays open, and is dropped.
      record.text += before + (from < end ? quoteBigInteger(token) : `"${token}`);
    }
    record.text += this.slices.decode(from, end);
    record.ranges.push(this.base + this.at, this.base + end);
    if (this.scan.sawEmptyWrapper) record.identity ??= {};
    this.line += this.scan.lines;
    this.at = this.scan.at;
  }

  private giveUp(keep: number, line: number): void {
    for (const frame of this.open.splice(keep).reverse()) if (frame.type === 'record') this.emit(frame, true);
    this.options.onProblem('A record is cut off. It was read as far as it goes.', line, true);
  }

  private emit(record: OpenRecord, cutOff: boolean): void {
    const { options } = this;
    let value: unknown;
    let soundness: string | undefined;
    try {
      value = JSON.parse(record.text);
    } catch {
      ({ value, soundness } = parseLoosely(record.text));
    }
    options.onRecord({
      value,
      place: { source: options.source, line: record.line, ranges: record.ranges },
      key: record.key,
      wrapper: record.wrapper?.identity ?? null,
      asWrapper: record.identity,
      damaged: cutOff || soundness === 'damaged',
    });
    if (cutOff || !soundness) return;
    if (soundness === 'damaged') options.onProblem(INVALID_JSON, record.line, true);
    else options.onProblem(LENIENT_JSON, record.line, false);
  }
}

const INVALID_JSON = 'A record is not valid JSON. What could be read of it was kept.';
const LENIENT_JSON =
  'A record has a comment, a trailing comma, a control character, NaN or Infinity, which JSON forbids. It was read whole.';
