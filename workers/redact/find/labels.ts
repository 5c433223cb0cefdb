import { matchAt } from '../../../src/model/search.ts';
import { type Hit, hitAt } from '../hit.ts';
import { isPersonalNumber, isSensitive, nameOf, type Role } from '../judge/names.ts';
import { eachMatch, isAlphanumeric } from '../text.ts';
import { type Label, takeLines, takeValue } from './assigned.ts';
import { findCookies } from './cookies.ts';
import { findInProse } from './prose.ts';
import { NEXT_ELEMENT, takeEnd, takeOtherSyntax } from './syntax.ts';

/** Every sensitive name holds one of these. */
export const LABEL_CUES = (
  'pass,psw,psswd,secret,token,key,auth,cred,cookie,bearer,jwt,psk,pin,otp,cvv,cvc,code,salt,seed,sess,phrase,' +
  'mnemonic,answer,pepper,community,csrf,xsrf,hmac,license,saml,kennwort,wachtwoord,senha,parola,salasana,contrasena,' +
  'clave,phone,mobile,cell,tel,fax,whatsapp,ssn,social,security,card,words,sandi,maiden,pw,p/w,_pat, pat ,pat:'
).split(',');

/** What may end a name: quotes, a bracket, or the marks of bold text. */
const CLOSERS = String.raw`(?:\\*["'\x60]\)?|[\]*_]){0,4}`;
/** A type annotation, in any common language. */
const TYPE = String.raw`(?:(?:\??: ?| )(?:&?(?:'static )?str|[sS]tring\??|SecretStr|&?\w{0,9}[[<](?:[sS]tr(?:ing)?|u8)[\]>]|str \| None|bytes|text|\{ get;[\w ;]{0,20}\})(?= ?=)|\[\d*\])?`;
/** From the end of a name to its value: the space before the operator, the operator, and the space after it. */
const JOIN = new RegExp(
  String.raw`${CLOSERS}${TYPE}(?: ?\([^()\n]{1,40}\))?([ \t]{0,40})(:=|=>|->|<-|\?=|={1,3}|!==?|:(?!:)|：|＝|→|\.{3,60}:?)(?:\*\*|__)?([ \t]{0,60})`,
  'y',
);

