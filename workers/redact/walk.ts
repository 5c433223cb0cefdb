import { FILL, type Hit, hasMarker, moveHits } from './hit.ts';
import { eachLayer, type Survey, survey } from './layers.ts';
import { isSensitive, type Name, nameOf, type Role, UNNAMED } from './names.ts';
import { type Piece, readJoined, StreamCollector } from './pieces.ts';
import { type Frame, Roles } from './roles.ts';
import { escapedOffsets, readTape, Tape, TOKEN, unescapeJson } from './tape.ts';

/** Where a text stands. */
export interface Field {
  role: Role;
  isKey: boolean;
  /** It lies in the agent's own data, where the format gives names no meaning. */
  inPayload: boolean;
}

/** One pass over the text. Offsets in hits are into the text that the method was given. */
export interface Reader {
  /** Shorter text cannot hold anything, unless its name says so. */
  shortest: number;
  /** Ids and times of this form hold nothing. */
  inert?: RegExp;
  /** Offsets in JSON, as it is written, where something may be. Without them, everything is read. */
  suspects?(json: string): number[];
  /** Every text, at every layer of encoding. */
  text(surveyed: Survey, field: Field, hits: Hit[]): void;
  /** A JSON string as a whole. */
  value?(text: string, field: Field, hits: Hit[]): void;
  number(digits: string, field: Field): Hit | undefined;
  /** For a credential that one message or command asks for, and the next message or result gives. */
  conversation?: {
    askedFor(text: string, isRequest: boolean): Role;
    findInAnswer(text: string, role: Role, hits: Hit[]): void;
  };
}

interface Key {
  text: string;
  name: Name;
}

/** A string that was read, with all that the reading depended on and all that came of it. */
interface Seen extends Field {
  raw: string;
  askedBefore: Role;
  asked: Role;
  isEncoded: boolean;
  isRecent: boolean;
  hits: Hit[];
}

/** A reader on one chunk. It remembers what it has read, since traces repeat their histories at every step. */
export interface Pass {
  reader: Reader;
  keys: Key[];
  /** By a hash of the string. It outlasts the chunk. */
  seen: (Seen | undefined)[];
  /** What the last message asked for. */
  asked: Role;
  /** Counts the texts that are not in the JSON as it is written: decoded, or joined from pieces. */
  decoded: number;
  /** Where those are. */
  encoded: number[];
}

export const SEEN_SLOTS = 4093;

export function beginPass(reader: Reader, seen: Pass['seen'] = []): Pass {
  // A string keeps its whole chunk alive, so what the last chunk did not have is let go.
  seen.forEach((entry, slot) => {
    if (entry?.isRecent) entry.isRecent = false;
    else seen[slot] = undefined;
  });
  return { reader, keys: [], seen, asked: 'none', decoded: 0, encoded: [] };
}

/** From a sample of the characters, since hashing them all costs as much as a pass. */
function slotOf(text: string): number {
  let hash = text.length;
  for (let at = hash - 1, step = (hash >> 4) + 1; at >= 0; at -= step)
    hash = (hash * 33 + text.charCodeAt(at)) & 0xffffff;
  return hash % SEEN_SLOTS;
}

