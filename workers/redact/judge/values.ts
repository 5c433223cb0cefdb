// What a value looks like, whatever it is called.

import { isTechnical } from './technical.ts';
import { hasTradeWord, isCommon, KEYWORDS, STOP_WORDS, splitWords, WEAK_PASSWORDS, wordShare } from './words.ts';

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
export const HEX = /^(?:0x)?[\da-f]+$/i;
/** Letters in order make no words, and are not random either. */
export const ALPHABET = /abcdefg|ABCDEFG/;

export function isProse(value: string): boolean {
  if (!value.includes(' ')) return false;
  const words = value
    .slice(0, 300)
    .toLowerCase()
    .split(/[\s,.:;!?()]+/);
  const stops = words.filter((word) => STOP_WORDS.has(word) || KEYWORDS.has(word)).length;
  const hasMany = stops * 3 > words.length || (stops > 1 && words.length > 4 && stops * 5 > words.length);
  return hasMany || (stops > 0 && /pass|key|token|secret/i.test(value));
}

export function isRandom(value: string): boolean {
  if (value.length < 16 || /\s/.test(value)) return false;
  if (UUID.test(value)) return true;
  if (HEX.test(value)) return /[a-f]/i.test(value);
  // A recovery key in groups of digits.
  if (/^\d{4,6}(?:-\d{4,6}){4,}$/.test(value)) return true;
  if (!/[A-Za-z]/.test(value) || /^\d{4}-\d\d-\d\d|:\/\/|[A-Z][a-z]{4,9}Key$/.test(value)) return false;
  const longest = value
    .slice(0, 400)
    .split(/[-_.:/]/)
    .reduce((best, part) => (part.length > best.length ? part : best));
  return longest.length >= 10 ? wordShare(longest) < 0.55 && /\D/.test(longest) : wordShare(value) < 0.25;
}

/** Longer than words are, without the ending of a long word or a part that names give themselves. */
export const RUN_TOGETHER =
  /^(?:\w+[:/])?(?!.*(?:pass|secret|token|key|auth|name|config|serv|search|manag|cloud|crypt))[a-z]{13,40}(?<!(?:[st]ion|[ae]nt|ing|ed|ble|ly|it(?:y|ie)|ive|al|ou|[ae]nce|ure|ize|ship|ic)s?)$/;

/** Camel case has few humps of one or two letters, apart from words such as `to`. */
const changesCaseAtRandom = (value: string) =>
  /^[A-Za-z]{10,20}$/.test(value) &&
  splitWords(value).filter((word) => word.length < 3 && !STOP_WORDS.has(word)).length > 2;

/** Not a word or an identifier: letters with digits or signs, letters at random, or words run together. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 6 || /\s|^[a-z]+\?$/.test(value) || !/\p{L}/u.test(value)) return false;
  return (
    /\d|[!@#$%^&+=?~]|\w\*+\w|^\w+\*$/.test(value) ||
    RUN_TOGETHER.test(value) ||
    (value.length >= 8 && /^[\w./-]+$/.test(value) && wordShare(value) < 0.45) ||
    changesCaseAtRandom(value)
  );
}

/** Equal groups of letters and digits, as app passwords and recovery codes are handed out. */
export const GROUPS = /(?:[A-Za-z\d]{4} ){3,7}[A-Za-z\d]{4}\b/;
export const isGrouped = (value: string): boolean =>
  GROUPS.exec(value)?.[0] === value && !isProse(value) && wordShare(value) < 1;

/** Spelled as password rules demand. */
export const looksStrong = (value: string): boolean =>
  value.length >= 8 &&
  /[A-Z]/.test(value) &&
  /[a-z]/.test(value) &&
  /\d/.test(value) &&
  !/\s/.test(value) &&
  !isTechnical(value);

/** Words with digits for letters, as in `Midn1ght.Run`. */
export const hasDigitsForLetters = (word: string): boolean =>
  /[A-Za-z][0134][a-z]{2}/.test(word) &&
  wordShare(word.replace(/[0134](?=[a-z])/g, 'e')) > 0.7 &&
  !/[3_]/.test(word.slice(0, 2));

/** Everyday words with a number at the end, as people make passwords up. */
export const looksChosen = (value: string): boolean =>
  value.length <= 32 &&
  /^[A-Za-z]{4,}(?:[-_.&!#*+@][A-Za-z]{3,}){0,3}[-_.&!#*+@]?(?!0)\d{1,4}[!#*$]?$/.test(value) &&
  /^(?![a-z]+\d$).*[a-z].{4,}[a-z]/.test(value) &&
  wordShare(value) > 0.6 &&
  !hasTradeWord(value) &&
  !isTechnical(value);

export const standsOut = (value: string): boolean => looksStrong(value) || looksChosen(value) || isRandom(value);

/** Whether a value is distinctive enough to be hidden wherever it occurs. */
export function echoes(value: string): boolean {
  if (value.length < 6 || WEAK_PASSWORDS.has(value.toLowerCase())) return false;
  // A round number, or one digit repeated.
  if (/^\d+$/.test(value)) return !/000$|^(\d)\1+$/.test(value);
  if (!/^[A-Za-z_ .-]+$/.test(value)) return !/^\d{4}-\d\d-\d\d/.test(value);
  if (splitWords(value).length > 1) return !isCommon(value);
  return value.length >= 8 && !isCommon(value) && !/(?:tion|ment|ing|ed|ble|ly|ity)s?$/.test(value);
}
