// A credential that a sentence tells: "the password for staging is …".

import { matchAt } from '../../../src/model/search.ts';
import { hitAt, MASK } from '../hit.ts';
import { fits, NAMES_ANOTHER, nearbyRule, shortestFor, TELLS } from '../judge/fits.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { isTechnical } from '../judge/technical.ts';
import { GROUPS, isGrouped, isProse, standsOut } from '../judge/values.ts';
import { isCommon, STOP_WORDS } from '../judge/words.ts';
import { charactersBefore, lastGroup, trimmed } from '../text.ts';
import type { Label } from './assigned.ts';
import { findStrongNearby } from './passwords.ts';

const BREAKS = String.raw`\s"'\x60“”‘’「」，。：；、（）\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af`;
const WORD = new RegExp(`[^${BREAKS}]{1,4000}`, 'y');
/** A word that is more than letters and punctuation, or else the end of the sentence. */
const NEXT = new RegExp(
  String.raw`(?<![^${BREAKS}])(?=[^${BREAKS}]{0,40}?(?:[\d!@#$%^&+=~\x1a]|[a-z][A-Z]|-[a-z]+-[a-z]+-)|[a-z]{13})[^${BREAKS}]|(\.\s(?!It|Use|Here|Try|New|The new|Please)|(?<![:?\n\x60])\n|[。{}])`,
  'g',
);
/** The seed of an authenticator app. */
const BASE32_GROUPS = /(?<=: )(?=.{0,19}[G-Z])(?:[A-Z2-7]{4} ){3,7}[A-Z2-7]{4}\b/;
/** Another value follows: "changed from … to …". */
const OLD_AND_NEW = /^["'`]?(?: to |,? \(?(?:was|now|not|or) )/;
const TOLD_IN_QUOTES =
  /^(?!\()[^\n.]{0,60}?(?:\b(?:is|to|was|be|now):?|:) (?:"([^"\n]{3,99})"|'([^'\n]{3,99})'|`([^`\n]{3,99})`|“([^”\n]{3,99})”)/;
const TOLD_PLAINLY =
  /^(?: for [^\n.,]{1,40}:|(?: for [^\n.,]{1,40})? is:?) ([a-z]{6,30}|[a-z]+(?:-[a-z]+){2,9}|(?:[a-z]{3,10} ){3,23}[a-z]{3,10})(?=[.,]?(?:$|\n)|[.,] )/;
/** Twelve or more words with none of grammar among them, as a wallet's phrase has. The sentence may go on. */
const TOLD_WORDS = new RegExp(
  `^[^\\n.]{0,40}?(?::| is| are)((?: (?!(?:${[...STOP_WORDS].join('|')})\\b)[a-z]{3,8}\\b){12,24})`,
);
/** As in "the password is incorrect". */
const ADJECTIVE = /^\w+(?:ed|ing|ble|ly|ive|al|ent|ure|ary|ong|ect|ort|ete|ate)$/;
/** A command or a question, and then a line with one word on it. */
const ASKING_LINE =
  /(?:[$#>%] |\b(?:echo|cat|printenv|get|print|show|read|[Ww]hat|[Ee]nter|[Yy]our|[Nn]ew|[Gg]enerated)\b)[^\n]{0,140}$/;
const ANSWER_BELOW = /^[^\n]{0,90}\n\s{0,9}(?:(?:[Uu]ser|[Hh]uman|[Cc]ustomer|A): |> )?([^\s=]{6,120}=*)(?=\r?\n|$)/;
/** A quoted value, and what joins it to a name that comes after it: a comment, a comparison or a target. */
const COMMENTED =
  /(?<=["']([^\s"']{8,200})(["'](?:[;,)]{0,2} {1,20}(?:#|\/\/|--) (?:(?:the|my|prod|db|admin|root|api|old) ){0,2}| (?:to|into|==+|->) | where \w{1,20} ?= ?'|, ?(?:for\w{1,20}: ?"|(?=[\w.]{0,40}get\w{1,30}\(\))))))/iy;
/** What joins a value to a name that comes after it: "… is my password". */
const LEADS_UP =
  /(?<=( (?:as|is|for) (?:(?:the|my|your|our|an?|its) (?:[\w-]{1,20} ){0,3})?| \((?:[\w']{1,20} ){0,3}))/y;

const take = ({ text, role, hits }: Label, at: number, value: string) =>
  hits.push(hitAt(text, at, at + value.length, nearbyRule(role)));

/** Whether so many characters with no space among them begin from `start` up to `end`. */
function hasWordOf(length: number, text: string, start: number, end: number): boolean {
  for (let first = start; first < end && first + length <= text.length; ) {
    let at = first + length - 1;
    while (at >= first && text.charCodeAt(at) !== 32) at--;
    if (at < first) return true;
    first = at + 1;
  }
  return false;
}

/** A password of plain words counts only when the sentence says that this is it. */
function toldPassword(ahead: string): [number, string] | undefined {
  const quoted = TOLD_IN_QUOTES.exec(ahead);
  const match = quoted ?? TOLD_PLAINLY.exec(ahead) ?? TOLD_WORDS.exec(ahead);
  const value = match && lastGroup(match).trimStart();
  if (!match || !value || isPlaceholder(value) || isProse(value) || isTechnical(value)) return undefined;
  if (NAMES_ANOTHER.test(match[0].slice(0, match[0].lastIndexOf(value)).slice(-14))) return undefined;
  const describesIt =
    !quoted && !value.includes(' ') && (isCommon(value) || STOP_WORDS.has(value) || ADJECTIVE.test(value));
  return describesIt ? undefined : [match[0].lastIndexOf(value), value];
}

/** The first word that fits in `ahead`, the text after the name. True when there is no more to look for. */
function findLaterInSentence(label: Label, ahead: string, reach: number): boolean {
  const { text, end, role } = label;
  const near = ahead.slice(0, hasWordOf(shortestFor(role), text, end, end + reach) ? reach : 0);
  for (let next = matchAt(NEXT, near, 0); next; next = matchAt(NEXT, near, next.index + 1)) {
    if (next[1]) break;
    const word = matchAt(WORD, text, end + next.index)?.[0].replace(/<\/.*/, '') ?? '';
    if (word.includes(MASK)) return true;
    if (next.index === 0 && /\w/.test(text[end - 1] ?? '')) continue;
    const opening = /^[(*:]*/.exec(word)?.[0].length ?? 0;
    const value = trimmed(word.slice(opening).replace(/\*\*[.,]?$|\\[nrt"].*|\?$/, ''));
    const at = end + next.index + opening;
    if (!fits(role, value, ahead.slice(0, at - end))) continue;
    take(label, at, value);
    if (!OLD_AND_NEW.test(text.substr(at + value.length, 12))) return true;
  }
  return false;
}

function findBeforeName(label: Label): void {
  const { text, start, role } = label;
  const [, noted, comment] = (role !== 'maybe' && role !== 'pin' && matchAt(COMMENTED, text, start)) || [];
  if (noted && comment && standsOut(noted) && fits(role, noted, '')) {
    take(label, start - comment.length - noted.length, noted);
  }
  const lead = matchAt(LEADS_UP, text, start)?.[1];
  if (!lead) return;
  const behind = charactersBefore(text, start - lead.length, 200);
  const word = behind.slice(behind.search(/(?<!\S)\S*$/));
  const value = word.replace(/^["'`(]|["'`)]$/g, '');
  const from = start - lead.length - word.length + word.indexOf(value);
  if (fits(role, value, '')) take(label, from, value);
}

/** Plain conversation: the first thing in the sentence that looks like what the name means. */
export function findInProse(label: Label): void {
  const { text, start, end, role } = label;
  const reach = role === 'password' || role === 'secret' ? 100 : 48;
  // Inline markup parts words as spaces do.
  const given = text.slice(end, end + reach + 120);
  const ahead = given.includes('</')
    ? given.replace(/<\/?(?:b|i|em|strong|code|kbd)>/g, (tag) => ' '.repeat(tag.length))
    : given;
  const told = role === 'password' && toldPassword(ahead);
  if (told) return void take(label, end + told[0], told[1]);
  const isLoose = role === 'maybe' || (role === 'likely' && ahead[0] !== ':');
  const grouped = isLoose ? ahead.includes(': ') && BASE32_GROUPS.exec(ahead) : GROUPS.exec(ahead);
  if (grouped && isGrouped(grouped[0]) && TELLS.test(ahead.slice(0, grouped.index)) && grouped.index < reach)
    return void take(label, end + grouped.index, grouped[0]);
  if (findLaterInSentence(label, ahead, reach + 12)) return;
  const answer = role !== 'maybe' && ahead.includes('\n') && ANSWER_BELOW.exec(ahead);
  const isAsked =
    answer && (ahead[0] === '\n' || ASKING_LINE.test(charactersBefore(text, start, 160) + text.slice(start, end)));
  if (isAsked && fits(role, answer[1], '')) take(label, end + answer[0].length - answer[1].length, answer[1]);
  if (role === 'password') findStrongNearby(label);
  findBeforeName(label);
}
