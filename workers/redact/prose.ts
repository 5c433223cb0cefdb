import { charactersBefore, credential, type Hit, hitAt, MASK, matchAt, RANK } from './hit.ts';
import { nameOf, type Role } from './names.ts';
import { HEX, isCode, isPlaceholder, isProse, isRandom, isTechnical, looksMadeUp, trimmed, UUID } from './values.ts';
import { isCommon, STOP_WORDS } from './words.ts';

const NEARBY = credential('secret', 'Looks like a credential and stands next to a word for one', RANK.context);
const NEARBY_PASSWORD = { ...NEARBY, kind: 'password' };

const BREAKS = String.raw`\s"'\x60“”‘’「」，。：；、（）\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af`;
const WORD = new RegExp(`[^${BREAKS}]{1,4000}`, 'y');
/** A word that is more than letters and punctuation, or else the end of the sentence. */
const NEXT = new RegExp(
  String.raw`(?<![^${BREAKS}])(?=[^${BREAKS}]{0,40}?(?:[\d!@#$%^&+=~\x1a]|[a-z][A-Z]|-[a-z]+-[a-z]+-))[^${BREAKS}]|(\.\s(?!It|Use|Here|Try|New|The new|Please)|(?<![:?\n])\n|[。{}])`,
  'g',
);
const TELLS =
  /(?:\b(?:is|was|to|be|now|it's|as|are|ist|lautet|est|es|use|using|try|with)|[é:=—–>是为為は는은-])[\s:"'`*“「(]{0,6}$/i;
const NAMES_ANOTHER =
  /\b(?:user(?:name)?|account|for|named|called|in|at|on|from|of|by|version|host|branch|ticket|ending|model|bucket|table|pod)\W{0,4}$/i;
const TOLD_IN_QUOTES =
  /^[^\n.]{0,60}?(?:\b(?:is|to|was|be|now):?|:) (?:"([^"\n]{3,99})"|'([^'\n]{3,99})'|`([^`\n]{3,99})`|“([^”\n]{3,99})”)/;
const TOLD_PLAINLY =
  /^(?: for [^\n.,]{1,40})? is:? ([a-z]{6,30}|(?:[a-z]{3,10} ){3,23}[a-z]{3,10})(?=[.,]?(?:$|\n)|[.,] )/;
const LEADS_UP = /(?: (?:as|is|for) (?:(?:the|my|your|our|an?|its) (?:[\w-]{1,20} ){0,3})?| \((?:the |my )?)$/;

/** `lead` is what stands between the name and the value. */
function fits(role: Role, value: string, lead: string): boolean {
  const isTold = TELLS.test(lead.slice(-14)) || lead.trim() === '';
  if (role === 'pin') return isTold && /^\d{3,10}$|^\d{3}-\d{3}$/.test(value);
  if (value.length < (role === 'password' ? 6 : 10) || /^[\w.-]+=[^=]|^[<{[/]|\]\(|:\/\//.test(value)) return false;
  if (isTechnical(value) || isCode(value) || isPlaceholder(value) || NAMES_ANOTHER.test(lead.slice(-14))) return false;
  const earlier = nameOf(/([A-Za-z][\w-]*)\W*(?:is |was )?$/.exec(lead.slice(-30))?.[1] ?? '').role;
  if (earlier === 'id' || earlier === 'opaque') return false;
  if (isRandom(value)) {
    if (role === 'password' || role === 'secret')
      return isTold || !(UUID.test(value) || HEX.test(value)) || lead.length < 24;
    return isTold && !(role === 'maybe' && UUID.test(value));
  }
  if (role === 'password') {
    if (isTold && /^\d{6,}$|^[a-z]+(?:-[a-z]+){3,}$/.test(value)) return true;
    return looksMadeUp(value) && (isTold || (/[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value)));
  }
  return role !== 'maybe' && isTold && looksMadeUp(value) && !/^[a-z]+(?:[_.-][a-z]*\d*)+$|^[A-Z\d_]+$/.test(value);
}

/** A password of plain words counts only when the sentence says that this is it. */
function toldPassword(ahead: string): [number, string] | undefined {
  const quoted = TOLD_IN_QUOTES.exec(ahead);
  const match = quoted ?? TOLD_PLAINLY.exec(ahead);
  const value = match?.findLast((group) => group !== undefined);
  if (!match || !value || isPlaceholder(value) || isProse(value) || isTechnical(value)) return undefined;
  if (
    !quoted &&
    (isCommon(value) ||
      STOP_WORDS.has(value) ||
      /^\w+(?:ed|ing|ble|ly|ive|al|ent|ure|ary|ong|ect|ort|ete|ate)$/.test(value))
  )
    return undefined;
  return [match[0].lastIndexOf(value), value];
}

/** Plain conversation: the first thing in the sentence that looks like what the name from `start` to `end` means. */
export function findInProse(text: string, start: number, end: number, role: Role, hits: Hit[]): void {
  const rule = role === 'password' ? NEARBY_PASSWORD : NEARBY;
  const reach = role === 'password' || role === 'secret' ? 100 : 48;
  const ahead = text.slice(end, end + reach + 120);
  const told = role === 'password' && toldPassword(ahead);
  if (told) {
    hits.push(hitAt(text, end + told[0], end + told[0] + told[1].length, rule));
    return;
  }
  const near = ahead.slice(0, reach + 12);
  for (let next = matchAt(NEXT, near, 0); next && !next[1]; next = matchAt(NEXT, near, next.index + 1)) {
    const word = matchAt(WORD, text, end + next.index)?.[0] ?? '';
    if (word.includes(MASK)) return;
    if (next.index === 0 && /\w/.test(text[end - 1])) continue;
    const opening = /^[(*:]*/.exec(word)?.[0].length ?? 0;
    const value = trimmed(word.slice(opening).replace(/\*\*[.,]?$|\\[nrt"].*|\?$/, ''));
    const at = end + next.index + opening;
    if (!fits(role, value, text.slice(end, at))) continue;
    hits.push(hitAt(text, at, at + value.length, rule));
    return;
  }
  const lead = LEADS_UP.exec(charactersBefore(text, start, 50))?.[0];
  if (!lead) return;
  const behind = charactersBefore(text, start - lead.length, 200);
  const word = behind.slice(behind.search(/(?<!\S)\S*$/));
  const value = word.replace(/^["'`(]|["'`)]$/g, '');
  const from = start - lead.length - word.length + word.indexOf(value);
  if (fits(role, value, '')) hits.push(hitAt(text, from, from + value.length, rule));
}
