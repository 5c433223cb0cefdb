import { formatBytes, formatCount } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import * as B from './bytes.ts';
import { parseLoosely } from './parse.ts';
import type { SourceRecord, Wrapper } from './record.ts';
import { Refusal } from './refusal.ts';
import { CELLS_KEY, RecordScan } from './scan-record.ts';
import { describeStray, startsList, startsRecord, strayEnd } from './stray.ts';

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
}

interface OpenRecord {
  type: 'record';
  key: string;
  wrapper: OpenRecord | null;
  line: number;
  /** Its column, when it is the first thing on its line; else 0. */
  indent: number;
  /** Its own text and ranges, up to the wrapper key that is open. */
  text: string;
  ranges: number[];
  identity: Wrapper | null;
}

const CUT_BYTES = 1 << 20;
const BOM = '\xef\xbb\xbf';

/**
 * Turns bytes into records, whatever holds them: one document, lines, values back to back, an event stream, or
 * wrappers to any depth. It keeps only the bytes of the piece of a record that it has not finished.
 */
export class RecordReader {
  private store = new Uint8Array(0);
  private bytes = this.store;
  private words = new DataView(this.store.buffer);
  /** The file offset of `bytes[0]`. */
  private base = 0;
  /** Where reading goes on. Inside a record, that is at a bracket of its own or the closing one of a wrapper key. */
  private at = 0;
  private line = 1;
  private lineStart = 0;
  private lastCut = 0;
  private retryAtLength = 0;
  private readonly open: (OpenList | OpenRecord)[] = [];
  private readonly scan: RecordScan;

  constructor(private readonly options: ReaderOptions) {
    this.scan = new RecordScan(options.wrappers, options.nestingLimit ?? LIMITS.nesting);
  }

  /** `atOnce` reads all it can; otherwise an unfinished record is retried only when it has doubled. */
  push(chunk: Uint8Array, atOnce = false): void {
    const rest = this.bytes.subarray(this.at);
    const length = rest.length + chunk.length;
    if (length > this.store.length) this.store = new Uint8Array(Math.ceil(length * 1.5));
    if (this.at > 0 || rest.buffer !== this.store.buffer) this.store.set(rest);
    this.store.set(chunk, rest.length);
    this.bytes = this.store.subarray(0, length);
    this.words = new DataView(this.store.buffer, 0, length);
    this.base += this.at;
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
    this.at = 0;
    this.store = this.bytes = new Uint8Array(0);
    this.words = new DataView(this.store.buffer);
    return betweenRecords;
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
      if (!B.endsLine(bytes, at)) continue;
      this.line++;
      this.lineStart = this.base + at + 1;
    }
    this.at = at;
    if (at >= length) return false;

