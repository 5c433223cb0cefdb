import { add, BARE, type Label, quotedAt, takeLines, takeValue } from './assigned.ts';
import { charactersBefore, eachMatch, type Hit, hitAt, isAlphanumeric, lastGroup, matchAt } from './hit.ts';
import { isSensitive, nameOf, type Role, unsure } from './names.ts';
import { findCookies } from './positions.ts';
import { findInProse } from './prose.ts';
import { findInColumn, findInRows } from './tables.ts';
import { echoes, isRandom } from './values.ts';
import { STOP_WORDS } from './words.ts';

/** Every sensitive name holds one of these. */
export const LABEL_CUES = `pass psw psswd secret token key auth cred cookie bearer jwt psk pin otp cvv cvc code salt
  seed sess phrase mnemonic answer pepper community csrf xsrf hmac license saml kennwort wachtwoord senha parola salasana
  contrasena clave phone mobile cell tel fax whatsapp ssn social security card words sandi maiden`
  .split(/\s+/)
  .concat(['pw', 'p/w', '_pat', ' pat ', 'pat:']);

const CLOSERS = String.raw`(?:\\*["'\x60]\)?|[\]*_]){0,4}`;
const TYPE = String.raw`(?:(?:\??: ?| )(?:&?(?:'static )?str|[sS]tring\??|SecretStr|&?\w{0,9}[[<](?:[sS]tr(?:ing)?|u8)[\]>]|str \| None|bytes|text|\{ get;[\w ;]{0,20}\})(?= ?=)|\[\d*\])?`;
const JOIN = new RegExp(
  String.raw`${CLOSERS}${TYPE}(?: ?\([^()\n]{1,40}\))?([ \t]{0,40})(:=|=>|->|<-|\?=|={1,3}|!==?|:(?!:)|：|＝|→|\.{3,60}:?)(?:\*\*|__)?([ \t]{0,60})`,
  'y',
);

const ELEMENT = /(?: [^<>]{0,200})?>\s{0,80}(?:<[vV]alue>|<!\[CDATA\[)?([^<]{1,4000}?)(?=(?:\]\]>)?\s{0,80}<\/)/y;
const NEXT_ELEMENT =
  /(?::?(?:<\/\w+>\s{0,80}){1,2}:?\s?|: ?)(?:(?:<(?:string|value|td|dd|code|span|b|strong)\b[^<>]{0,100}>\s{0,80}){1,2}|(?<=:<\/\w{1,9}> ?|>: )(?=\S+(?:<|\n|$)))([^<\n]{1,4000}?)(?=\s{0,80}<|\n|$)/iy;
const VALUE_SIBLING =
  /\\?["']?(?:[^\n<>{}]{0,120}?|,?\s{1,80}|,?\r?\n[^\n{}-]{1,80}\n\s{0,80})(?<![\w-])["']?(?:(?:Parameter|string)?value|content|default|text)["']?(?: ?[:=] ?| {1,20}= | (?<=--value ))/iy;
