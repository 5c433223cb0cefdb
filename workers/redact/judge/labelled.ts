// Whether a value goes, once it is known to belong to a name.

import type { Category } from '../../../src/model/redaction.ts';
import { credential, doubtful, type Hit, hitAt, RANK, type Rule } from '../hit.ts';
import { nameOf, type Role } from './names.ts';
import { isPlaceholder } from './placeholders.ts';
import { isNameOfThing, isTechnical } from './technical.ts';
import { isGrouped, isProse, isRandom, looksChosen, looksMadeUp, looksStrong, RUN_TOGETHER, UUID } from './values.ts';
import { WEAK_PASSWORDS } from './words.ts';

const PASSWORD = credential('password', 'Value of a name that means a password');
const SECRET = credential('secret', 'Value of a name that means a key, token or secret');
const PIN = credential('code', 'Value of a name that means a PIN or one-time code');
export const URL_TOKEN = credential('url-token', 'Token or signature in a URL', RANK.context);
export const COOKIE = credential('cookie', 'Value of a cookie');
const DOUBT = doubtful('Random-looking value of a name that may mean a credential');

const personal = (category: Category, reason: string): Rule => ({
  kind: category,
  category,
  reason,
  rank: RANK.context,
});

export const PERSONAL = {
  email: personal('email', 'Email address'),
  phone: personal('phone', 'Phone number'),
  card: personal('card', 'Payment card number'),
  iban: personal('iban', 'IBAN with a valid check number'),
  ssn: personal('ssn', 'US Social Security number'),
  ip: personal('ip', 'Public IP address'),
  userName: personal('user-name', 'User name in a home folder path'),
};

/** A regular expression. */
const isPattern = (value: string) => /\(\?[:<!=i]|a-z[\dA_\]]|\\[bdsw][*+\]]/.test(value);

/** A form's caption or complaint, in any language. */
function isAboutPassword(value: string): boolean {
  const isWords = /^\p{Lu}?[\p{Ll}\p{Lo} ]+$/u.test(value) && !/^[a-z]+$/.test(value);
  if (isWords && nameOf(value).role === 'password') return true;
  const mentionsOne =
    value.includes(' ') && /passwor|de passe|contrase|senha|charac|changed|field|required|invalid/i.test(value);
  return mentionsOne && (isProse(value) || /^\p{Lu}[\p{L} ]+[?:.]?$|\d days/u.test(value));
}

/** A URL, a small number, a version range, a title or a path. */
const PLAIN_SETTING =
  /^https?:\/\/|^\d{1,3}$|^[\^~]\d|^(?!Secret$|Password$|Test$|Admin$)[A-Z][a-z]{2,9}(?: [A-Za-z]+){0,2}$|^[a-z-]+(?:\/[a-z_-]+)+$/;

/** Where a secret is kept, what state it is in or how one looks. */
const isAboutSecret = (value: string) =>
  value === 'default' ||
  (isNameOfThing(value) && /\b(?:cred(?:ential)?s|tls|cert)\b|^pending|required$/.test(value)) ||
  isProse(value) ||
  isPattern(value) ||
  PLAIN_SETTING.test(value);

function looksLikeCredential(value: string): boolean {
  const isWeakPassword = WEAK_PASSWORDS.has(value) && !/^(?:default|public|private|user|example)$/.test(value);
  // Not a time since 1970, nor a date.
  const isLongNumber = /^(?!1\d{9}(?:\d{3}|\d{6,9})?$|20\d{6}$)\d{8,}$/.test(value);
  if (isWeakPassword || isLongNumber || isRandom(value) || isGrouped(value)) return true;
  if (looksMadeUp(value) && !isTechnical(value) && !isNameOfThing(value)) return true;
  // The last is `user/password`.
  return RUN_TOGETHER.test(value) || looksStrong(/^[a-z\d]+\/(\w+)$/.exec(value)?.[1] ?? '');
}

