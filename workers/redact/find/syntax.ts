// A name and its value with no `=` or `:` between them: markup, pairs, calls, table rows and flags.

import { matchAt } from '../../../src/model/search.ts';
import { unsure } from '../judge/names.ts';
import { echoes, isRandom } from '../judge/values.ts';
import { STOP_WORDS } from '../judge/words.ts';
import { charactersBefore, lastGroup } from '../text.ts';
import { add, BARE, type Label, quotedAt, takeValue } from './assigned.ts';
import { findInColumn, findInRows } from './tables.ts';

/** `<password>…</password>`, with or without attributes. */
const ELEMENT = /(?: [^<>]{0,200})?>\s{0,80}(?:<[vV]alue>|<!\[CDATA\[)?([^<]{1,4000}?)(?=(?:\]\]>)?\s{0,80}<\/)/y;
/** `<key>password</key><string>…</string>`, and the next cell or span in HTML. */
export const NEXT_ELEMENT =
  /(?::?(?:<\/\w+>\s{0,80}){1,2}:?\s?|: ?)(?:(?:<(?:string|value|td|dd|code|span|b|strong)\b[^<>]{0,100}>\s{0,80}){1,2}|(?<=:<\/\w{1,9}> ?|>: )(?=\S+(?:<|\n|$)))([^<\n]{1,4000}?)(?=\s{0,80}<|\n|$)/iy;
/** From the name in `name="password" value="…"` up to the value. */
const VALUE_SIBLING =
  /\\?["']?(?:[^\n<>{}]{0,120}?|,?\s{1,80}|,?\r?\n[^\n{}-]{1,80}\n\s{0,80})(?<![\w-])["']?(?:(?:Parameter|string)?value|content|default|text)["']?(?: ?[:=] ?| {1,20}= | (?<=--value ))/iy;
