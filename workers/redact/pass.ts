import type { Hit } from './hit.ts';
import { Keys } from './keys.ts';
import type { Role } from './names.ts';
import type { Sieve } from './sieve.ts';
import type { Survey } from './survey.ts';

/** Where a text stands. */
export interface Field {
  role: Role;
  isKey: boolean;
  /** It lies in the agent's own data, where the format gives names no meaning. */
  inPayload: boolean;
}

export const NO_FIELD: Field = { role: 'none', isKey: false, inPayload: false };

/** One pass over the text. Offsets in hits are into the text that the method was given. */
export interface Reader {
  /** Shorter text cannot hold anything, unless its name says so. */
  shortest: number;
  /** Ids and times of this form hold nothing. */
  inert?: RegExp;
  /** Where in JSON, as it is written, something may be. Without this, everything is read. */
  suspects?: Sieve;
  survey(text: string): Survey;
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

/** A string that was read, with all that the reading depended on and all that came of it. */
export interface Seen extends Field {
  raw: string;
  askedBefore: Role;
  asked: Role;
  isEncoded: boolean;
  isRecent: boolean;
  /** The offsets in `hits` count bytes, so they do not fit the same string inside another. */
  countsBytes: boolean;
  hits: Hit[];
}

/** A reader on one chunk. It remembers what it has read, since traces repeat their histories at every step. */
export interface Pass {
  reader: Reader;
  keys: Keys;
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
  return { reader, keys: new Keys(), seen, asked: 'none', decoded: 0, encoded: [] };
}

/** From a sample of the characters, since hashing them all costs as much as a pass. */
export function slotOf(text: string): number {
  let hash = text.length;
  for (let at = hash - 1, step = (hash >> 4) + 1; at >= 0; at -= step)
    hash = (hash * 33 + text.charCodeAt(at)) & 0xffffff;
  return hash % SEEN_SLOTS;
}
