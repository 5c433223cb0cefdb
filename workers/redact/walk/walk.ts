import { byStart, FILL, type Hit, hasMarker, moveHits } from '../hit.ts';
import { isSensitive, type Name, type Role, UNNAMED } from '../judge/names.ts';
import { unescapeJson } from './json-strings.ts';
import { type Key, NO_KEY } from './keys.ts';
import { readList } from './lists.ts';
import { type Field, NO_FIELD, type Pass } from './pass.ts';
import { type Piece, readJoined, StreamCollector } from './pieces.ts';
import { readText } from './read-text.ts';
import { type Frame, Roles } from './roles.ts';
import type { Stretch } from './stretch.ts';
import { NO_HITS, placeIn, readOnce } from './strings.ts';
import { readTape, Tape } from './tape.ts';
import * as Token from './token.ts';

const DELTA_TYPE = /delta|chunk|new_token|stream/i;
const WHOLE_OBJECT = /^\{\\".*\}$/;
const KEY_FIELD: Field = { role: 'none', isKey: true, inPayload: false };
/** One for each depth, used again by every walk there. */
const tapes: Tape[] = [];

/** One stretch of JSON: gives each key, string and number to the reader, with what its surroundings say of it. */
export class Walk {
  readonly streams = new StreamCollector();
  readonly tape: Tape;
  private readonly roles: Roles;
  private nextSuspect = 0;

  constructor(
    private readonly stretch: Stretch,
    private readonly pass: Pass,
    private readonly depth: number,
    private readonly hits: Hit[],
    /** Only gather the pieces of streams. */
    private readonly onlyStreams = false,
    /** Ascending offsets. What holds none of them is passed over. */
    private readonly suspects?: Uint32Array,
  ) {
    tapes[depth] ??= new Tape();
    this.tape = tapes[depth];
    this.roles = new Roles(stretch, this.tape, pass.keys);
  }

  /** False when the text is not JSON and `tolerant` is off. */
  read(role: Role, inPayload: boolean, tolerant: boolean): boolean {
    const { tape } = this;
    if (!readTape(this.stretch.text, tape, tolerant)) return false;
    const outermost: Frame = {
      token: -1,
      end: tape.length,
      isArray: true,
      role,
      name: UNNAMED,
      key: '',
      inPayload,
      inDelta: false,
      siblings: undefined,
      columns: undefined,
      position: 0,
      parent: undefined,
    };
    // One object serves every value, so nothing may keep it.
    const field: Field = { role, isKey: false, inPayload };
    let frame = outermost;
    let key = NO_KEY;
    for (let token = 0; token < tape.length; token++) {
      while (token >= frame.end) frame = frame.parent ?? outermost;
      if (tape.type[token] === Token.KEY) {
        key = this.keyAt(token);
        continue;
      }
      if (tape.holdsOthers(token) && this.isClear(token)) token = this.passOver(token, frame, key);
      else frame = this.readValue(token, frame, key, field);
      key = NO_KEY;
    }
    return true;
  }

  /** Returns the last token in it. */
  private passOver(token: number, frame: Frame, key: Key): number {
    if (key === NO_KEY) frame.position++;
    return this.tape.end[token] - 1;
  }

  /** Returns the frame that the next token is in. */
  private readValue(token: number, frame: Frame, member: Key, field: Field): Frame {
    const { tape } = this;
    const { text: key, name } = member;
    const type = tape.type[token];
    field.inPayload = frame.inPayload || name.payload;
    field.role =
      member === NO_KEY ? this.roles.elementRole(frame, token) : this.roles.memberRole(frame, key, name, token);

    if (type === Token.STRING) {
      if (frame.inDelta || name.delta || name.half === 'content' || key === 'token')
        this.gather(frame, key, name, token, field);
      else if (name.role === 'id') this.streams.noteId(key, frame.inDelta, tape.start[token], tape.end[token]);
      if (this.onlyStreams) return frame;
      this.readString(token, field);
      if (name.speaks) this.converse(token, name.speaks === 'request');
    } else if (type === Token.NUMBER) {
      if (key === 'index' || key.endsWith('_index')) this.streams.noteIndex(this.rawAt(token));
      const hit = this.onlyStreams ? undefined : this.pass.reader.number(this.rawAt(token), field);
      if (hit) this.hits.push({ ...hit, start: tape.start[token], end: tape.end[token], fill: FILL.quoted });
    } else if (type === Token.TEXT) {
      if (!this.onlyStreams) this.readStray(token);
    } else if (type !== Token.LITERAL) {
      return this.enter(token, frame, member, field);
    }
    return frame;
  }

  private enter(token: number, parent: Frame, member: Key, field: Field): Frame {
    if (!parent.parent) this.streams.beginRecord();
    const frame: Frame = {
      token,
      end: Math.min(this.tape.end[token], parent.end),
      isArray: this.tape.type[token] === Token.ARRAY,
      role: field.role,
      name: member === NO_KEY ? parent.name : member.name,
      key: member === NO_KEY ? parent.key : member.text,
      inPayload: field.inPayload,
      inDelta: parent.inDelta || member.name.delta,
      siblings: undefined,
      columns: undefined,
      position: 0,
      parent,
    };
    const joined = frame.isArray && !this.onlyStreams && readList(this.roles, frame, parent);
    if (joined) this.readPieces(joined.pieces, joined.separator, field);
    return frame;
  }

  /** Text between records, or damage. */
  private readStray(token: number): void {
    const { stretch, tape } = this;
    const start = stretch.characterAt(tape.start[token]);
    const text = stretch.slice(start, stretch.characterAt(tape.end[token]));
    this.noteEncoded(tape.start[token]);
    const hits: Hit[] = [];
    readText(text, NO_FIELD, this.pass, this.depth + 1, hits);
    moveHits(hits.toSorted(byStart), stretch.offsetsIn(text));
    this.keep(hits, start);
  }

  readStreams(): void {
    for (const pieces of this.streams.lanes(this.stretch)) this.readPieces(pieces, '', NO_FIELD);
  }

  private readPieces(pieces: Piece[], separator: string, field: Field): void {
    this.noteEncoded(pieces[0].start);
    readJoined(this.stretch, pieces, separator, this.hits, (joined, hits) =>
      readText(joined, field, this.pass, this.depth + 1, hits),
    );
  }

  /** The second pass must read what begins here, whatever the sieve says. */
  private noteEncoded(offset: number): void {
    this.pass.decoded++;
    if (this.depth === 0) this.pass.encoded.push(offset);
  }

  /** Whether no suspect lies in the token or in what it holds. Ask in order. */
  private isClear(token: number): boolean {
    const { suspects, tape } = this;
    // Damaged JSON is read as text too, from a little before the damage.
    if (!suspects || (tape.hasText && tape.holdsOthers(token))) return false;
    while (this.nextSuspect < suspects.length && suspects[this.nextSuspect] < tape.start[token]) this.nextSuspect++;
    const after = tape.after(token);
    if (this.nextSuspect === suspects.length) return after === tape.length || tape.type[after] !== Token.TEXT;
    return after < tape.length && suspects[this.nextSuspect] >= tape.start[after] && tape.type[after] !== Token.TEXT;
  }

  /** A key can be a secret too, so each is read until it has once held nothing. */
  private keyAt(token: number): Key {
    const { hits, pass } = this;
    const key = this.roles.keyAt(token);
    if (key.isClear || this.onlyStreams || this.isClear(token)) return key;
    const count = hits.length + pass.decoded;
    this.readString(token, KEY_FIELD);
    key.isClear = hits.length + pass.decoded === count;
    return key;
  }

  private rawAt(token: number): string {
    return this.stretch.slice(this.tape.start[token], this.tape.end[token]);
  }

  private readString(token: number, field: Field): void {
    const { tape, pass } = this;
    const { role } = field;
    const isTooShort = tape.end[token] - tape.start[token] < pass.reader.shortest && !isSensitive(role);
    if (isTooShort || this.isClear(token)) return;
    const raw = this.rawAt(token);
    if ((role === 'time' || role === 'id') && pass.reader.inert?.test(raw)) return;
    const seen = readOnce(raw, field, this.stretch, pass, this.depth);
    if (seen.isEncoded) this.noteEncoded(tape.start[token]);
    if (seen.hits !== NO_HITS) this.keep(seen.hits, tape.start[token]);
  }

  /** Takes the string as the answer to what was asked before, and then as the next question. */
  private converse(token: number, isRequest: boolean): void {
    const { pass } = this;
    const { conversation } = pass.reader;
    if (!conversation) return;
    const raw = this.rawAt(token);
    if (raw.length < 4) return;
    if (pass.asked !== 'none' && raw.length < 400 && !hasMarker(raw)) {
      const hits: Hit[] = [];
      conversation.findInAnswer(unescapeJson(raw), pass.asked, hits);
      this.keep(placeIn(this.stretch, raw, hits), this.tape.start[token]);
    }
    pass.asked = conversation.askedFor(raw, isRequest);
  }

  private keep(hits: Hit[], offset: number): void {
    for (const { start, end, value, rule, fill } of hits)
      this.hits.push({ start: start + offset, end: end + offset, value, rule, fill });
  }

  /** Notes the string as a piece of a stream, if it is one. */
  private gather(frame: Frame, key: string, name: Name, token: number, field: Field): void {
    if (name.role === 'id' || name.role === 'enum' || name.role === 'time' || name.half === 'name') return;
    const isToken = key === 'token' && (frame.key === 'kwargs' || field.role === 'maybe');
    if (frame.inDelta || name.delta || isToken || DELTA_TYPE.test(this.roles.siblingsOf(frame).type)) {
      // A whole JSON object is no piece, and was read as JSON already.
      if (!WHOLE_OBJECT.test(this.rawAt(token)))
        this.streams.add(key || frame.key, this.tape.start[token], this.tape.end[token]);
    }
  }
}