/** What stands before the name in such a pair. */
const NAME_SIBLING =
  /(?:name|key|id|type|variable|label|field|selector|property)\\?["']? {0,20}[:= ] ?\\?["']?[#/\w]{0,40}$/i;
/** The same pair with its value first. */
const VALUE_BEFORE =
  /(\bvalue=["']|- value: ["']?|\{["']?[vV]alue["']?: ?["'])([^"'<>\n]{1,200})(?:["'][^<>{}\n]{0,100}|["']?\n +name: ["']?)$/;
/** The default in a block that declares a variable, and a part of a form. */
const VALUE_BELOW =
  /" ?\{[^{}]{0,300}?\b(?:default|value) {0,20}= ?"([^"\n]{1,400})|(?<=form-data; name="[^"]{1,99})"\r?\n(?:Content-.{1,80}\r?\n)?\r?\n([^\r\n]{1,4000})/y;
/** Up to the literal in `set("password", "…")`, `password("…")` or `env.PASSWORD || "…"`. */
const ARGUMENT =
  /(?:(?<=\{\w{1,40}), (?:<<)?|["'\]]{1,3}\)?(?:, {0,20}| ?\|\| ?| ?\?\? ?| or |\)?\.(?:fill|type|send_?[kK]eys|setValue)\()| ?\(| ?(?:\|\||\?\?) ?)(?=[bru]?["'`])/y;
/** The next cell of a row that begins with the name. */
const CELL =
  /[*`]{0,2}(?:(?<=(?:^|\n)[\w.-]{1,60})[,;](?=[^,;\s]+(?:\r?\n|$))| {0,60}[│\t]| {1,60}\||\|(?= )) {0,60}`?([^\s|│`]{1,4000})(?=`? {0,60}(?:[|│\t\r\n]|$))/y;

/** A flag in a YAML list of arguments. */
const NEXT_WORD = /(?<=- ["']?--?[\w-]{1,60})["']?\r?\n {0,40}- ["']?([^\s"']{1,400})/y;
/** What a Pydantic error quotes below the field's name. */
const REJECTED_INPUT = /\n {2}[^\n]{1,200}input_value='([^'\n]{1,400})/y;

/** Takes the last group of a pattern that begins where the name ends, and ends with that group. */
export function takeEnd(label: Label, pattern: RegExp, role = label.role): boolean {
  const match = matchAt(pattern, label.text, label.end);
  const end = label.end + (match?.[0].length ?? 0);
  return match !== null && add(label, end - lastGroup(match).length, end, role);
}

function takeFromMarkup(label: Label, before: string): boolean {
  const { text, end, role } = label;
  if (/<(?:\w+:)?$|(?:name|key|id|class)=["']$/.test(before)) {
    // An id or a class may only style what stands near a credential.
    const isSure = /<$|:$|(?:name|key)=.$/.test(before);
    if (takeEnd({ ...label, end: /["']/.test(text[end]) ? end + 1 : end }, ELEMENT, isSure ? role : unsure(role)))
      return true;
  }
  return /[<:]/.test(text[end]) && !/<th\b[^<>]*>$/.test(before) && takeEnd(label, NEXT_ELEMENT);
}

/** None when the name is in no pair. */
function takeFromPair(label: Label, before: string): boolean | undefined {
  if (!NAME_SIBLING.test(before)) return undefined;
  if (takeEnd(label, VALUE_BELOW)) return true;
  const { text, start, end } = label;
  const sibling = matchAt(VALUE_SIBLING, text, end)?.[0];
  if (sibling) return takeValue(label, end + sibling.length, false);
  const tag = charactersBefore(text, start, 320);
  const earlier = VALUE_BEFORE.exec(tag);
  if (!earlier) return undefined;
  const from = start - tag.length + earlier.index + earlier[1].length;
  return add(label, from, from + earlier[2].length);
}

function takeFromCall(label: Label, before: string): boolean {
  const { text, start, end, role } = label;
  const argument = matchAt(ARGUMENT, text, end)?.[0];
  const quoted = argument && quotedAt(text, end + argument.length);
  if (!quoted) return false;
  const isSetter = /\.|^ ?\(/.test(argument)
    ? /^(?:set|with)|^password$/i.test(text.slice(start, end).replace(/.*\./, '')) || argument.includes('.')
    : /(?:define|set\w*|put|add\w*|fill|type|header)\(\s*["'][^"']*$/i.test(before);
  const given = text.slice(quoted.start, quoted.end);
  const isName = /^_?[A-Za-z_]+\d?$/.test(given) && !isRandom(given) && !/^[a-z]{13,}$/.test(given);
  if (isSetter || !isName) add(label, quoted.start, quoted.end, isSetter ? role : unsure(role));
  return true;
}

/** After a flag or a directive such as `ENV`, in quotes, or alone on a line with its name. */
function takeAfterSpace(label: Label, before: string): boolean {
  const { text, start, end, role } = label;
  const space = matchAt(/(?:["'}](?= +["']| {2})|)[ \t]{1,60}(?![-\s])/y, text, end)?.[0];
  if (!space) return false;
  const at = end + space.length;
  const name = text.slice(start, end);
  const isFlag = /(?:^|[\s"'])--?$/.test(before);
  const isDirective = /(?:ENV|ARG|setenv|setx|SetEnv|define|set(?: -\w+)?) $/.test(before) && /_|^[A-Z]+$/.test(name);
  const next = matchAt(BARE, text, at)?.[0] ?? '';
  if (isFlag || isDirective)
    return (
      !STOP_WORDS.has(next.toLowerCase()) &&
      !/^[A-Z_]+$/.test(next) &&
      takeValue(label, at, isFlag && text[end + 1] !== ' ' && role === 'password')
    );
  const literal = name.toLowerCase() !== 'pass' && quotedAt(text, at);
  if (literal)
    return add(
      label,
      literal.start,
      literal.end,
      role === 'password' && !/for|the|a /.test(before.slice(-4)) ? role : unsure(role),
    );
  if (/^(?:requirepass|masterauth)$/.test(name)) return takeValue(label, at, true);
  // A name and a value alone on their line, as many configuration files have them.
  const isAlone = /(?:^|\n)[ \t]*(?:\$\{)?$/.test(before) && /^;?(?:\r?\n|$)/.test(text.substr(at + next.length, 2));
  const value = next.replace(/;$/, '');
  const isSure =
    role === 'password' &&
    /^[a-z]{10,}$|^[a-z]+(?:-[a-z\d]+){2,}$/.test(value) &&
    echoes(value) &&
    /^[a-z_]+$|^[A-Z_]+$/.test(name);
  return isAlone && add(label, at, at + value.length, isSure ? role : unsure(role));
}

/** True when the syntax has settled the matter, so that the sentence need not be read. */
export function takeOtherSyntax(label: Label): boolean {
  const before = charactersBefore(label.text, label.start, 60);
  if (takeFromMarkup(label, before) || takeEnd(label, REJECTED_INPUT)) return true;
  return (
    takeFromPair(label, before) ??
    (takeFromCall(label, before) ||
      findInColumn(label) ||
      findInRows(label) ||
      takeEnd(label, CELL, unsure(label.role)) ||
      takeEnd(label, NEXT_WORD, unsure(label.role)) ||
      takeAfterSpace(label, before))
  );
}
