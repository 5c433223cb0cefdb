import { byStart, detached, FILL, type Hit, hasMarker, moveHits } from './hit.ts';
import { type Key, NO_KEY } from './keys.ts';
import { eachLayer } from './layers.ts';
import { isSensitive, type Name, nameOf, type Role, UNNAMED } from './names.ts';
import { type Field, NO_FIELD, type Pass, type Seen, slotOf } from './pass.ts';
import { type Piece, readJoined, StreamCollector } from './pieces.ts';
import { type Frame, Roles } from './roles.ts';
import { Stretch } from './stretch.ts';
import { HAS, type Survey } from './survey.ts';
import { escapedOffsets, readTape, Tape, TOKEN, unescapeJson } from './tape.ts';

const NO_HITS: Hit[] = [];
const KEY_FIELD: Field = { role: 'none', isKey: true, inPayload: false };
const holdsJson = (value: string) => /^\s{0,40}[[{]\s{0,40}["{[]/.test(value) && /[\]}]\s*$/.test(value.slice(-9));
/** The sieve knows values only as `JSON.stringify` spells them. */
const UNUSUAL_ESCAPE = /\\[^"\\nrt]/;
const DEEPEST_LAYER = 12;
const BEGINS_AS_JSON = /^\s{0,40}(?:[[{"]|data: ?\{)/;

/** Reads a text and everything that is encoded in it. */
export function readText(text: string, field: Field, pass: Pass, depth: number, hits: Hit[]): void {
  const { reader } = pass;
  if (text.length < reader.shortest) return;
  if (depth < DEEPEST_LAYER && BEGINS_AS_JSON.test(text)) {
    const isEvents = text[0] === 'd';
    const walk = new Walk(new Stretch(text), pass, depth + 1, hits);
    if (walk.read(field.role, true, isEvents)) {
      walk.readStreams();
      return;
    }
  }
  const surveyed = reader.survey(text);
  reader.text(surveyed, field, hits);
  if (depth < DEEPEST_LAYER && (surveyed.has & HAS.escape || surveyed.runs.length > 0))
    readLayers(surveyed, field, pass, depth, hits);
}

function readLayers(surveyed: Survey, field: Field, pass: Pass, depth: number, hits: Hit[]): void {
  eachLayer(surveyed, (layer) => {
    const inner: Hit[] = [];
    pass.decoded++;
    readText(layer.text, field, pass, depth + 2, inner);
    for (const hit of inner.sort(byStart)) {
      layer.place(hit);
      if (hit.fill !== FILL.nothing) hit.fill = FILL.marker;
      hits.push(hit);
    }
  });
}

const DELTA_TYPE = /delta|chunk|new_token|stream/i;
const WHOLE_OBJECT = /^\{\\".*\}$/;
const COLUMNS = /^(?:columns|fields|cols)$/;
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
    const field: Field = { role, isKey: false, inPayload };
    let frame = outermost;
    let key = NO_KEY;
    for (let token = 0; token < tape.length; token++) {
      while (token >= frame.end) frame = frame.parent ?? outermost;
      if (tape.type[token] === TOKEN.key) {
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

    if (type === TOKEN.string) {
      if (frame.inDelta || name.delta || name.half === 'content' || key === 'token')
        this.gather(frame, key, name, token, field);
      else if (name.role === 'id') this.streams.noteId(key, frame.inDelta, tape.start[token], tape.end[token]);
      if (this.onlyStreams) return frame;
      this.readString(token, field);
      if (name.speaks) this.converse(token, name.speaks === 'request');
    } else if (type === TOKEN.number) {
      if (key === 'index' || key.endsWith('_index')) this.streams.noteIndex(this.rawAt(token));
      const hit = this.onlyStreams ? undefined : this.pass.reader.number(this.rawAt(token), field);
      if (hit) this.hits.push({ ...hit, start: tape.start[token], end: tape.end[token], fill: FILL.quoted });
    } else if (type === TOKEN.text) {
      if (!this.onlyStreams) this.readStray(token);
    } else if (type !== TOKEN.literal) {
      return this.enter(token, frame, member, field);
    }
    return frame;
  }

  private enter(token: number, parent: Frame, member: Key, field: Field): Frame {
    if (!parent.parent) this.streams.beginRecord();
    const frame: Frame = {
      token,
      end: Math.min(this.tape.end[token], parent.end),
      isArray: this.tape.type[token] === TOKEN.array,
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
    if (frame.isArray && !this.onlyStreams) this.enterArray(frame, parent, field);
    return frame;
  }

  private readStray(token: number): void {
    const { stretch, tape } = this;
    const start = stretch.characterAt(tape.start[token]);
    const text = stretch.slice(start, stretch.characterAt(tape.end[token]));
    this.noteEncoded(token);
    const hits: Hit[] = [];
    readText(text, NO_FIELD, this.pass, this.depth + 1, hits);
    moveHits(hits.toSorted(byStart), stretch.offsetsIn(text));
    this.keep(hits, start);
  }

  readStreams(): void {
    for (const pieces of this.streams.lanes(this.stretch)) this.readPieces(pieces, '', NO_FIELD);
  }

  private readPieces(pieces: Piece[], separator: string, field: Field): void {
    this.pass.decoded++;
    if (this.depth === 0) this.pass.encoded.push(pieces[0].start);
    readJoined(this.stretch, pieces, separator, this.hits, (joined, hits) =>
      readText(joined, field, this.pass, this.depth + 1, hits),
    );
  }

  private noteEncoded(token: number): void {
    this.pass.decoded++;
    if (this.depth === 0) this.pass.encoded.push(this.tape.start[token]);
  }

  private isClear(token: number): boolean {
    const { suspects, tape } = this;
    // Damaged JSON is read as text too, from a little before the damage.
    if (!suspects || (tape.hasText && tape.holdsOthers(token))) return false;
    while (this.nextSuspect < suspects.length && suspects[this.nextSuspect] < tape.start[token]) this.nextSuspect++;
    const after = tape.after(token);
    if (this.nextSuspect === suspects.length) return after === tape.length || tape.type[after] !== TOKEN.text;
    return after < tape.length && suspects[this.nextSuspect] >= tape.start[after] && tape.type[after] !== TOKEN.text;
  }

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
    if ((tape.end[token] - tape.start[token] < pass.reader.shortest && !isSensitive(role)) || this.isClear(token))
      return;
    const raw = this.rawAt(token);
    const isUnique = role === 'time' || role === 'id';
    if (isUnique && pass.reader.inert?.test(raw)) return;
    // Ids and times seldom repeat, and would push out what does.
    const slot = isUnique ? 0 : slotOf(raw);
    let seen = pass.seen[slot];
    if (
      seen?.raw === raw &&
      seen.role === role &&
      seen.inPayload === field.inPayload &&
      seen.isKey === field.isKey &&
      seen.askedBefore === pass.asked &&
      (seen.hits === NO_HITS || seen.countsBytes === this.stretch.countsBytes)
    ) {
      pass.asked = seen.asked;
      if (!seen.isRecent) {
        // The earlier slices would keep their chunk alive.
        seen.raw = raw;
        for (const hit of seen.hits) hit.value = detached(hit.value);
        seen.isRecent = true;
      }
    } else {
      seen = this.readAnew(raw, field);
      if (slot < pass.seen.length) pass.seen[slot] = seen;
    }
    if (seen.isEncoded) this.noteEncoded(token);
    if (seen.hits !== NO_HITS) this.keep(seen.hits, tape.start[token]);
  }

  private readAnew(raw: string, field: Field): Seen {
    const { pass } = this;
    const { role, isKey, inPayload } = field;
    const { asked: askedBefore, decoded } = pass;
    const hits: Hit[] = [];
    const value = unescapeJson(raw);
    const isEscaped = value.length !== raw.length;
    if (isSensitive(role) && !holdsJson(value)) pass.reader.value?.(value, field, hits);
    readText(value, field, pass, this.depth, hits);
    return {
      raw,
      role,
      isKey,
      inPayload,
      askedBefore,
      asked: pass.asked,
      isEncoded: pass.decoded > decoded || (isEscaped && UNUSUAL_ESCAPE.test(raw)),
      isRecent: true,
      countsBytes: this.stretch.countsBytes,
      hits: hits.length > 0 ? this.placeIn(raw, hits) : NO_HITS,
    };
  }

  /** From offsets in a string's value to offsets from its start. */
  private placeIn(raw: string, hits: Hit[]): Hit[] {
    const toRaw = escapedOffsets(raw);
    const toText = this.stretch.offsetsIn(raw);
    moveHits(hits.toSorted(byStart), (offset) => toText(toRaw(offset)));
    for (const hit of hits) if (hit.fill >= FILL.quoted) hit.fill++;
    return hits;
  }

  private converse(token: number, isRequest: boolean): void {
    const { pass } = this;
    const { conversation } = pass.reader;
    if (!conversation) return;
    const raw = this.rawAt(token);
    if (raw.length < 4) return;
    if (pass.asked !== 'none' && raw.length < 400 && !hasMarker(raw)) {
      const hits: Hit[] = [];
      conversation.findInAnswer(unescapeJson(raw), pass.asked, hits);
      this.keep(this.placeIn(raw, hits), this.tape.start[token]);
    }
    pass.asked = conversation.askedFor(raw, isRequest);
  }

  private keep(hits: Hit[], offset: number): void {
    for (const { start, end, value, rule, fill } of hits)
      this.hits.push({ start: start + offset, end: end + offset, value, rule, fill });
  }

  /** A list of strings may be a table's header, a command's words or a file's lines. */
  private enterArray(frame: Frame, parent: Frame, field: Field): void {
    const { tape } = this;
    const first = frame.token + 1;
    if (parent.columns && (parent.isArray || tape.type[first] === TOKEN.array)) frame.columns = parent.columns;
    if (frame.end - first < 2 || frame.columns) return;
    if (COLUMNS.test(frame.key) && tape.type[first] === TOKEN.object)
      parent.columns = this.roles.describedColumns(frame);
    for (let token = first; token < frame.end; token++) if (tape.type[token] !== TOKEN.string) return;
    const pieces: Piece[] = [];
    for (let token = first; token < frame.end; token++) {
      // JSON in a string is read as JSON, by itself.
      if (!/^[[{]./.test(this.stretch.text.substr(tape.start[token], Math.min(2, tape.end[token] - tape.start[token]))))
        pieces.push({ start: tape.start[token], end: tape.end[token] });
    }
    if (pieces.length < 2) return;
    const words = pieces.map((piece) => this.stretch.slice(piece.start, piece.end));
    const isHeader = parent.isArray
      ? parent.position === 1 && (words.length > 2 || /^(?:user|name|e?mail|login|id|account|service)/i.test(words[0]))
      : COLUMNS.test(frame.key) || /^headers?$/.test(frame.key);
    if (isHeader && words.every((word) => /^[A-Za-z_][\w .-]{0,40}$/.test(word))) {
      const columns = words.map((word) => nameOf(word).role);
      if (columns.some(isSensitive)) parent.columns = columns;
    } else if (words.some((word) => /^--?\w/.test(word))) {
      this.readPieces(pieces, ' ', field);
    } else if (/lines|source|stdout|output|content|text|logs?$|key/i.test(frame.key) || words[0].startsWith('-----')) {
      this.readPieces(pieces, words[0].endsWith('\\n') ? '' : '\n', field);
    }
  }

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
