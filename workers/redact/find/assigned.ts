// The value after a name and `=`, `:` or their like.

import { matchAt } from '../../../src/model/search.ts';
import { type Hit, MASK } from '../hit.ts';
import { labelledHit, SCHEMES } from '../judge/labelled.ts';
import { isCredentialIn, isPersonalNumber, nameOf, type Role, unsure } from '../judge/names.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { isCode, isTechnical } from '../judge/technical.ts';
import { isProse, isRandom, looksMadeUp } from '../judge/values.ts';
import { STOP_WORDS, splitWords, WEAK_PASSWORDS } from '../judge/words.ts';
import { charactersBefore, eachMatch, lastGroup, trimmed } from '../text.ts';
import { decodePercent } from '../walk/layers.ts';

/** A name that lies from `start` to `end`, and where its hits go. */
export interface Label {
  text: string;
  start: number;
  end: number;
  role: Role;
  hits: Hit[];
}

/** A literal in quotes of any language, perhaps in a call or a list. */
const QUOTED =
  /(?:(?:new )?[A-Za-z][\w.:]{1,40}\((?:default=)?|\[\]byte\(|[[(]\s{0,40})?(?:[bruNL@]|u8)?(?:"""\s*([^"]{1,4000}?)\s*"""|"((?:[^"\\\n]|\\.){0,4000})"|'((?:[^'\\\n]|\\.|''){0,4000})'|`([^`\n]{0,4000})`|[“‘「«]([^”’」»\n]{1,200})[”’」»]|\*\*([^\s*]{1,200})\*\*|\[\[([^\s\]]{6,200})\]\])/y;
/** A value without quotes, with its scheme if it has one. */
export const BARE = new RegExp(
  String.raw`(?:(?:${SCHEMES}|(?<=authorization: ?)[a-z-]{2,30}(?= [\w.:+/-]{16})) )?(?:[^\s"'\x60\\\p{Cc}\uff0c\u3002\uff1b\u3001\uff09]|\\(?![nrtu"'\\\s])|(?<=\w)'(?=\w)){1,8000}`,
  'iuy',
);
/** A key written as a list of numbers. */
const BYTES = /[[{]\s{0,20}((?:(?:0x\w\w|\d{1,3}),\s{0,20}){15,255}(?:0x\w\w|\d{1,3}))/y;
const WITHIN_QUOTES = /(?<=[=\s[](["'])\w{1,100}=)[^\s"'=;&|]{1,99}(?: [^\s"'=;&|./-]{1,40}){1,23}(?=\1)/y;
const MEMBER = /([\w.@-]{1,60})["']?(?::| =>?) ?["']([^"'\n]{6,400})/g;
const REST_OF_LINE = /[^\r\n]{0,8000}/y;

export function add(
  { text, role, hits }: Omit<Label, 'start' | 'end'>,
  start: number,
  end: number,
  as = role,
): boolean {
  const hit = labelledHit(text, start, end, as);
  if (hit) hits.push(hit);
  return hit !== undefined;
}

interface Quoted {
  start: number;
  end: number;
  after: number;
}

const NEXT_ITEM = /,\s{0,40}/y;
/** A literal that goes on in another, or an old value followed by the new one. */
const NEXT_PART = /\s{0,40}(?:[-=]>|[+.\\])\s{0,40}|\s{1,40}(?=["'][^"'\n]{1,200}["'](?!\s?[:=]))/y;

export function quotedAt(text: string, at: number): Quoted | undefined {
  const match = matchAt(QUOTED, text, at);
  if (!match) return undefined;
  const value = lastGroup(match);
  const start = at + match[0].lastIndexOf(value, match[0].length - value.length - 1);
  return { start, end: start + value.length, after: at + match[0].length };
}

function takeQuoted(label: Label, at: number, quoted: Quoted): void {
  const { text, role, start } = label;
  // In `"password=" + name + "`, the quote closes a string instead of opening one.
  if (/^(?:\s*[+,.)]\s|\s*$|\)|, ?$)/.test(text.slice(quoted.start, quoted.end))) return;
  const isArgument =
    /\w\(/.test(text.slice(at, quoted.start)) && !/^(?:Secret|String|new String)/.test(text.substr(at, 10));
  const literal = text.slice(quoted.start, quoted.end);
  // A constant that spells its own name.
  const words = splitWords(literal);
  if (words.length > 1 && `${words}` === `${splitWords(text.slice(start, label.end))}` && !/\d/.test(literal)) return;
  if (!isArgument || looksMadeUp(literal)) add(label, quoted.start, quoted.end, isArgument ? unsure(role) : role);
  // A list, or as many values as there are names.
  const more =
    text[at] === '[' || matchAt(/(?<=(?:^|\n) {0,20}\w{1,40}, )\w+ :?= /y, text, start) ? NEXT_ITEM : NEXT_PART;
  for (let next: Quoted | undefined = quoted; next && next.end - at < 8000; ) {
    const gap: string | undefined = matchAt(more, text, next.after)?.[0];
    next = gap ? quotedAt(text, next.after + gap.length) : undefined;
    if (next) add(label, next.start, next.end, more === NEXT_ITEM || gap?.includes('>') ? role : unsure(role));
  }
}

/** The members of `secrets = { … }`. */
function takeMembers(label: Label, at: number): void {
  const { text } = label;
  const members = nameOf(text.slice(label.start, label.end)).group && matchAt(/\{[^{}]{1,2000}/y, text, at)?.[0];
  if (!members) return;
  eachMatch(MEMBER, members, ({ index, 0: member, 1: key, 2: value }) => {
    const to = at + index + member.length;
    if (isCredentialIn(key)) add(label, to - value.length, to, 'likely');
  });
}

/** What ends a value depends on what it stands in: a query, a connection string, a line of its own, or other text. */
function upToNextSetting(value: string, before: string, beginsLine: boolean): string {
  if (/[?&]$|&amp;$/.test(before)) return value.replace(/[&#<].*/, '');
  if (/; ?$/.test(before)) return value[0] === '{' ? value.replace(/\};.*/, '}') : value.replace(/;.*/, '');
  if (!beginsLine) return value.replace(/[&;,][\w.-]{2,40}[=:].*|<\/?\w+\/?>.*|<\/.*/, '');
  return value.replace(/[&;][a-z_]{3,30}=.*|<\/\w+>.*/i, '');
}

function takeBare(label: Label, at: number, tight: boolean): boolean {
  const { text, role, start } = label;
  const from = /["']/.test(text[at] ?? '') ? at + 1 : at;
  let value = matchAt(BARE, text, from)?.[0] ?? '';
  if (value === '') return text[from] === MASK;
  if (text[from + value.length] === MASK) return true;
  const before = charactersBefore(text, start, 60);
  const name = text.slice(start, label.end);
  // Quotes around the whole of NAME=value let the value hold spaces.
  const spaced = tight && !looksMadeUp(value) && name === name.toUpperCase() && matchAt(WITHIN_QUOTES, text, from)?.[0];
  if (spaced && !isPlaceholder(value) && add(label, from, from + spaced.length)) return true;
  const beginsLine =
    /(?:^|\n)[\s\d→>#+-]*(?:export |set |ENV |ARG )?$/.test(before) && (start < 60 || before.includes('\n'));
  value = upToNextSetting(value, before, beginsLine);
  const rest = matchAt(REST_OF_LINE, text.slice(from, from + 400), value.length)?.[0] ?? '';
  if (rest.startsWith(' bytes')) return true;
  if (!(beginsLine && rest === '' && tight && !/[,;]$/.test(value))) value = trimmed(value);
  // A template, a command's output or a placeholder.
  if (/^(?:\$?\{\{|\$\(|<%|[<([][a-z]+$)/i.test(value) || value === '') return true;
  // ODBC puts braces around a value with signs in it.
  if (/^\{[A-Za-z_.]*[^A-Za-z_.].*\}$/.test(value) && /; ?$/.test(before))
    return add(label, from + 1, from + value.length - 1);
  if (/^[[{]/.test(value) && (!looksMadeUp(value) || isTechnical(value))) return true;

  const isSetting =
    tight &&
    (name === name.toUpperCase() ||
      /(?:[?&;-]|; )$/.test(before) ||
      (beginsLine && rest === '' && text[from + value.length] !== ','));
  // A setting's value, or a well-known password that ends its line, is a literal even if it could be a variable.
  const isLiteral =
    (isSetting && !/[([<]/.test(value)) || (WEAK_PASSWORDS.has(value) && value !== name.toLowerCase() && rest === '');
  if (!isLiteral && isCode(value)) return true;
  const hasMoreWords = role === 'password' && /^ \S/.test(rest) && /^[\p{L}\d]+$/u.test(value);
  if (hasMoreWords && (beginsLine || /phrase|mnemonic|words|answer/i.test(name))) {
    const phrase = (value + rest).replace(/ +[#;].*|[.,].*/, '').trimEnd();
    if (/^[\p{L}\d]+(?: [\p{L}\d!-]+){2,23}$/u.test(phrase) && !isProse(phrase) && !looksMadeUp(value))
      return add(label, from, from + phrase.length);
  }
  const endsClause = /^(?:\s*$|\s+[#;(|]|["'`,;&)}\\]|\s+[\w.-]+[=:])/.test(
    text.substr(from + value.length, 40).split('\n')[0],
  );
  // `x = y` on an indented line and `a:b` within one are code more often than settings.
  const inCode = / =+ $/.test(text.slice(label.end, at))
    ? !/(?:^|\n)[\d→\t ]{0,8}(?<! )$/.test(before)
    : text[at - 1] === ':';
  const isSure =
    isSetting ||
    /\d.|.\d/.test(value) ||
    value.includes(' ') ||
    (endsClause && !STOP_WORDS.has(value.toLowerCase()) && (role === 'password' || beginsLine) && !inCode);
  if (!isSetting && role !== 'password' && isTechnical(value) && !isRandom(value)) return false;
  const hit = labelledHit(text, from, from + value.length, isSure ? role : unsure(role));
  if (hit) label.hits.push({ ...hit, value: decodePercent(hit.value) });
  return hit !== undefined || isPlaceholder(value);
}

/** True when the syntax has settled the matter. `tight` is `=` with no space, as settings and query strings have it. */
export function takeValue(label: Label, at: number, tight: boolean): boolean {
  const { text, role } = label;
  const quoted = quotedAt(text, at);
  if (quoted) {
    takeQuoted(label, at, quoted);
    return true;
  }
  if (isPersonalNumber(role) || role === 'pin') {
    const first = text[at] === '[' ? at + 1 : at;
    const digits = matchAt(/\+?\(?\d(?:[ ()./-]{0,2}\d){2,20}(?![\w-])/y, text, first)?.[0];
    if (digits && add(label, first, first + digits.length)) return true;
  }
  const bytes = matchAt(BYTES, text, at);
  if (bytes) return add(label, at + bytes[0].length - bytes[1].length, at + bytes[0].length, 'password');
  if (text[at] === '{') takeMembers(label, at);
  return takeBare(label, at, tight);
}

const BLOCK = /(?:[|>][+-]?|<<[-~]?[A-Z]{1,20})?[ \t]*\r?\n(?:\r?\n|```\w*\n)*/y;
const BLOCK_LINE =
  /([ \t]*(?:[-*] |\d{1,2}[.)] |[\w.-]{1,40}: +)?["'`]?)([^\s"'`]{1,4000})["'`,]{0,2}[ \t]*(?:\r?\n|$)/y;

/** Values on the lines below: a YAML block, a list, or the answer to a prompt. */
export function takeLines(label: Label, at: number): boolean {
  const { text } = label;
  const opening = matchAt(BLOCK, text, at)?.[0];
  if (!opening) return false;
  const isGroup = nameOf(text.slice(label.start, label.end)).group;
  let next = at + opening.length;
  for (let count = 0; count < 30; count++) {
    const line = matchAt(BLOCK_LINE, text, next);
    if (!line) break;
    const key = /([\w.-]+):/.exec(line[1])?.[1];
    const isChild =
      key === undefined
        ? !/=[^=]|:$/.test(line[2])
        : /^\s/.test(line[1]) && (nameOf(key).half === 'value' || (isGroup && isCredentialIn(key)));
    const start = next + line[1].length;
    const isBlock = /^[|>]/.test(opening) && count === 0;
    const found =
      isChild &&
      line[2] !== 'pass' &&
      !isCode(line[2]) &&
      add(label, start, start + line[2].length, isBlock ? label.role : unsure(label.role));
    if (!found && !(key && /^\s/.test(line[1]))) break;
    next += line[0].length;
  }
  return true;
}
