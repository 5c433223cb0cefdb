// Words that are spelled like passwords, where no name is given to them.

import { doubtful, type Hit, hitAt, MASK } from '../hit.ts';
import { fits, NEARBY_PASSWORD } from '../judge/fits.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { hasDigitsForLetters, looksChosen, looksStrong } from '../judge/values.ts';
import { wordShare } from '../judge/words.ts';
import { charactersBefore, eachMatch } from '../text.ts';
import type { Label } from './assigned.ts';

const LOOSE = doubtful('Mixes cases, digits and signs as a password does');

const DIGIT_IN_WORD = /\d(?:[^\s\d]|(?<=[^\s\d].))/;
/** A whole word of 8 to 40 characters with a digit in it. */
const DIGIT_WORD =
  /(?<=^|[\s"'`(“[>=,]|::)(?=[\w!@#$%^&*+?.-]{0,39}\d)[A-Za-z\d][\w!@#$%^&*+?.-]{7,39}(?<!\.)(?=[.,]?(?:[\s"'`)”\]<;]|$))/g;
/** Dotted, in camel case, of several parts, a part number, percent-encoded, or beginning with a year. */
const IDENTIFIER =
  /\.|^[a-z][A-Z][a-z]{3}|^[A-Z]{3,}\d{3,}\w{1,2}$|^(?:[A-Z][a-z]+){3,}\d+$|^[A-Z]{2,}[-_]|-.*-|_.*_|%[\dA-F]{2}|^\d{4}|^\w+[A-Z][a-z]{4,}$|^\w+\$\d$|^[a-z]+[A-Z]\w*[a-z]{4}\d+$/;

const isSpelledLikePassword = (word: string) =>
  looksStrong(word) && (hasDigitsForLetters(word) || (/\d.*\d|[!@#$%^&*]/.test(word) && !IDENTIFIER.test(word)));

/** Talk of a password makes a word spelled like one suspect, on either side and across sentences. */
export function findStrongNearby({ text, start, end, hits }: Label): void {
  const from = Math.max(0, start - 80);
  const around = text.slice(from, end + 160);
  if (!/\d/.test(around) || around.includes(MASK)) return;
  eachMatch(DIGIT_WORD, around, ({ index, 0: word }) => {
    const at = from + index;
    const between = at < start ? text.slice(at, start) : text.slice(end, at);
    const isWhole =
      (index > 0 || from === 0) && (index + word.length < around.length || at + word.length === text.length);
    if (!isWhole || between.includes('\n') || !isSpelledLikePassword(word)) return;
    if (fits('password', word, charactersBefore(text, at, 30))) hits.push(hitAt(text, at, at + word.length, LOOSE));
  });
}

export const ACCESS_CUES =
  'login,log in,logon,sign in,signtool,auth,connect,admin,root,sudo,ssh,ftp,smtp,imap,ldap,_bind,vnc,vpn,wifi,wlan,cred,unlock,crypt,username,user:,_user,adduser,basic,account,smb,snmp,protect,keystore,net use,redis,/ru ,pass,secret,keymaterial'.split(
    ',',
  );
const ABOUT_ACCESS = new RegExp(
  `${ACCESS_CUES.join('|').replace('auth', 'auth(?!or)').replace('|pass|', '|passw|')}`,
  'i',
);
const NAMES_A_THING =
  /\b(?:as|to|ssid|name|connect|server|database|db|import|class|type|new|def|function|role|group|profile|tenant|account|project|team|device|dashboard)\W{0,4}$/i;
/** Sizes, status codes and years, which end the names of many things. */
const USUAL_NUMBER =
  /(?<!\d)(?:16|32|64|128|256|384|512|365|1024|2048|4096|25519|1305|448|509|[45]0\d)(?!\d)|[-_]20\d\d/;

/** After another literal in a call, or after a user's name in a command. */
const LATER_ARGUMENT = /["'], ?["']$|(?:auth|login|user|admin|root):? [a-z][\w.@-]{1,30} (?:using |p: ?)?$/i;

/** The same for talk of logging in. This is how passwords given by position to an unknown command or call go. */
export function findNearAccess(text: string, hits: Hit[], cue: number): void {
  const ahead = text.substr(cue, 125);
  if (!DIGIT_IN_WORD.test(ahead)) return;
  eachMatch(DIGIT_WORD, ahead, ({ index: offset, 0: word }) => {
    const index = cue + offset;
    // In quotes, camel case is no sign of a variable.
    const spelled = /["']/.test(text[index - 1]) ? word.replace(/^[a-z]{3}/, 'Abc') : word;
    if (offset === 0 || word.length > 26 || USUAL_NUMBER.test(word)) return;
    const before = charactersBefore(text, index, 80);
    const isStrong = isSpelledLikePassword(spelled) && word.length < 24;
    if (!isStrong && !(LATER_ARGUMENT.test(before) && looksChosen(word) && /[^a-z\d]/.test(word))) return;
    if (!ABOUT_ACCESS.test(before) || NAMES_A_THING.test(before.slice(-14)) || before.includes(MASK)) return;
    if (fits('password', word, `${before}'`)) hits.push(hitAt(text, index, index + word.length, LOOSE));
  });
}

/** After an email address, or between a user and a host. */
const BY_ADDRESS =
  /@(?:[\w.-]{1,60}\.[a-z]{2,9}(?:[:|]| \/ )([^\s"'`/:,|]{8,60})(?<!\.)(?![^\s"'`,.])|(?<=(?:^|[\s"'=])[\w.-]{1,40}[:/]([^\s"'/:@]{8,40})@)(?=[\w.-]{3}))/g;
const SIGN = /[!@#$%^&*](?:(?<=[A-Za-z\d].)|(?=[A-Za-z\d]{2}))[\w!@#$%^&*+?-]{0,40}/g;
/** An operator, a numbered or pinned name, a line link, an abbreviation such as R&D, or an exclamation. */
const SIGN_IN_CODE =
  /&&|\*\*|[#@$^*]\d+$|@v\d|#L\d|@[\da-f]{6,}$|^[A-Z]+&[A-Z]|^\w+(?:[$#*&][A-Za-z_]+\d?)+$|^\D*\d\D*!$/;

/** A word that only a password would be spelled like, with no name near it. */
export function findLoosePasswords(text: string, hits: Hit[]): void {
  eachMatch(BY_ADDRESS, text, ({ index, 0: whole, 1: after, 2: word = after }) => {
    const end = after ? index + whole.length : index;
    // A URL has rules of its own, and `@` may also pin a version.
    const isOther =
      /:\/\/\S*$|mailto:\S*$/.test(charactersBefore(text, index, 80)) ||
      /^@(?:sha|latest|main|v?\d+\.\d+(?!\.\d+\.\d|\d))/.test(text.substr(index, 16));
    if ((looksStrong(word) || looksChosen(word)) && !isOther)
      hits.push(hitAt(text, end - word.length, end, NEARBY_PASSWORD));
  });
  eachMatch(SIGN, text, ({ index, 0: { length } }) => {
    let start = index;
    while (index - start < 40 && /[\w+-]/.test(text[start - 1] ?? '')) start--;
    const end = index + length;
    if (end - start < 10 || end - start > 40 || !/^[A-Za-z\d]/.test(text[start])) return;
    const word = text.slice(start, end);
    if (!/[A-Z]/.test(word) || !/[a-z].*[a-z]/.test(word) || !/\d/.test(word)) return;
    const isWhole =
      /^[\s"'`:=,(]?$/.test(text[start - 1] ?? '') && /^(?:[\s"'`,;)]|\.?$|\.\s)/.test(text.substr(end, 2));
    if (!isWhole || /%[\dA-F]{2}/.test(word) || (SIGN_IN_CODE.test(word) && wordShare(word) > 0.3)) return;
    if (!isPlaceholder(word)) hits.push(hitAt(text, start, end, LOOSE));
  });
}
