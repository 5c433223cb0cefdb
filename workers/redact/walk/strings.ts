// Reading one JSON string, or recalling it: traces repeat their histories at every step.

import { byStart, FILL, type Hit, moveHits } from '../hit.ts';
import { isSensitive, type Role } from '../judge/names.ts';
import { detached } from '../text.ts';
import { offsetsOfValue, unescapeJson, unescapeSound } from './json-strings.ts';
import type { Field, Pass } from './pass.ts';
import { readText } from './read-text.ts';
import type { Stretch } from './stretch.ts';

/** A string that was read, with all that the reading depended on and all that came of it. */
export interface Seen extends Field {
  raw: string;
  askedBefore: Role;
  asked: Role;
  /** The second pass cannot tell from its bytes what it holds. */
  isEncoded: boolean;
  /** The present chunk has it. */
  isRecent: boolean;
  /** The offsets in `hits` count bytes, so they do not fit the same string inside another. */
  countsBytes: boolean;
  hits: Hit[];
}

const SLOTS = 4093;
export const NO_HITS: Hit[] = [];
const holdsJson = (value: string) => /^\s{0,40}[[{]\s{0,40}["{[]/.test(value) && /[\]}]\s*$/.test(value.slice(-9));

/** From a sample of the characters, since hashing them all costs as much as a pass. */
function slotOf(text: string): number {
  let hash = text.length;
  for (let at = hash - 1, step = (hash >> 4) + 1; at >= 0; at -= step)
    hash = (hash * 33 + text.charCodeAt(at)) & 0xffffff;
  return hash % SLOTS;
}

/** The strings to begin a chunk with. Each keeps its whole chunk alive, so what the last one did not have is let go. */
export function carriedOver(seen: Pass['seen'] = new Array(SLOTS).fill(undefined)): Pass['seen'] {
  seen.forEach((entry, slot) => {
    if (entry?.isRecent) entry.isRecent = false;
    else seen[slot] = undefined;
  });
  return seen;
}

/** What the string holds, which is given without its quotes. Offsets in the hits count from its start. */
export function readOnce(raw: string, field: Field, stretch: Stretch, pass: Pass, depth: number): Seen {
  // Ids and times seldom repeat, and would push out what does.
  const slot = field.role === 'time' || field.role === 'id' ? 0 : slotOf(raw);
  const seen = pass.seen[slot];
  const readsTheSame =
    seen?.raw === raw &&
    seen.role === field.role &&
    seen.inPayload === field.inPayload &&
    seen.isKey === field.isKey &&
    seen.askedBefore === pass.asked &&
    (seen.hits === NO_HITS || seen.countsBytes === stretch.countsBytes);
  if (!readsTheSame) {
    const fresh = readAnew(raw, field, stretch, pass, depth);
    if (slot < pass.seen.length) pass.seen[slot] = fresh;
    return fresh;
  }
  pass.asked = seen.asked;
  if (!seen.isRecent) {
    // The earlier slices would keep their chunk alive.
    seen.raw = raw;
    for (const hit of seen.hits) hit.value = detached(hit.value);
    seen.isRecent = true;
  }
  return seen;
}

function readAnew(raw: string, field: Field, stretch: Stretch, pass: Pass, depth: number): Seen {
  const { role, isKey, inPayload } = field;
  const { asked: askedBefore, decoded } = pass;
  const hits: Hit[] = [];
  const sound = unescapeSound(raw);
  const value = sound ?? unescapeJson(raw);
  // The sieve knows values only as `JSON.stringify` spells them.
  const isOddlyEscaped =
    value.length !== raw.length && (sound === undefined || raw.includes('\\u') || raw.includes('\\/'));
  if (isSensitive(role) && !holdsJson(value)) pass.reader.value?.(value, field, hits);
  readText(value, field, pass, depth, hits);
  return {
    raw,
    role,
    isKey,
    inPayload,
    askedBefore,
    asked: pass.asked,
    isEncoded: pass.decoded > decoded || isOddlyEscaped,
    isRecent: true,
    countsBytes: stretch.countsBytes,
    hits: hits.length > 0 ? placeIn(stretch, raw, hits) : NO_HITS,
  };
}

/** Moves hits from a string's value to the string as it is written, where a marker's quotes need one more escape. */
export function placeIn(stretch: Stretch, raw: string, hits: Hit[]): Hit[] {
  moveHits(hits.toSorted(byStart), offsetsOfValue(stretch, raw));
  for (const hit of hits) if (hit.fill >= FILL.quoted) hit.fill++;
  return hits;
}
