import { isDigit } from '../../src/model/characters.ts';
import { isLetter } from './hit.ts';

/** Kinds of character that a text has. They decide which rules have work to do. */
export const HAS = { digit: 32, upper: 64, at: 128, colon: 256, sign: 512, foreign: 1024, number: 2048 } as const;
/** Digits and dots lengthen a written number, and what else parts its groups does not end it. */
const [LENGTHENS, CONTINUES] = [14, 15];

/** The low five bits spell cues; the others are of HAS. */
const CHARACTERS = Uint16Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  const joiner = ' :/-_'.indexOf(character);
  return (
    (isLetter(code) ? code & 31 : joiner < 0 ? 0 : 27 + joiner) |
    (isDigit(code) ? HAS.digit : 0) |
    (Number(/[\d.]/.test(character)) << LENGTHENS) |
    (Number(/[\d. ()-]/.test(character)) << CONTINUES) |
    (/[A-Z]/.test(character) ? HAS.upper : 0) |
    ('!@#$%^&*'.includes(character) ? HAS.sign : 0) |
    ({ '@': HAS.at, ':': HAS.colon }[character] ?? 0)
  );
});
const LETTERS = CHARACTERS.map((character) => character & 31);
const GRAM = 4;
/** A hash of the last four letters. A larger table would not stay in the processor's cache. */
const nextGram = (gram: number, letter: number) => ((gram << 4) ^ letter) & 0xffff;

export interface Sighting<T> {
  has: number;
  /** Where each word begins, and what came with it. */
  cues: { at: number; cue: T }[];
}

/**
 * Finds many short words, whatever their case, with one table look-up a character. Words have two characters or
 * more, from letters, space, colon, slash, dash and underscore; any other sign stands for all the others.
 */
export function createCueFinder<T>(cues: [string, T][]): (text: string) => Sighting<T> {
  const table = new Uint16Array(1 << 16);
  const lists: { letters: number[]; cue: T }[][] = [[]];
  for (const [word, cue] of cues) {
    const letters = [...word].map((character) => LETTERS[character.charCodeAt(0)]);
    const tail = letters.slice(-GRAM);
    const grams = new Set(Array.from({ length: 16 ** (GRAM - tail.length) }, (_, lead) => tail.reduce(nextGram, lead)));
    const extended = new Map<number, number>();
    for (const each of grams) {
      const list = extended.get(table[each]) ?? lists.push([...lists[table[each]], { letters, cue }]) - 1;
      extended.set(table[each], list);
      table[each] = list;
    }
  }

  return (text) => {
    const found: Sighting<T>['cues'] = [];
    let gram = 0;
    let has = 0;
    let number = 0;
    let longest = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const character = code < 128 ? CHARACTERS[code] : HAS.foreign;
      has |= character;
      number = (number + ((character >> LENGTHENS) & 1)) & -(character >> CONTINUES);
      longest |= number + 1;
      gram = nextGram(gram, character & 31);
      if (table[gram] === 0) continue;
      for (const { letters, cue } of lists[table[gram]]) {
        const start = at + 1 - letters.length;
        let same = 0;
        while (start >= 0 && same < letters.length && LETTERS[text.charCodeAt(start + same) & 127] === letters[same])
          same++;
        if (same === letters.length) found.push({ at: start, cue });
      }
    }
    // The shortest number that matters is an address of seven characters.
    return { has: longest > 7 ? has | HAS.number : has, cues: found };
  };
}
