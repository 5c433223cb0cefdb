import { matchAt } from '../../../src/model/search.ts';
import { type Hit, hitAt, type Rule } from '../hit.ts';
import { PERSONAL } from '../judge/labelled.ts';
import type { Role } from '../judge/names.ts';
import { charactersBefore, eachMatch, wordSet } from '../text.ts';

const DOMAIN = /(?:[A-Za-z\d\u00c0-\u024f-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z\d])/y;
const NOT_A_DOMAIN = /\.(?:png|jpe?g|gif|svg|webp|[jt]sx?|css|json|service|tgz|whl|patch|txt|yaml|yml)$|^\d+\.\d/i;
/** What stands before the `@`. It may have an apostrophe, as in O'Neil and d'Arc. */
const LOCAL_PART = /(?<=((?:[\w.+\u00c0-\u024f-]|(?<=(?<!=)[oOdD])'(?=\w)){0,64}))/y;

export function findEmails(text: string, hits: Hit[]): void {
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    let start = at - (matchAt(LOCAL_PART, text, at)?.[1].length ?? 0);
    // The letters of an escape before the address are not part of it.
    if (text[start - 1] === '\\' && /[nrt]/.test(text[start])) start++;
    else if (text[start - 1] === '%' && /^[\dA-F]{2}/i.test(text.substr(start, 2))) start += 2;
    while (start < at && /[.+-]/.test(text[start])) start++;
    const domain = start < at && matchAt(DOMAIN, text, at + 1)?.[0];
    if (!domain || NOT_A_DOMAIN.test(domain) || /^git$|[\da-f-]{24}$/.test(text.slice(start, at))) continue;
    const isUserInfo = /:\/\/[^\s/@"',]*$/.test(charactersBefore(text, start, 100));
    // A login on a host, as ssh and scp take it.
    const isLogin =
      /^(?:root|ubuntu|deploy|ec2-user)@/.test(text.substr(start, 9)) &&
      (/\.(?:internal|local)$/.test(domain) || /\b(?:ssh|scp|rsync) /.test(text.substring(start - 60, start)));
    if (!isUserInfo && !isLogin) hits.push(hitAt(text, start, at + 1 + domain.length, PERSONAL.email));
  }
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let index = 0; index < digits.length; index++) {
    const digit = Number(digits[digits.length - 1 - index]) << (index % 2);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

const CARD_ISSUER = /^(?:4\d{15}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;
export const isCard = (digits: string): boolean => CARD_ISSUER.test(digits) && passesLuhn(digits);

function isIban(iban: string): boolean {
  let remainder = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

const IBAN_LENGTHS = new Map(
  Object.entries({
    15: 'NO',
    16: 'BE',
    18: 'DK FI NL FO GL',
    19: 'SI MK',
    20: 'AT BA EE KZ LT LU XK',
    21: 'CH HR LI LV',
    22: 'BG BH CR DE GB GE IE ME RS VA',
    23: 'AE GI IL IQ',
    24: 'AD CZ ES MD PK RO SA SE SK TN VG',
    25: 'PT',
    26: 'IS TR',
    27: 'FR GR IT MC MR SM',
    28: 'AL AZ BY CY DO GT HU LB PL SV',
    29: 'BR EG PS QA UA',
    30: 'JO KW MU',
    31: 'MT SC',
  }).flatMap(([length, countries]) => countries.split(' ').map((country) => [country, Number(length)] as const)),
);

/** Layouts that little but a phone number has. */
const PHONES = [
  // With a country code.
  /\+[1-9](?:[ .()-]{0,2}\d){7,14}/,
  // North America.
  /(?:1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}/,
  // France, unless it is part of a hex dump.
  /(?<!\b[\da-f]{2} )0[1-9](?:[ .]\d\d){4}(?! [\da-f]{2}\b)/,
  // An area code with its leading zero, as in Britain and Australia; then as in Switzerland, Sweden and Turkey.
  /(?:0[1-9]\d{1,3} |\(0[1-9]\d{0,3}\) ?)\d{3,4} ?\d{3,4}/,
  /(?<!\d )0[1-9]\d\d?[ -]\d{2,3} \d\d \d\d(?! \d| [\da-f]{2}\b)/,
  // Japan, Korea and China; mobiles in Brazil; and a code in brackets before a dashed number.
  /(?:0[1-9]\d-\d?|(?:0[236]|1[3-9]\d)-\d|\([1-9]\d\) ?9 ?\d|\(0[1-9]\d?\) ?\d?)\d{3}-\d{4}/,
  // Russia and its neighbours.
  /(?:8[ -]?)?(?:\(\d{3}\) ?|9\d\d[ -])\d{3}-\d\d-\d\d/,
  // Mobiles in Germany and the Netherlands.
  /01[5-7]\d[/-]\d{7,8}|06-\d{8}/,
];

const IPV4 = /((?:\d{1,3}\.){3}\d{1,3})(?!\w|\.\d|-[a-z]{4}|-\d+-[a-z])/;
const CARD = /(\d{16}|\d{4}(?: \d{4}){3}|\d{4}(?:-\d{4}){3}|3\d{3}[ -]?\d{6}[ -]?\d{4,5})(?!\w|[.-]\d)/;
const SSN = /((?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4})(?!-?\w)/;
const IBAN = /[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}/;
const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');
const NUMBERS = new RegExp(
  `(?<![\\w.+-])(?:${anyOf([IPV4, CARD, SSN])}|(${anyOf(PHONES)})(?!\\w|[.:-]\\d)|${IBAN.source})`,
  'g',
);
/** Private and reserved ranges, a leading zero, and the address of a whole network. */
const NOT_PUBLIC =
  /^(?:(?:0|10|127|22[4-9]|2[3-5]\d)\.|192\.168\.|169\.254\.|172\.(?:1[6-9]|2\d|3[01])\.|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.)|\b0\d|\.0\.0$|^(?:192\.0\.2|198\.51\.100|203\.0\.113)\.0$/;
const BEFORE_VERSION =
  /(?:(?:version|(?<![a-z])(?:ver|v|rev|oid)|release|build|section|clause|firmware|driver|chrome)\W{0,4}|\b(?<![.@/])[a-z][\w-]+\/|[=~<>]=)$/i;
/** Talk of versions earlier in the sentence, a package with its operator, or a package's row in a list. */
const ABOUT_VERSIONS =
  /(?:version|upgrad|downgrad|bump|install|releas|firmware)(?:[^\n.]|\.\S)*$|\w (?:[=~<>]=|~>) $|(?:^|\n)(?:(?:lib\w+|[a-z]+(?:-[a-z]\w*){2,}) {2,}| {2,}[a-z_-]+ \()$/i;
const BEFORE_ADDRESS =
  /(?:tcp|udp|(?<![a-z])ip\w*|server|host|addr\w*|dns|resolver|ping|peer|src|dst|gateway|\b(?:on|at|via)|\/\/)\W*$/i;

/** A version has a zero, or two small numbers among its first three. Three public addresses in a hundred do. */
const NUMBERED_AS_VERSION = /\.0\b|^1?\d\.(?:\d+\.)?1?\d\.|^\d+\.1?\d\.1?\d\./;

/** Four numbers are an address unless both they and the text say version. The smallest take a looser hint. */
function isVersion(text: string, at: number, ip: string, role: Role): boolean {
  const before = charactersBefore(text, at, 60);
  const hasPort = /^:\d\d/.test(text.substr(at + ip.length, 3));
  if (hasPort || !NUMBERED_AS_VERSION.test(ip) || BEFORE_ADDRESS.test(before)) return false;
  return (
    role === 'count' || BEFORE_VERSION.test(before) || (/^1?\d\.1?\d\.\d\./.test(ip) && ABOUT_VERSIONS.test(before))
  );
}

const BEFORE_OTHER_NUMBER =
  /(?:\b|_)(?:id|order|invoice|sku|part|isbn|tracking|ref|serial|ticket|po)(?: (?:no|number))?[ #:=."']{0,4}$/i;

/** In an id or a count, a bare run of digits is just that. */
export function findNumbers(text: string, hits: Hit[], role: Role, inId: boolean): void {
  eachMatch(NUMBERS, text, ({ index, 0: found, 1: ip, 2: card, 3: ssn, 4: phone }) => {
    const before = charactersBefore(text, index, 16);
    const add = (rule: Rule, length = found.length) => hits.push(hitAt(text, index, index + length, rule));
    if (ip) {
      if (
        ip.split('.').every((part) => Number(part) < 256) &&
        !NOT_PUBLIC.test(ip) &&
        !isVersion(text, index, ip, role)
      )
        add(PERSONAL.ip);
    } else if (card) {
      const isOther = /^\d+$/.test(card) && BEFORE_OTHER_NUMBER.test(before) && !/card|paid|valid/i.test(before);
      if (!inId && !isOther && isCard(card.replace(/\D/g, ''))) add(PERSONAL.card);
    } else if (ssn) {
      if (!BEFORE_OTHER_NUMBER.test(before) || /tax|ssn|social|sec/i.test(before)) add(PERSONAL.ssn);
    } else if (phone) {
      // After a plus: a decimal, an amount, a time or a date.
      const isOther =
        phone[0] === '+'
          ? /^\+\d+\.\d+$|^\+1[01]\d+$|^\+1\d{9}$|^\+\d{1,9}$|^\+\d{4}-\d\d-/.test(phone)
          : inId || BEFORE_OTHER_NUMBER.test(charactersBefore(text, index, 24).replaceAll('_', ' '));
      if (!isOther) add(PERSONAL.phone);
    } else {
      const length = IBAN_LENGTHS.get(found.slice(0, 2)) ?? 0;
      const iban = length > 0 && new RegExp(`^(?: ?\\w){${length}}(?!\\w)`).exec(found)?.[0];
      if (iban && isIban(iban.replaceAll(' ', ''))) add(PERSONAL.iban, iban.length);
    }
  });
}

const IPV6 = /(?<![\w:.])[23][\da-f]{3}:[\da-f:]{4,34}(?<=[\da-f]|::)(?!\w)/gi;

export function findIpv6(text: string, hits: Hit[]): void {
  eachMatch(IPV6, text, ({ index, 0: found }) => {
    if (URL.canParse(`http://[${found}]`)) hits.push(hitAt(text, index, index + found.length, PERSONAL.ip));
  });
}

const HOME =
  /(?:(?<![\w.}-]|[\w}]\/)\/home\/|(?:\/var|\/usr|\/export|\/mnt|\\[nt])\/home\/|(?<![\w.}-])\/Users\/|\/[a-z]\/Users\/|\\home\\|\b[A-Za-z]:[\\/]+(?:[Uu]sers|Documents and Settings)[\\/]+)([\p{L}\d_][\p{L}\d_.-]{0,40}(?: \p{Lu}[\p{L}.-]{1,30}(?=[\\/]))?)(?<!\.)|(?<![\w-])(?:[A-Z]-)?-(?:Users|home)-([\w.]{1,40})(?=-)/gu;
const SHARED_HOMES = wordSet(`admin administrator all app default ec2-user index index.html jovyan linuxbrew me name
  node public root runner sandbox shared ubuntu user username vscode you yourname`);

export function findHomeFolders(text: string, hits: Hit[]): void {
  eachMatch(HOME, text, (match) => {
    const name = match[1] ?? match[2];
    const end = match.index + match[0].length;
    if (!SHARED_HOMES.has(name.toLowerCase())) hits.push(hitAt(text, end - name.length, end, PERSONAL.userName));
  });
}
