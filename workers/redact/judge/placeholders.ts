// What stands where a credential would, and is none.

import { MASK } from '../hit.ts';
import { isSensitive, nameOf } from './names.ts';
import { isRandom } from './values.ts';
import { hasTradeWord, KEYWORDS, STOP_WORDS, splitWords, wordShare } from './words.ts';

const REFERENCE = [
  // A variable or template in any syntax, a format string, a call, a version, or something in brackets.
  /^(?:(?:\$[{(]|\(\(|\{\{|<%).*|\$[A-Z][A-Z_]{3,}[@:/].*|\$[A-Z_][A-Z\d_]*|\$[a-z_][A-Za-z_]*|\$\d|\$env:\w+|[%@]\w+[%@]|(?:%(?:\(\w+\))?[sdvq]\W?)+|[#%]\{.*\}#?|[[@=]?\{?[A-Za-z_.:]{3,}\(["'].*[)\]}]|[\^~<>=v ]{0,3}\d{1,3}\.\d{1,3}\.(?:\d{1,3}|x)(?:-[a-z][\w.]*)?|\{[\w.[\]'"() ]*(?:![rs])?\}|<[^<>]*>|\[[A-Za-z][\w .:'-]*\]|\([a-z ]+\)|__[A-Z_]+__|`.*`)$/s,
  // Code or an address that fetches it: from the environment, the settings or a secret store.
  /^(?:required[|,]|process\.env|import\.meta|os\.(?:environ|getenv)|System\.getenv|ENV\[|env[.:(]|(?:secrets|vars?|local|data|settings|config|self|this|args|req|request)\.[A-Za-z_]|vault:|file:\/|str(?:ing)? \(|op:\/\/|arn:aws|ssm:|projects\/[\w-]+\/[a-z]+\/|!(?:Ref|Sub|GetAtt|secret|vault)\b|@Microsoft\.KeyVault|%env\(|secretref:|keyring:|ENC[[(]|(?:see|ask|same as|stored) |[$@=][A-Za-z]*\d?(?:[./][A-Za-z_]+\d?)+$|=\w+![A-Z]|[a-z.]+\.[A-Z][\w$]+@[\da-f]{5,8}$|(?!http)[a-z+]+:\/\/[\w./#-]*$)/,
  // What kind of credential it is, how large or how long it lasts, or a wallet's address.
  /^(?:(?:gpio|rsa|aes|ed|[hre]s|sha|aws|saml|oauth|m?tls)[-_]?\d{1,5}(?:[-_.][a-z\d-]{1,12})?|[\d-]{1,5}(?:[smhd]| (?:bytes|bits|minutes|hours|days|characters))|0x[\da-f]{40})$/i,
];
const ASKS_FOR_ONE =
  /^(?:[\w-]{0,16}[-_ ])?(?:your|insert|replace|paste|enter|put)(?:[-_ ][a-z_ -]*(?:\d\d[a-z_ -]+)?|(?:api|access|secret|token|key|password)[a-z]*)$|^[a-z_ -]*[-_ ](?:here|placeholder)$|redacted/i;
const MASKED =
  /^[\w-]{0,14}(?:x{6,}|\*{3,}|•{3,}|\.{3}|…)[x*•.-]*\w{0,4}$|^(?:[a-z]+[-_])*x{3,}$|^[\p{L} ]+(?:\.{3}|…)$/iu;
const PATH =
  /^(?:~|\.{1,2}|[A-Z]:)?(?:[/\\][\w.@ -]+){2,}[/\\]?$|^[~.]{0,2}\/[a-z_.-]+$|^[\w./-]+\.(?:pem|key|json|p12|pfx|jks|txt)$/;
const VARIABLE_OR_HEADER =
  /^(?:(?:[@A-Za-z-]+\/)*[A-Z]+(?:_[A-Z]+\d?)+|[Xx](?:-[A-Za-z]+\d?)+|(?:[A-Z][a-z]+){2,}(?:Credential|Key|Token)|Authorization)$/;

/** Says where a credential is kept or typed, or what state it is in. */
function describesOne(value: string): boolean {
  if (/^\d{4}-\d\d-\d\dT[\d:.Z+-]+$|^workspace:|^\$[a-z]+(?:-\w{1,12})+$/.test(value)) return true;
  if (!/^[#.]?[A-Za-z]+(?:[-_ ./:#=[]+[A-Za-z]+)+\]?$/.test(value)) return false;
  const words = splitWords(value);
  if (words.every((word) => KEYWORDS.has(word) || STOP_WORDS.has(word))) return true;
  const isOriginOrField = /^(?:from|via)[-_ ]\w+$|[-_](?:input|field|label)$/.test(value);
  const isSelectorOrPath = /^#|[[:].*[/=]|\/.*[/#]/.test(value) && wordShare(value) > 0.6;
  return (isOriginOrField || isSelectorOrPath) && hasTradeWord(value);
}

/** A reference, a mask, a path or a word such as `null`. */
export function isPlaceholder(value: string): boolean {
  if (value.startsWith(MASK)) return true;
  if (value.length > 300) return false;
  if (!/[\p{L}\d]/u.test(value)) return value.length < 8 || new Set(value).size < 4;
  if (/^\s{2}|: $/.test(value)) return true;
  if (value.length < 14 && KEYWORDS.has(value.replace(/[!?]$/, '').toLowerCase())) return true;
  if (REFERENCE.some((pattern) => pattern.test(value)) || describesOne(value)) return true;
  // In these two, the short pattern spares most values the long one.
  if (/your|insert|replace|paste|enter|put|here|placeholder|redacted/i.test(value) && ASKS_FOR_ONE.test(value))
    return true;
  if (/xxx|XXX|\*\*\*|•|\.\.\.|…/.test(value) && MASKED.test(value)) return true;
  if (VARIABLE_OR_HEADER.test(value)) return isSensitive(nameOf(value).role);
  // One character repeated.
  if (value.length >= 12 && value.endsWith(value[value.length - 1].repeat(12)))
    return value.length < 80 && /^(?:[\w-]{0,12}[-_])?(.)\1+$/.test(value);
  return PATH.test(value) && (/^[~.]|\.[a-z]{2,4}$/.test(value) || !isRandom(value));
}