    const byte = bytes[at];
    const inCells = list?.key === CELLS_KEY;
    if (byte === B.CLOSE_LIST && list) {
      this.open.pop();
      if (this.open[this.open.length - 1]?.type !== 'record') this.at++;
      return true;
    }
    if (byte === B.OPEN_OBJECT || byte === B.OPEN_LIST) {
      if (!last && B.skipSpace(bytes, at + 1) === bytes.length) return false;
      if (inCells || startsRecord(bytes, at)) return this.beginRecord(list?.key ?? '', list?.wrapper ?? null);
      if (startsList(bytes, at)) return this.beginList(list?.key ?? '', list?.wrapper ?? null);
    }
    if (B.startsWith(bytes, at, BOM)) {
      this.at += BOM.length;
      return true;
    }
    return inCells ? this.readCell(list, last) : this.passStray(list !== undefined, last);
  }

  private beginList(key: string, wrapper: OpenRecord | null): true {
    this.open.push({ type: 'list', key, wrapper, line: this.line });
    this.at++;
    return true;
  }

  private beginRecord(key: string, wrapper: OpenRecord | null): true {
    const offset = this.base + this.at;
    if (offset - this.lastCut >= CUT_BYTES) {
      this.lastCut = offset;
      this.options.onCut?.(offset);
    }
    const column = offset - this.lineStart;
    const indent =
      column < 80 && column <= this.at && B.skipSpace(this.bytes, this.at - column) === this.at ? column : 0;
    this.open.push({ type: 'record', key, wrapper, line: this.line, indent, text: '', ranges: [], identity: null });
    return true;
  }

  private readCell(list: OpenList, last: boolean): boolean {
    const { bytes, at } = this;
    let end = bytes[at] === B.QUOTE ? B.stringEnd(bytes, this.words, at + 1) : at + 1;
    while (end < bytes.length && bytes[end] !== B.COMMA && bytes[end] !== B.CLOSE_LIST && !B.isSpace(bytes[end])) end++;
    if (end === bytes.length && !last) return false;
    const text = B.decode(bytes.subarray(at, end));
    const ranges = [this.base + at, this.base + end];
    this.emit({ ...list, type: 'record', line: this.line, indent: 0, text, ranges, identity: null }, false);
    this.at = end;
    return true;
  }

  private passStray(inList: boolean, last: boolean): boolean {
    const end = strayEnd(this.bytes, this.at, inList);
    if (end === this.bytes.length && !last) return false;
    const problem = describeStray(B.decode(this.bytes.subarray(this.at, end)));
    if (problem) this.options.onProblem(problem, this.line, false);
    this.line += B.countLines(this.bytes, this.at, end);
    this.at = end;
    return true;
  }

  private readRecord(record: OpenRecord, last: boolean): boolean {
    const { scan, bytes } = this;
    const stop = scan.run(bytes, this.words, this.at + 1, record.key !== CELLS_KEY, last);
    if (stop === 'starved') return false;
    if (stop === 'too-deep') {
      const limit = formatCount(LIMITS.nesting);
      throw new Refusal(`The record at line ${record.line} nests deeper than the limit of ${limit} levels. Remove it.`);
    }
    const oneLine = this.line + scan.lines === record.line;
    const resume = stop === 'broken' && !oneLine ? this.nextSibling(record, scan.at) : scan.at;
    if (stop === 'broken' && resume >= bytes.length && !last) return false;

    this.takePiece(record, stop === 'wrapper' ? scan.at + 1 : scan.at);
    this.line += scan.lines;
    this.at = scan.at;
    if (stop === 'wrapper' || scan.sawEmptyWrapper) record.identity ??= {};
    if (stop === 'wrapper') {
      return bytes[scan.at] === B.OPEN_LIST ? this.beginList(scan.key, record) : this.beginRecord(scan.key, record);
    }
    if (stop === 'closed') {
      this.open.pop();
      this.emit(record, false);
      // An object under a wrapper key lends its closing brace to the record around it.
      if (this.open.length > 0 && this.open[this.open.length - 1].type === 'record') this.at--;
      return true;
    }

    // What began on the broken record's line is lost with it, and so is any record that it is a field of.
    let keep = resume >= bytes.length ? 0 : this.open.length - 1;
    while (keep > 0 && (this.open[keep - 1].line === record.line || this.open[keep - 1].type === 'record')) keep--;
    this.giveUp(keep, record.line);
    B.decode(bytes.subarray(scan.at, resume));
    this.line += B.countLines(bytes, scan.at, resume);
    this.at = resume;
    return true;
  }

  /** The line break before the next line that opens an object no deeper than this record. */
  private nextSibling(record: OpenRecord, from: number): number {
    const { bytes } = this;
    for (let at = B.lineEnd(bytes, from); at < bytes.length; at = B.lineEnd(bytes, at + 1)) {
      let first = at + 1;
      while (bytes[first] === B.SPACE || bytes[first] === B.TAB) first++;
      const opens = bytes[first] === B.OPEN_OBJECT || B.startsWith(bytes, first, 'data:');
      if (opens && first - at - 1 <= record.indent) return at;
    }
    return bytes.length;
  }

  /** Adds the bytes up to `end` to the record, with big integers in quotes so that parsing keeps their digits. */
  private takePiece(record: OpenRecord, end: number): void {
    let from = this.at;
    for (const edge of this.scan.bigIntegers) {
      if (edge > end) break;
      // An integer that touches a cut may have lost digits: its string stays open, and is dropped.
      record.text += B.decode(this.bytes.subarray(from, edge)) + (edge < end ? '"' : '');
      from = edge;
    }
    record.text += B.decode(this.bytes.subarray(from, end));
    record.ranges.push(this.base + this.at, this.base + end);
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
  'A record has a comment, a trailing comma, NaN or Infinity, which JSON forbids. It was read whole.';