const NEXT_IN_LIST = /["'`]?[\s,;|]{1,20}(?:and |[-*] |\d{1,2}[.)] )?["'`]?([\w-]{6,99})/y;
const outline = (value: string) => value.replace(/[A-Za-z\d]/g, 'x');

/** After the first of several codes or keys, those of the same form. */
function takeAlike(text: string, hits: Hit[]): void {
  const { end, value, rule } = hits[hits.length - 1];
  for (let at = end; at < end + 2000; ) {
    const next = matchAt(NEXT_IN_LIST, text, at);
    if (!next || outline(next[1]) !== outline(value) || /^[A-Za-z][a-z]+$/.test(next[1])) return;
    at += next[0].length;
    hits.push(hitAt(text, at - value.length, at, rule));
  }
}

const inName = (code: number) => isAlphanumeric(code) || code === 95 || code === 45 || code === 46;
const FIRST_WORD = /(?<=((?:mot de|social security|[A-Za-z2][\w-]{1,20}) ))/iy;
const wordBefore = (text: string, at: number) => matchAt(FIRST_WORD, text, at)?.[1] ?? '';
const SECOND_WORD = /^(?:keys?|tokens?|codes?|phrase|words|number|answer|secret|passe|sandi|no)$/i;

const COOKIE_LINE = /.{0,8000}?(?=\bcookie[:=]|$)/imy;
const MORE_WORDS = / [a-z]+ [a-z]|[.,] [A-Za-z]+ [a-z]/y;

/** Tries each syntax that can give a name its value, and last the sentence around it. */
function readLabel(label: Label): void {
  const { text, start, end, role } = label;
  // Most of these words stand in a sentence, where no syntax applies.
  const inSentence =
    matchAt(MORE_WORDS, text, end) &&
    (text[start - 1] === ' ' || start === 0) &&
    !/[_-]|pass$/.test(text.slice(start, end));
  if (inSentence && !isPersonalNumber(role)) return void findInProse(label);
  const join = matchAt(JOIN, text, end);
  const at = end + (join?.[0].length ?? 0);
  if (role === 'cookie') {
    const line = matchAt(COOKIE_LINE, text, at)?.[0] ?? '';
    const quote = /["']/.exec(text[start - 1] + line.slice(0, 2))?.[0];
    const closing = quote ? line.indexOf(quote, 2) : -1;
    if (join || /^ ["']?\S+=/.test(line)) findCookies(text, at, at + (closing < 0 ? line.length : closing), label.hits);
    if (!join && takeOtherSyntax(label)) return;
  }
  if (join) {
    // As in `${PASSWORD:-value}`.
    const isDefault = join[2] === ':' && text[at] === '-' && text.startsWith('${', start - 2);
    if (isDefault) return void takeEnd(label, /:-([^}\s]{1,200})/y);
    if (text[at] === '/' && text[at + 1] === '/') return;
    if (text[at] === '<' && takeEnd(label, NEXT_ELEMENT)) return;
    if (takeLines(label, at) || takeValue(label, at, join[2] === '=' && join[1] + join[3] === '')) return;
  } else if (takeOtherSyntax(label)) return;
  if (isPersonalNumber(role)) {
    takeEnd(label, /[^\d\n+(]{1,24}(\+?\(?\d(?:[ ()./-]{0,2}\d){6,18})(?![\w-])/y);
  } else if (role !== 'memory' && role !== 'webhook') findInProse(label);
}

/** Inside an ARN, a package in a list of checksums, a test's verdict, and /etc/passwd. */
const NO_LABEL =
  /(?<=\barn:[^\s"'=]{0,66}:)|(?=[\w-]{1,90}: \w{40}\b)(?<=CHECKSUMS:\n(?: .{1,99}\n){0,40} {1,9})|(?<=--- )PASS|(?<=\/etc\/)passwd/y;

/** What the name means where it stands, which the word before it or its value can change. */
function roleInPlace(text: string, start: number, end: number, name: string): Role {
  // What a method takes is told by its own name, not by that of its object.
  let { role } = nameOf(text[end] === '(' ? name.slice(name.lastIndexOf('.') + 1) : name);
  if (SECOND_WORD.test(name)) {
    const first = wordBefore(text, start);
    const joint = nameOf(first + name).role;
    // Any word can stand before "token" or "key" in a sentence, so only some change what those mean.
    const isChance =
      (role === 'likely' && joint === 'secret' && !/^(?:api|access|auth|bearer|refresh|session|bot)/i.test(first)) ||
      (joint === 'likely' && role !== 'none' && !/^(?:network|serial|setup|product|activation)/i.test(first));
    if (joint !== 'none' && !isChance) role = joint;
  }
  // Two everyday words that are credentials in one setting only.
  if (/^pass$/i.test(name)) {
    if (matchAt(/ = "[^\s"_]{8}/y, text, end)) role = 'password';
    else if (nameOf(wordBefore(text, start) + name).role === 'none') role = 'none';
  }
  if (name === 'key' && matchAt(/(?<=(?:^|\n|--)key)(?:: | ?= ?| )[\da-f-]{36}\b/y, text, end)) role = 'likely';
  return role;
}

/** Reads the name around a cue and takes its value. Returns where the name ends. */
export function findLabelled(text: string, cue: number, hits: Hit[]): number {
  // `p/w`.
  if (text[cue + 1] === '/') {
    readLabel({ text, start: cue, end: cue + 3, role: 'password', hits });
    return cue + 3;
  }
  let start = cue + 1;
  let end = cue + 1;
  while (cue - start < 100 && inName(text.charCodeAt(start - 1))) start--;
  while (end - cue < 100 && inName(text.charCodeAt(end))) end++;
  const nameEnd = end;
  if (end - start > 90) return nameEnd;
  // The letter of an escape is not part of the name.
  if (text[start - 1] === '\\' && /[nrt]/.test(text[start])) start++;
  while (text[start] === '-' || text[start] === '.') start++;
  while (text[end - 1] === '-' || text[end - 1] === '.') end--;
  const name = text.slice(start, end);
  if (/^(?:card|security|phone)$/i.test(name) && /^ (?:number|no)\b/i.test(text.substr(end, 8)))
    return findLabelled(text, end, hits);
  const role = roleInPlace(text, start, end, name);
  const count = hits.length;
  if (isSensitive(role) && !matchAt(NO_LABEL, text, start)) readLabel({ text, start, end, role, hits });
  const taken = hits.length;
  if (taken > count && /s$/i.test(name)) takeAlike(text, hits);
  if (hits.length > taken) return Math.max(nameEnd, hits[hits.length - 1].start);
  // Names deep inside a long value that has just gone need no reading.
  return hits.length > count && hits[count].start < end + 4 ? Math.max(nameEnd, hits[count].end - 100) : nameEnd;
}

/** The same for names in other scripts, which no space sets apart. */
export function findForeignLabels(text: string, names: RegExp, role: Role, hits: Hit[]): void {
  eachMatch(names, text, ({ index, 0: name }) =>
    readLabel({ text, start: index, end: index + name.length, role, hits }),
  );
}