const KEY_SLOTS = 1021;
const NO_KEY: Key = { text: '', name: UNNAMED };
const NO_HITS: Hit[] = [];
const KEY_FIELD: Field = { role: 'none', isKey: true, inPayload: false };
const holdsJson = (value: string) => /^\s{0,40}[[{]\s{0,40}["{[]/.test(value) && /[\]}]\s*$/.test(value.slice(-9));
export const NO_FIELD: Field = { role: 'none', isKey: false, inPayload: false };
const DEEPEST_LAYER = 12;
const BEGINS_AS_JSON = /^\s{0,40}(?:[[{"]|data: ?\{)/;

/** Reads a text and everything that is encoded in it. */
export function readText(text: string, field: Field, pass: Pass, depth: number, hits: Hit[]): void {
  const { reader } = pass;
  if (text.length < reader.shortest) return;
  if (depth < DEEPEST_LAYER && BEGINS_AS_JSON.test(text)) {
    const isEvents = text[0] === 'd';
    const walk = new Walk(text, pass, depth + 1, hits);
    if (walk.read({ ...field, inPayload: true }, isEvents)) {
      walk.readStreams();
      return;
    }
  }
  const surveyed = survey(text);
  reader.text(surveyed, field, hits);
  if (depth >= DEEPEST_LAYER) return;
  eachLayer(surveyed, (layer) => {
    const inner: Hit[] = [];
    pass.decoded++;
    readText(layer.text, field, pass, depth + 2, inner);
    for (const hit of inner.sort((a, b) => a.start - b.start)) {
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
  private readonly tape: Tape;
  private readonly roles: Roles;
  private readonly inner: Hit[] = [];
  private nextSuspect = 0;

  constructor(
    private readonly text: string,
    private readonly pass: Pass,
    private readonly depth: number,
    private readonly hits: Hit[],
    /** Only gather the pieces of streams. */
    private readonly onlyStreams = false,
    /** Ascending offsets. What holds none of them is passed over. */
    private readonly suspects?: ArrayLike<number>,
  ) {
    tapes[depth] ??= new Tape();
    this.tape = tapes[depth];
    this.roles = new Roles(text, this.tape);
  }

  /** False when the text is not JSON and `tolerant` is off. */
  read(outer: Field, tolerant: boolean): boolean {
    const { tape, text } = this;
    if (!readTape(text, tape, tolerant)) return false;
    const stack: Frame[] = [];
    const field = { ...outer, isKey: false };
    let frame: Frame = {
      token: -1,
      end: tape.length,
      isArray: true,
      role: outer.role,
      name: UNNAMED,
      key: '',
      inPayload: outer.inPayload,
      inDelta: false,
      position: 0,
    };
    let key = '';
    let name = UNNAMED;

    for (let token = 0; token < tape.length; token++) {
      while (token >= frame.end) frame = stack.pop() ?? { ...frame, end: tape.length };
      const type = tape.type[token];
      const hasKey = token > 0 && tape.type[token - 1] === TOKEN.key;
      if (!hasKey || type === TOKEN.key) {
        ({ text: key, name } = type === TOKEN.key ? this.keyAt(token) : NO_KEY);
      }
      if (type === TOKEN.key) continue;
      field.inPayload = frame.inPayload || name.payload;
      field.role = hasKey ? this.roles.memberRole(frame, key, name, token) : this.roles.elementRole(frame, token);

      if (type === TOKEN.string) {
        if (frame.inDelta || name.delta || name.half === 'content' || key === 'token')
          this.gather(frame, key, name, token, field);
        else if (name.role === 'id') this.streams.noteId(key, frame.inDelta, tape.start[token], tape.end[token]);
        if (this.onlyStreams) continue;
        this.readString(token, field);
        if (name.speaks) this.converse(token, name.speaks === 'request');
      } else if (type === TOKEN.number) {
        if (key === 'index' || key.endsWith('_index')) this.streams.noteIndex(this.rawAt(token));
        const hit = this.onlyStreams ? undefined : this.pass.reader.number(this.rawAt(token), field);
        if (hit) this.hits.push({ ...hit, start: tape.start[token], end: tape.end[token], fill: FILL.quoted });
      } else if (type === TOKEN.text) {
        if (this.onlyStreams) continue;
        this.noteEncoded(token);
        readText(this.rawAt(token), NO_FIELD, this.pass, this.depth + 1, this.inner);
        this.keep(tape.start[token]);
      } else if (type !== TOKEN.literal) {
        if (this.isClear(token)) {
          token = tape.end[token] - 1;
          continue;
        }
        const parent = frame;
        stack.push(parent);
        if (stack.length === 1) this.streams.beginRecord();
        frame = {
          token,
          end: Math.min(tape.end[token], parent.end),
          isArray: type === TOKEN.array,
          role: field.role,
          name: hasKey ? name : parent.name,
          key: hasKey ? key : parent.key,
          inPayload: field.inPayload,
          inDelta: parent.inDelta || name.delta,
          position: 0,
        };
        if (frame.isArray && !this.onlyStreams) this.enterArray(frame, parent, field);
      }
    }
    return true;
  }

  readStreams(): void {
    for (const pieces of this.streams.lanes(this.text)) this.readPieces(pieces, '', NO_FIELD);
  }

  private readPieces(pieces: Piece[], separator: string, field: Field): void {
    this.pass.decoded++;
    if (this.depth === 0) this.pass.encoded.push(pieces[0].start);
    readJoined(this.text, pieces, separator, this.hits, (joined, hits) =>
      readText(joined, field, this.pass, this.depth + 1, hits),
    );
  }

  private noteEncoded(token: number): void {
    this.pass.decoded++;
    if (this.depth === 0) this.pass.encoded.push(this.tape.start[token]);
  }

  private isClear(token: number): boolean {
    const { suspects, tape } = this;
    if (!suspects) return false;
    while (suspects[this.nextSuspect] < tape.start[token]) this.nextSuspect++;
    const after = tape.after(token);
    return after < tape.length && suspects[this.nextSuspect] >= tape.start[after] && tape.type[after] !== TOKEN.text;
  }

  /** Keys repeat in every record, so one that held nothing is not cut out, judged or read again. */
  private keyAt(token: number): Key {
    const { text, hits } = this;
    const start = this.tape.start[token];
    const length = this.tape.end[token] - start;
    const slot =
      (length * 97 +
        text.charCodeAt(start) * 31 +
        text.charCodeAt(start + (length >> 1)) * 7 +
        text.charCodeAt(start + length - 1) * 211) %
      KEY_SLOTS;
    if (this.pass.keys.length === 0) this.pass.keys = new Array(KEY_SLOTS).fill(NO_KEY);
    const known = this.pass.keys[slot];
    if (known.text.length === length && text.startsWith(known.text, start)) return known;
    const spelled = this.stringAt(token);
    const key = { text: spelled, name: nameOf(spelled) };
    const count = hits.length + this.pass.decoded;
    if (!this.onlyStreams) this.readString(token, KEY_FIELD);
    if (hits.length + this.pass.decoded === count && !this.onlyStreams && spelled.length === length)
      this.pass.keys[slot] = key;
    return key;
  }

  private rawAt(token: number): string {
    return this.text.slice(this.tape.start[token], this.tape.end[token]);
  }

  private stringAt(token: number): string {
    const raw = this.rawAt(token);
    return raw.includes('\\') ? unescapeJson(raw) : raw;
  }

  private readString(token: number, field: Field): void {
    const { tape, inner, pass } = this;
    const { reader, asked, decoded } = pass;
    const { role, isKey, inPayload } = field;
    const isNamed = isSensitive(role);
    if ((tape.end[token] - tape.start[token] < reader.shortest && !isNamed) || this.isClear(token)) return;
    const raw = this.rawAt(token);
    const isUnique = role === 'time' || role === 'id';
    if (isUnique && reader.inert?.test(raw)) return;
    // Ids and times seldom repeat, and would push out what does.
    const slot = isUnique ? 0 : slotOf(raw);
    let seen = pass.seen[slot];
    if (
      seen?.raw === raw &&
      seen.role === role &&
      seen.inPayload === inPayload &&
      seen.isKey === isKey &&
      seen.askedBefore === asked
    ) {
      for (const hit of seen.hits) inner.push({ ...hit });
      pass.asked = seen.asked;
      // The earlier slice would keep its chunk alive.
      if (!seen.isRecent) seen.raw = raw;
      seen.isRecent = true;
    } else {
      const value = raw.includes('\\') ? unescapeJson(raw) : raw;
      if (isNamed && !holdsJson(value)) reader.value?.(value, field, inner);
      readText(value, field, pass, this.depth, inner);
      if (value !== raw && inner.length > 0) moveHits(inner, escapedOffsets(raw));
      for (const hit of inner) if (hit.fill >= FILL.quoted) hit.fill++;
      const isEncoded = pass.decoded > decoded || (value !== raw && (raw.includes('\\u') || raw.includes('\\/')));
      seen = {
        raw,
        role,
        isKey,
        inPayload,
        askedBefore: asked,
        asked: pass.asked,
        isEncoded,
        isRecent: true,
        hits: NO_HITS,
      };
      if (inner.length > 0) seen.hits = inner.map((hit) => ({ ...hit }));
      if (slot < pass.seen.length) pass.seen[slot] = seen;
    }
    if (seen.isEncoded) this.noteEncoded(token);
    if (inner.length > 0) this.keep(tape.start[token]);
  }

  private converse(token: number, isRequest: boolean): void {
    const { tape, inner, pass } = this;
    const { conversation } = pass.reader;
    const length = tape.end[token] - tape.start[token];
    if (!conversation || length < 4) return;
    const raw = this.rawAt(token);
    if (pass.asked !== 'none' && length < 400 && !hasMarker(raw)) {
      conversation.findInAnswer(unescapeJson(raw), pass.asked, inner);
      moveHits(inner, escapedOffsets(raw));
      this.keep(tape.start[token]);
    }
    pass.asked = conversation.askedFor(raw, isRequest);
  }

  private keep(offset: number): void {
    for (const hit of this.inner) {
      hit.start += offset;
      hit.end += offset;
      this.hits.push(hit);
    }
    this.inner.length = 0;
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
      if (!/^[[{]./.test(this.text.substr(tape.start[token], Math.min(2, tape.end[token] - tape.start[token]))))
        pieces.push({ start: tape.start[token], end: tape.end[token] });
    }
    if (pieces.length < 2) return;
    const words = pieces.map((piece) => this.text.slice(piece.start, piece.end));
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