/** A fingerprint, a chemical's key, a file, a path, code, or a name with a hash. */
const KEY_OF_A_THING =
  /^(?:[\dA-F]{16}|[\dA-F]{40}|[A-Z]{14}-[A-Z]{10}-[A-Z])$|\.\w{2,5}$|\/.*[-_]|[:([]|[a-z]{3}[-_][\da-f]{16,}$/;

function raisesDoubt(value: string): boolean {
  const isWalletPhrase = /^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(value) && !isProse(value);
  // The second is `user:password`.
  if (isWalletPhrase || looksChosen(/^[\w.@-]+:(.+)$/.exec(value)?.[1] ?? '')) return true;
  return isRandom(value) && !UUID.test(value) && !isTechnical(value) && !KEY_OF_A_THING.test(value);
}

/** The rule by which a value goes, given the role of the name that it surely belongs to. */
export function ruleFor(role: Role, value: string): Rule | undefined {
  if (isPlaceholder(value)) return undefined;
  switch (role) {
    case 'password':
      return isAboutPassword(value) ? undefined : PASSWORD;
    case 'secret':
      return isAboutSecret(value) ? undefined : SECRET;
    case 'likely':
      return looksLikeCredential(value) && !isPattern(value) ? SECRET : undefined;
    case 'maybe':
      return raisesDoubt(value) ? DOUBT : undefined;
    case 'pin':
      return /^(?:\d[ -]?){3,12}$|^(?=.*\d)[A-Za-z\d-]{6,40}$/.test(value) &&
        !/^\d{4}-\d\d-\d\d$|[A-Z][a-z]{3,}-[A-Z][a-z]{2}/.test(value)
        ? PIN
        : undefined;
    case 'cookie':
      return !/=./.test(value) && value.length >= 12 && looksMadeUp(value) && !isTechnical(value) ? COOKIE : undefined;
    case 'phone':
      return /^\+?(?:[ ()./-]{0,3}\d){7,15}$/.test(value) && !/^\d{4}[/-]\d\d[/-]\d\d$/.test(value)
        ? PERSONAL.phone
        : undefined;
    case 'ssn':
      return /^\d{3}[ -]?\d\d[ -]?\d{4}$/.test(value) ? PERSONAL.ssn : undefined;
    case 'card':
      return /^(?:\d[ -]?){13,19}$/.test(value) ? PERSONAL.card : undefined;
    default:
      return undefined;
  }
}

export const SCHEMES =
  'Bearer|Basic|Token|Bot|Api-?Key|Key|Negotiate|NTLM|SSWS|Splunk|JWT|OAuth|DPoP|SharedKey|GenieKey';
const SCHEME = new RegExp(String.raw`^(?:${SCHEMES}|[\w-]+-(?:key|token)|[a-z-]{2,30}(?= \S{16})) +(?=\S+$)`, 'i');
/** As Digest and AWS signatures have. Rules of their own pick the secret one. */
const HAS_PARAMETERS = /^[\w-]+ +[\w-]+=[^=]/;

/** The hit for a value that surely belongs to a name of this role. A scheme such as `Bearer` stays. */
export function labelledHit(text: string, start: number, end: number, role: Role): Hit | undefined {
  const whole = text.slice(start, end);
  if (role === 'webhook') {
    const last = /^https?:\/\/[^\s?]{1,300}\/([\w-]{16,200})$/.exec(whole)?.[1];
    return last && isRandom(last) ? hitAt(text, end - last.length, end, URL_TOKEN) : undefined;
  }
  if (role !== 'password' && (HAS_PARAMETERS.test(whole) || whole.startsWith('-----BEGIN'))) return undefined;
  const scheme = role === 'password' ? '' : (SCHEME.exec(whole)?.[0] ?? '');
  const value = whole.slice(scheme.length);
  const rule = ruleFor(scheme && /^[a-z]+$/.test(value) ? 'likely' : role, value);
  return rule && hitAt(text, start + scheme.length, end, rule, value);
}