const NAME_SIBLING =
  /(?:name|key|id|type|variable|label|field|selector|property)\\?["']? {0,20}[:= ] ?\\?["']?[#/\w]{0,40}$/i;
const VALUE_BEFORE =
  /(\bvalue=["']|- value: ["']?|\{["']?[vV]alue["']?: ?["'])([^"'<>\n]{1,200})(?:["'][^<>{}\n]{0,100}|["']?\n +name: ["']?)$/;
/** The default in a block that declares a variable, and a part of a form. */
const VALUE_BELOW =
  /" ?\{[^{}]{0,300}?\b(?:default|value) {0,20}= ?"([^"\n]{1,400})|(?<=form-data; name="[^"]{1,99})"\r?\n(?:Content-.{1,80}\r?\n)?\r?\n([^\r\n]{1,4000})/y;
const ARGUMENT =
  /(?:(?<=\{\w{1,40}), (?:<<)?|["'\]]{1,3}\)?(?:, {0,20}| ?\|\| ?| ?\?\? ?| or |\)?\.(?:fill|type|send_?[kK]eys|setValue)\()| ?\(| ?(?:\|\||\?\?) ?)(?=[bru]?["'`])/y;
const CELL =
  /[*`]{0,2}(?:(?<=(?:^|\n)[\w.-]{1,60})[,;](?=[^,;\s]+(?:\r?\n|$))| {0,60}[│\t]| {1,60}\||\|(?= )) {0,60}`?([^\s|│`]{1,4000})(?=`? {0,60}(?:[|│\t\r\n]|$))/y;

/** A flag in a YAML list of arguments. */
const NEXT_WORD = /(?<=- ["']?--?[\w-]{1,60})["']?\r?\n {0,40}- ["']?([^\s"']{1,400})/y;

function takeEnd(label: Label, pattern: RegExp, role = label.role): boolean {
  const match = matchAt(pattern, label.text, label.end);
  const end = label.end + (match?.[0].length ?? 0);
  return match !== null && add(label, end - lastGroup(match).length, end, role);
}

/** Markup, pairs, calls, table rows and flags. */
function takeOtherSyntax(label: Label): boolean {
  const { text, start, end, role } = label;
  const before = charactersBefore(text, start, 60);
  if (
    /<(?:\w+:)?$|(?:name|key|id|class)=["']$/.test(before) &&
    takeEnd(
      { ...label, end: /["']/.test(text[end]) ? end + 1 : end },
      ELEMENT,
      /<$|:$|(?:name|key)=.$/.test(before) ? role : unsure(role),
    )
  )
    return true;
  if (/[<:]/.test(text[end]) && !/<th\b[^<>]*>$/.test(before) && takeEnd(label, NEXT_ELEMENT)) return true;
  if (NAME_SIBLING.test(before)) {
    if (takeEnd(label, VALUE_BELOW)) return true;
    const sibling = matchAt(VALUE_SIBLING, text, end)?.[0];
    if (sibling) return takeValue(label, end + sibling.length, false);
    const tag = charactersBefore(text, start, 320);
    const earlier = VALUE_BEFORE.exec(tag);
    const from = start - tag.length + (earlier ? earlier.index + earlier[1].length : 0);
    if (earlier) return add(label, from, from + earlier[2].length);
  }
  const argument = matchAt(ARGUMENT, text, end)?.[0];
  const quoted = argument && quotedAt(text, end + argument.length);
  if (quoted) {
    const isSetter = /\.|^ ?\(/.test(argument)
      ? /^(?:set|with)|^password$/i.test(text.slice(start, end).replace(/.*\./, '')) || argument.includes('.')
      : /(?:define|set\w*|put|add\w*|fill|type|header)\(\s*["'][^"']*$/i.test(before);
    const given = text.slice(quoted.start, quoted.end);
    const isName = /^_?[A-Za-z_]+\d?$/.test(given) && !isRandom(given) && !/^[a-z]{13,}$/.test(given);
    if (isSetter || !isName) add(label, quoted.start, quoted.end, isSetter ? role : unsure(role));
    return true;
  }
  if (findInColumn(text, start, end, role, label.hits) || findInRows(text, start, end, role, label.hits)) return true;
  if (takeEnd(label, CELL, unsure(role)) || takeEnd(label, NEXT_WORD, unsure(role))) return true;
  const space = matchAt(/(?:["'}](?= +["']| {2})|)[ \t]{1,60}(?![-\s])/y, text, end)?.[0];
  if (!space) return false;
  const isFlag = /(?:^|[\s"'])--?$/.test(before);
  const isDirective =
    /(?:ENV|ARG|setenv|setx|SetEnv|define|set(?: -\w+)?) $/.test(before) && /_|^[A-Z]+$/.test(text.slice(start, end));
  const next = matchAt(BARE, text, end + space.length)?.[0] ?? '';
  if (isFlag || isDirective)
    return (
      !STOP_WORDS.has(next.toLowerCase()) &&
      !/^[A-Z_]+$/.test(next) &&
      takeValue(label, end + space.length, isFlag && text[end + 1] !== ' ' && role === 'password')
    );
  const literal = text.slice(start, end).toLowerCase() !== 'pass' && quotedAt(text, end + space.length);
  if (literal)
    return add(
      label,
      literal.start,
      literal.end,
      role === 'password' && !/for|the|a /.test(before.slice(-4)) ? role : unsure(role),
    );
  if (/^(?:requirepass|masterauth)$/.test(text.slice(start, end))) return takeValue(label, end + space.length, true);
  // A name and a value alone on their line, as many configuration files have them.
  const isAlone =
    /(?:^|\n)[ \t]*(?:\$\{)?$/.test(before) && /^;?(?:\r?\n|$)/.test(text.substr(end + space.length + next.length, 2));
  const value = next.replace(/;$/, '');
  const isSure =
    role === 'password' &&
    /^[a-z]{10,}$|^[a-z]+(?:-[a-z\d]+){2,}$/.test(value) &&
    echoes(value) &&
    /^[a-z_]+$|^[A-Z_]+$/.test(text.slice(start, end));
  return isAlone && add(label, end + space.length, end + space.length + value.length, isSure ? role : unsure(role));
}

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
const SECOND_WORD = /^(?:keys?|tokens?|codes?|phrase|words|number|answer|secret|passe|sandi|no)$/i;

const COOKIE_LINE = /.{0,8000}?(?=\bcookie[:=]|$)/imy;
const MORE_WORDS = / [a-z]+ [a-z]|[.,] [A-Za-z]+ [a-z]/y;

function readLabel(label: Label): void {
  const { text, start, end, role } = label;
  // Most of these words stand in a sentence, where no syntax applies.
  const inSentence =
    matchAt(MORE_WORDS, text, end) &&
    (text[start - 1] === ' ' || start === 0) &&
    !/[_-]|pass$/.test(text.slice(start, end));
  if (inSentence && role !== 'phone' && role !== 'ssn' && role !== 'card')
    return void findInProse(text, start, end, role, label.hits);
  const join = matchAt(JOIN, text, end);
  const at = end + (join?.[0].length ?? 0);
  if (role === 'cookie') {
    const line = matchAt(COOKIE_LINE, text, at)?.[0] ?? '';
    const quote = /["']/.exec(text[label.start - 1] + line.slice(0, 2))?.[0];
    const closing = quote ? line.indexOf(quote, 2) : -1;
    if (join || /^ ["']?\S+=/.test(line)) findCookies(text, at, at + (closing < 0 ? line.length : closing), label.hits);
    if (!join && takeOtherSyntax(label)) return;
  }
  if (join) {
    const isDefault = join[2] === ':' && text[at] === '-' && text.startsWith('${', label.start - 2);
    if (isDefault) return void takeEnd(label, /:-([^}\s]{1,200})/y);
    if (text[at] === '/' && text[at + 1] === '/') return;
    if (text[at] === '<' && takeEnd(label, NEXT_ELEMENT)) return;
    if (takeLines(label, at) || takeValue(label, at, join[2] === '=' && join[1] + join[3] === '')) return;
  } else if (takeOtherSyntax(label)) return;
  if (role === 'phone' || role === 'ssn' || role === 'card') {
    takeEnd(label, /[^\d\n+(]{1,24}(\+?\(?\d(?:[ ()./-]{0,2}\d){6,18})(?![\w-])/y);
  } else if (role !== 'memory' && role !== 'webhook') findInProse(text, label.start, end, role, label.hits);
}

/** Reads the name around a cue and takes its value. Returns where the name ends. */
export function findLabelled(text: string, cue: number, hits: Hit[]): number {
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
  if (text[start - 1] === '\\' && /[nrt]/.test(text[start])) start++;
  while (text[start] === '-' || text[start] === '.') start++;
  while (text[end - 1] === '-' || text[end - 1] === '.') end--;
  const name = text.slice(start, end);
  // What a method takes is told by its own name, not by that of its object.
  let { role } = nameOf(text[end] === '(' ? name.slice(name.lastIndexOf('.') + 1) : name);
  if (SECOND_WORD.test(name)) {
    const first = matchAt(FIRST_WORD, text, start)?.[1] ?? '';
    const joint = nameOf(first + name).role;
    if (
      joint !== 'none' &&
      !(role === 'likely' && joint === 'secret' && !/^(?:api|access|auth|bearer|refresh|session|bot)/i.test(first)) &&
      !(joint === 'likely' && role !== 'none' && !/^(?:network|serial|setup|product|activation)/i.test(first))
    )
      role = joint;
  } else if (/^(?:card|security|phone)$/i.test(name) && /^ (?:number|no)\b/i.test(text.substr(end, 8))) {
    return findLabelled(text, end, hits);
  }
  // Two everyday words that are credentials in one setting only.
  if (/^pass$/i.test(name) && matchAt(/ = "[^\s"_]{8}/y, text, end)) role = 'password';
  else if (/^pass$/i.test(name) && nameOf((matchAt(FIRST_WORD, text, start)?.[1] ?? '') + name).role === 'none')
    role = 'none';
  if (name === 'key' && matchAt(/(?<=(?:^|\n|--)key)(?:: | ?= ?| )[\da-f-]{36}\b/y, text, end)) role = 'likely';
  const count = hits.length;
  if (
    isSensitive(role) &&
    !matchAt(
      /(?<=\barn:[^\s"'=]{0,66}:)|(?=[\w-]{1,90}: \w{40}\b)(?<=CHECKSUMS:\n(?: .{1,99}\n){0,40} {1,9})|(?<=--- )PASS|(?<=\/etc\/)passwd/y,
      text,
      start,
    )
  )
    readLabel({ text, start, end, role, hits });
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
