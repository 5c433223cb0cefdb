// What programs write, and people do not choose as a credential.

import { isSensitive, nameOf } from './names.ts';
import { isRandom, looksMadeUp } from './values.ts';
import { hasTradeWord, wordShare } from './words.ts';

/** Ids that providers make. They are random, and open nothing. */
export const PROVIDER_ID =
  /^(?:call|msg|toolu|srvtoolu|mcptoolu|tooluse|tool|chatcmpl|cmpl|gen|resp|req|run|step|thread|asst|file|vs|vsfb|fc|fco|rs|ws|ig|ctc|mcp|mcpl|mcpr|item|evt|event|conv|sess|ses|span|trace|group|batch|msgbatch|ftjob|org|proj|user|usr|acct|cus|ch|pi|pm|sub|si|in|price|prod|txn|re|tr|po|cs|seti|ord|order|inv|job|task|doc|dpl|prj|team|cntr|container|aitxt|aiobj|id|fp|pk|adk|lc|prt|wf|rec|node|sha\d+|md5|toolcall)[_-]/i;

/** Plain words joined as a resource, a setting or a state is named. */
export const isNameOfThing = (value: string) =>
  /^(?=.*_)[A-Z]{1,12}(?:_[A-Z]{2,12})*_?\d$/.test(value) ||
  (/^[a-z]{2,14}\d?(?:[-_./:](?:[a-z]{2,14}|(?:v|prod)?\d))+$/.test(value) &&
    hasTradeWord(value) &&
    wordShare(value) > 0.5);

/** Hex, a version, a date, a quantity, a ticket, an algorithm or model, a URL, an address, a file, a call, a flag, a key. */
const TECHNICAL =
  /^(?:0x[\da-f]{2,12}|[\w@/-]+[@/]\d+\.\d+\.[\w.-]+|[v^~<>=]{0,2}\d+(?:\.\d+)+[\w.+-]*|\d{4}-\d\d-\d\d\S*|\d+(?:[.,]\d+)?[-+/]?[a-z%]{1,10}|[A-Z]{2,10}-\d[\d-]*|(?:sha|md|aes|rsa|hs|rs|es|ed|x|utf|base|pbkdf|argon|[bs]crypt|oauth|pkcs|tls|ssl|http|ipv|ec|int|uint|float|wpa|fido|rfc|iso|scram|chacha|secp|gpt|claude|gemini|llama|python|win|k|cl|o)[-_/v]?(?:sha-?)?\d{1,5}[a-z]{0,2}\d?(?:[-_.][\w.-]{1,22})?|[a-z]+:\/\/.*|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::[\w.-]*\/[\w./-]+)?|[\w./-]+\.(?:[jt]sx?|py|go|rs|rb|java|json|ya?ml|toml|txt|md|pem|key|env|sh|conf|cfg|ini|log|csv|html|com|org|net|io|internal|local|p12|pfx|jks)(?::\d+)*|[a-z]+(?:-[a-z]+)+-\d|[\w.]+\(.*\)?|--?[a-z][\w-]*(?:=.*)?|(?:ctrl|alt|cmd|shift)\+.*|[#@][\w-]+)$/i;

/** A versioned name, a reference number, a cipher suite or a class. */
const CLASS_OR_CIPHER =
  /^[a-z-]+-v\d$|^[A-Z]{3,5}(?:-[a-z\d]{4}){3}$|Hmac[A-Z]|SHA-?(?:1|256|384|512)|Padding|AES-?[_12]|^\W?\w*[a-z\d]{3}(?:Key|KeyPair|Error|Exception|Hasher|Field|Payload|Provider|Client|Service|Handler|Encoder)(?:V\d)?$/;
/** Brackets, a dotted name, an assignment, a path or snake case. */
const EXPRESSION =
  /^[^!@#]*[()[\]][^!@#]*$|^~?\w+(?:\.[\w-]+){2,}$|^\w+=|^[\w.-]+(?:\/[\w.:-]+)+$|^[a-z]+(?:_[a-z]+)+(?:_?(?:sha)?\d{1,3})?$/;

/** A version, date, algorithm, address, file or id: things that stand near a credential's name. */
export function isTechnical(value: string): boolean {
  if (value.length > 200) return false;
  if (PROVIDER_ID.test(value) || CLASS_OR_CIPHER.test(value)) return true;
  // A long run can begin like an algorithm, and digits before mixed letters are no quantity.
  if (TECHNICAL.test(value) && !/^\w{16,}$|^\d+(?=[A-Za-z]{5,}$).*[a-z][A-Z]/.test(value)) return true;
  return EXPRESSION.test(value) && wordShare(value) > 0.6;
}

const CODE =
  /^[!(*&]?[A-Za-z_$@:][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<](?:$|[-:"'\w$.]*(?:[)\]>,.(]|(?<=[a-z]{3})=|$))|!?$)/;

/** A variable, a member or a call, as opposed to a literal that was written without quotes. */
export function isCode(given: string): boolean {
  // As in Uint8Array.
  const value = given.replace(
    /(?<=int|[bB]ase|sha)\d+(?=[A-Z][a-z]{2})|(?<=_v|\.[a-z]{1,20})\d$|(?<=[a-z]{3})\d(?=\.[a-z_]{4})/,
    '',
  );
  if (!CODE.test(value) || isRandom(value.replace(/\(.*/, ''))) return false;
  if (/[([<]/.test(value)) {
    const callee = value.slice(1).replace(/[([<].*/, '');
    return !/\d\d/.test(callee.replace(/64|256/, ''));
  }
  if (/\d|!$/.test(value)) return false;
  const isCompound = /[._$:]|[a-z][A-Z]/.test(value);
  return isCompound ? !looksMadeUp(value.replace(/^[$!@*&]|\?(?=\.)/g, '')) : isSensitive(nameOf(value).role);
}
