import type { Sieve } from '../echo/sieve.ts';
import type { Hit } from '../hit.ts';
import type { Role } from '../judge/names.ts';
import { Keys } from './keys.ts';
import type { Seen } from './strings.ts';
import type { Survey } from './survey.ts';

/** Where a text stands. */
export interface Field {
  role: Role;
  isKey: boolean;
  /** It lies in the agent's own data, where the format gives names no meaning. */
  inPayload: boolean;
}

export const NO_FIELD: Field = { role: 'none', isKey: false, inPayload: false };

/** What a walk hands the text to: the finder, or a search for echoes. Offsets in hits are into the text that the method was given. */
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

/** A reader on one chunk. */
export interface Pass {
  reader: Reader;
  keys: Keys;
  /** The strings that were read, by a hash. It outlasts the chunk. Left empty, it remembers nothing. */
  seen: (Seen | undefined)[];
  /** What the last message asked for. */
  asked: Role;
  /** Counts the texts that are not in the JSON as it is written: decoded, or joined from pieces. */
  decoded: number;
  /** Where those are. */
  encoded: number[];
}

export function beginPass(reader: Reader, seen: Pass['seen'] = []): Pass {
  return { reader, keys: new Keys(), seen, asked: 'none', decoded: 0, encoded: [] };
}
