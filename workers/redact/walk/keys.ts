import { type Name, nameOf, UNNAMED } from '../judge/names.ts';
import { unescapeJson } from './json-strings.ts';
import type { Stretch } from './stretch.ts';

export interface Key {
  text: string;
  name: Name;
  /** It was read, and held nothing. */
  isClear: boolean;
}

export const NO_KEY: Key = { text: '', name: UNNAMED, isClear: false };
const SLOTS = 1021;

/** Keys repeat in every record, so each is cut out and judged once. */
export class Keys {
  private slots: Key[] | undefined;

  at(stretch: Stretch, start: number, end: number): Key {
    const { text } = stretch;
    const length = end - start;
    const middle = text.charCodeAt(start + (length >> 1));
    const slot = (length * 97 + text.charCodeAt(start) * 31 + middle * 7 + text.charCodeAt(end - 1) * 211) % SLOTS;
    this.slots ??= new Array(SLOTS).fill(NO_KEY);
    const known = this.slots[slot];
    if (known !== NO_KEY && known.text.length === length && standsAt(text, start, known.text)) return known;
    const raw = stretch.slice(start, end);
    const spelled = unescapeJson(raw);
    const key = { text: spelled, name: nameOf(spelled), isClear: false };
    // Only ASCII without a backslash is spelled in the stretch as it is in `text`.
    if (/^[ -[\]-~]*$/.test(raw)) this.slots[slot] = key;
    return key;
  }
}

/** Much quicker than `startsWith` for a few characters. */
function standsAt(text: string, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++) if (text.charCodeAt(start + at) !== word.charCodeAt(at)) return false;
  return true;
}
