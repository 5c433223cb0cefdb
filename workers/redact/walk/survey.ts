// One look at each character of a text, which tells the rules and the decoders where they have work to do.

import { isDigit } from '../../../src/model/characters.ts';
import { MARKER } from '../../../src/model/redaction.ts';
import { hasMarker, MASK } from '../hit.ts';
import { isLetter } from '../text.ts';
import * as Has from './has.ts';

export interface Survey {
  /** With the markers that it already had masked out. */
  text: string;
  has: number;
  /** Start and end in turn of each long run of base64 characters that holds a digit or a capital. */
  runs: number[];
  /** Where each of the surveyor's words begins, and its index among them, in turn. */
  cues: number[];
}

export const SHORTEST_RUN = 16;

// Two counters share one integer: the length of a written number, and above it that of a run of base64 characters.
const NUMBER = 0xffff;
const RUN_SHIFT = 16;
const FOREIGN = 128;

const byCharacter = (describe: (character: string, code: number) => number) =>
  Int32Array.from({ length: FOREIGN + 1 }, (_, code) => describe(String.fromCharCode(code), code));
const inRun = (character: string) => Number(/[\w+/-]/.test(character));

/** The low five bits spell cues; the others are those of `Has`. */
const KINDS = byCharacter((character, code) => {
  const joiner = ' :/-_'.indexOf(character);
  return (
    (isLetter(code) ? code & 31 : joiner < 0 ? 0 : 27 + joiner) |
    (isDigit(code) ? Has.DIGIT : 0) |
    (/[A-Z]/.test(character) ? Has.UPPER : 0) |
    ('!@#$%^&*'.includes(character) ? Has.SIGN : 0) |
    ('\\%&\x1b'.includes(character) ? Has.ESCAPE : 0) |
    ({ '@': Has.AT, ':': Has.COLON, '[': Has.BRACKET, '\x80': Has.FOREIGN }[character] ?? 0)
  );
});
const STEPS = byCharacter((character) => Number(/[\d.]/.test(character)) | (inRun(character) << RUN_SHIFT));
/** Masks out the counters that a character ends. What parts the groups of a number does not end it. */
const SPARED = byCharacter((character) => (/[\d. ()-]/.test(character) ? NUMBER : 0) | (-inRun(character) & ~NUMBER));

const GRAM = 4;
/** A hash of the last four letters. A larger table would not stay in the processor's cache. */
const nextGram = (gram: number, letter: number) => ((gram << 4) ^ letter) & 0xffff;

function findRuns(text: string): number[] {
  const runs: number[] = [];
  const steps = STEPS;
  const isInRun = (at: number) => text.charCodeAt(at) < FOREIGN && steps[text.charCodeAt(at)] > 1;
  // Each window is read from its far end, so ordinary words are skipped almost unread.
  for (let start = 0; start + SHORTEST_RUN <= text.length; ) {
    let back = start + SHORTEST_RUN - 1;
    while (back >= start && isInRun(back)) back--;
    if (back >= start) {
      start = back + 1;
      continue;
    }
    let has = 0;
    let end = start;
    while (end < text.length && isInRun(end)) has |= KINDS[text.charCodeAt(end++)];
    if (has & (Has.DIGIT | Has.UPPER)) {
      const padding = text.startsWith('==', end) ? 2 : Number(text.startsWith('=', end));
      runs.push(start, padding > 0 && !/[A-Za-z\d]/.test(text.charAt(end + padding)) ? end + padding : end);
    }
    start = end + 1;
  }
  return runs;
}

/**
 * A surveyor also finds many short words, whatever their case, with one table look-up a character. Words have two
 * characters or more, from letters, space, colon, slash, dash and underscore; any other sign stands for all the others.
 */
export function createSurveyor(words: string[]): (text: string) => Survey {
  const spellings = words.map((word) => Array.from(word, (character) => KINDS[character.charCodeAt(0)] & 31));
  const table = new Uint16Array(1 << 16);
  const lists: number[][] = [[]];
  spellings.forEach((letters, word) => {
    const tail = letters.slice(-GRAM);
    const grams = new Set(Array.from({ length: 16 ** (GRAM - tail.length) }, (_, lead) => tail.reduce(nextGram, lead)));
    const extended = new Map<number, number>();
    for (const each of grams) {
      const list = extended.get(table[each]) ?? lists.push([...lists[table[each]], word]) - 1;
      extended.set(table[each], list);
      table[each] = list;
    }
  });

  return function survey(text) {
    const ends: number[] = [];
    const has = passOver(text, table, ends);
    const masked =
      has & Has.BRACKET && hasMarker(text) ? text.replace(MARKER, (marker) => MASK.repeat(marker.length)) : text;
    if (masked !== text) return survey(masked);
    const cues: number[] = [];
    for (let index = 0; index < ends.length; index += 2) {
      for (const word of lists[ends[index + 1]]) {
        const start = ends[index] - spellings[word].length;
        if (start >= 0 && spells(text, start, spellings[word])) cues.push(start, word);
      }
    }
    return { text, has, runs: has & Has.RUN ? findRuns(text) : [], cues };
  };
}

function spells(text: string, start: number, letters: number[]): boolean {
  for (let at = 0; at < letters.length; at++)
    if ((KINDS[text.charCodeAt(start + at) & 127] & 31) !== letters[at]) return false;
  return true;
}

/** Returns what the text has. Where `table` has an entry for the last letters, their end and that entry go to `ends`. */
function passOver(text: string, table: Uint16Array, ends: number[]): number {
  // Read through local names, the tables cost half as much.
  const kinds = KINDS;
  const steps = STEPS;
  const spared = SPARED;
  const { length } = text;
  let gram = 0;
  let has = 0;
  let counters = 0;
  let highest = 0;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    const index = Math.min(code, FOREIGN);
    has |= kinds[index];
    counters = (counters + steps[index]) & spared[index];
    highest |= counters + 1;
    gram = nextGram(gram, kinds[index] & 31);
    if (table[gram] !== 0) ends.push(at + 1, table[gram]);
  }
  return has | ((highest & NUMBER) > 7 ? Has.NUMBER : 0) | (highest >>> RUN_SHIFT >= SHORTEST_RUN ? Has.RUN : 0);
}
