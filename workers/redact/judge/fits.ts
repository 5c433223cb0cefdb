// Whether a word in a sentence can be what a name near it means.

import { credential, RANK, type Rule } from '../hit.ts';
import { ruleFor } from './labelled.ts';
import { nameOf, type Role } from './names.ts';
import { isPlaceholder } from './placeholders.ts';
import { isCode, isTechnical } from './technical.ts';
import { HEX, isRandom, looksChosen, looksMadeUp, looksStrong, UUID } from './values.ts';
import { wordShare } from './words.ts';

const NEARBY = credential('secret', 'Looks like a credential and stands next to a word for one', RANK.context);
export const NEARBY_PASSWORD = { ...NEARBY, kind: 'password' };
export const nearbyRule = (role: Role): Rule => (role === 'password' ? NEARBY_PASSWORD : NEARBY);

/** Words that hand a value over: "is", "set to", a colon. */
export const TELLS =
  /(?:\b(?:is|was|to|be|now|s|as|are|ist|lautet|est|es|use|using|try|with|word|or|(?<=(?:ged|ord|set) )from)|^\p{L}{0,2} \p{L}{1,2} |[é:=—–>→是为為は는은-])[\s:"'`*“「(]{0,10}$/iu;
/** Words after which something else is named: "for", "user", "host". */
export const NAMES_ANOTHER =
  /\b(?:user(?:name)?|account|for|named|called|in|at|on|of|manager|by|id|version|host|branch|ticket|ending|model|bucket|table|pod)\W{0,4}$/i;
const RESOURCE_NAME = /^(?![a-z]+-[a-z]+-\d\d\d?$)[a-z]+(?:[_.-][a-z]*\d*)+$|^[A-Z\d_]+$|cred|secret|key|token|prod/;
/** A setting, a phrase such as `24h-valid`, markup, a path, a link or a URL. */
const OTHER_SYNTAX = /(?:^|[,;])[\w.-]+=[^=]|^[A-Z\d]+h?-[a-z]{5,}$|^[<{[/]|\]\(|:\/\//;

export const shortestFor = (role: Role) => (role === 'pin' ? 3 : role === 'password' ? 6 : 10);

const isCodeToType = (value: string) =>
  /^\d{3,10}$|^\d{3}-\d{3}$/.test(value) ||
  (/^(?=.*\d)[A-Za-z\d-]{6,40}$/.test(value) && !isTechnical(value) && wordShare(value) < 0.5);

/** `lead` is what stands between the name and the value. */
export function fits(role: Role, value: string, lead: string): boolean {
  const isTold = TELLS.test(lead.slice(-14)) || lead.trim() === '';
  if (role === 'pin') return isTold && isCodeToType(value);
  if (value.length < shortestFor(role) || OTHER_SYNTAX.test(value)) return false;
  if (isTechnical(value) || isCode(value) || isPlaceholder(value) || NAMES_ANOTHER.test(lead.slice(-14))) return false;
  // As in "the token with id …".
  const earlier = nameOf(/([A-Za-z][\w-]*)\W*(?:is |was )?$/.exec(lead.slice(-30))?.[1] ?? '').role;
  if (earlier === 'id' || earlier === 'opaque') return false;
  if (isRandom(value)) {
    if (role === 'password' || role === 'secret')
      return isTold || !(UUID.test(value) || HEX.test(value)) || lead.length < 24;
    return isTold && (role !== 'maybe' || lead === ' is ' || ruleFor(role, value) !== undefined);
  }
  if (role === 'password') {
    if (isTold && /^\d{6,}$|^[a-z]+(?:-[a-z]+){3,}$/.test(value)) return true;
    return looksMadeUp(value) && (isTold || looksStrong(value) || (/["'`]$/.test(lead) && looksChosen(value)));
  }
  return role !== 'maybe' && isTold && looksMadeUp(value) && !RESOURCE_NAME.test(value);
}
