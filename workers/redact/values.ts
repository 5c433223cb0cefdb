import { credential, doubtful, type Hit, hitAt, MASK, RANK, type Rule } from './hit.ts';
import { isSensitive, nameOf, type Role, splitWords } from './names.ts';
import { PERSONAL } from './personal.ts';
import { hasTradeWord, isCommon, KEYWORDS, STOP_WORDS, WEAK_PASSWORDS, wordShare } from './words.ts';

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
export const HEX = /^(?:0x)?[\da-f]+$/i;
/** Ids that providers make. They are random, and open nothing. */
export const PROVIDER_ID =
  /^(?:call|msg|toolu|srvtoolu|mcptoolu|tooluse|tool|chatcmpl|cmpl|gen|resp|req|run|step|thread|asst|file|vs|vsfb|fc|fco|rs|ws|ig|ctc|mcp|mcpl|mcpr|item|evt|event|conv|sess|ses|span|trace|group|batch|msgbatch|ftjob|org|proj|user|usr|acct|cus|ch|pi|pm|sub|si|in|price|prod|txn|re|tr|po|cs|seti|ord|order|inv|job|task|doc|dpl|prj|team|cntr|container|aitxt|aiobj|id|fp|pk|adk|lc|prt|wf|rec|node|sha\d+|md5|toolcall)[_-]/i;

const REFERENCE = [
  /^(?:\$\{.*\}?|\$\(.*|\$[A-Z][A-Z_]{3,}[@:/].*|\$[A-Z_][A-Z\d_]*|\$[a-z_][A-Za-z_]*|\$\d|\$env:\w+|[%@]\w+[%@]|(?:%(?:\(\w+\))?[sdvq]\W?)+|[#%]\{.*\}#?|\(\(.*|[[@=]?\{?[A-Za-z_.:]{3,}\(["'].*[)\]}]|[\^~<>=v ]{0,3}\d{1,3}\.\d{1,3}\.(?:\d{1,3}|x)(?:-[a-z][\w.]*)?|\{\{.*|\{[\w.[\]'"() ]*(?:![rs])?\}|<[^<>]*>|<%.*|\[[A-Za-z][\w .:'-]*\]|\([a-z ]+\)|__[A-Z_]+__|`.*`)$/s,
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

/** Says where a credential is kept or typed, or what state it is in. */
function describesOne(value: string): boolean {
  if (/^\d{4}-\d\d-\d\dT[\d:.Z+-]+$|^workspace:|^\$[a-z]+(?:-\w{1,12})+$/.test(value)) return true;
  if (!/^[#.]?[A-Za-z]+(?:[-_ ./:#=[]+[A-Za-z]+)+\]?$/.test(value)) return false;
  const words = splitWords(value);
  return (
    words.every((word) => KEYWORDS.has(word) || STOP_WORDS.has(word)) ||
    (/^(?:from|via)[-_ ]\w+$|[-_](?:input|field|label)$/.test(value) && hasTradeWord(value)) ||
    (/^#|[[:].*[/=]|\/.*[/#]/.test(value) && hasTradeWord(value) && wordShare(value) > 0.6)
  );
}

/** A reference, a mask, a path or a word such as `null`. */
export function isPlaceholder(value: string): boolean {
  if (value.startsWith(MASK)) return true;
  if (value.length > 300) return false;
  if (!/[\p{L}\d]/u.test(value)) return value.length < 8 || new Set(value).size < 4;
  if (/^\s{2}|: $/.test(value)) return true;
  if (value.length < 14 && KEYWORDS.has(value.replace(/[!?]$/, '').toLowerCase())) return true;
  if (REFERENCE.some((pattern) => pattern.test(value)) || describesOne(value)) return true;
  if (/your|insert|replace|paste|enter|put|here|placeholder|redacted/i.test(value) && ASKS_FOR_ONE.test(value))
    return true;
  if (/xxx|XXX|\*\*\*|•|\.\.\.|…/.test(value) && MASKED.test(value)) return true;
  // The name of a variable or of a header.
  if (
    /^(?:(?:[@A-Za-z-]+\/)*[A-Z]+(?:_[A-Z]+\d?)+|[Xx](?:-[A-Za-z]+\d?)+|(?:[A-Z][a-z]+){2,}(?:Credential|Key|Token)|Authorization)$/.test(
      value,
    )
  )
    return isSensitive(nameOf(value).role);
  if (value.length >= 12 && value.endsWith(value[value.length - 1].repeat(12)))
    return value.length < 80 && /^(?:[\w-]{0,12}[-_])?(.)\1+$/.test(value);
  return PATH.test(value) && (/^[~.]|\.[a-z]{2,4}$/.test(value) || !isRandom(value));
}

export function isProse(value: string): boolean {
  if (!value.includes(' ')) return false;
  const words = value
    .slice(0, 300)
    .toLowerCase()
    .split(/[\s,.:;!?()]+/);
  const stops = words.filter((word) => STOP_WORDS.has(word) || KEYWORDS.has(word)).length;
  return (
    stops > 0 &&
    (stops * 3 > words.length ||
      (stops > 1 && words.length > 4 && stops * 5 > words.length) ||
      /pass|key|token|secret/i.test(value))
  );
}

export function isRandom(value: string): boolean {
  if (value.length < 16 || /\s/.test(value)) return false;
  if (UUID.test(value)) return true;
  if (HEX.test(value)) return /[a-f]/i.test(value);
  if (/^\d{4,6}(?:-\d{4,6}){4,}$/.test(value)) return true;
  if (!/[A-Za-z]/.test(value) || /^\d{4}-\d\d-\d\d|:\/\/|[A-Z][a-z]{4,9}Key$/.test(value)) return false;
  const longest = value
    .slice(0, 400)
    .split(/[-_.:/]/)
    .reduce((best, part) => (part.length > best.length ? part : best));
  return longest.length >= 10 ? wordShare(longest) < 0.55 && /\D/.test(longest) : wordShare(value) < 0.25;
}

/** Longer than words are, without the ending of a long word or a part that names give themselves. */
const RUN_TOGETHER =
  /^(?:\w+[:/])?(?!.*(?:pass|secret|token|key|auth|name|config|serv|search|manag|cloud|crypt))[a-z]{13,40}(?<!(?:[st]ion|[ae]nt|ing|ed|ble|ly|it(?:y|ie)|ive|al|ou|[ae]nce|ure|ize|ship|ic)s?)$/;

/** Not a word or an identifier: letters with digits or signs, letters at random, or words run together. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 6 || /\s|^[a-z]+\?$/.test(value) || !/\p{L}/u.test(value)) return false;
  return (
    /\d|[!@#$%^&+=?~]|\w\*+\w|^\w+\*$/.test(value) ||
    RUN_TOGETHER.test(value) ||
    (value.length >= 8 && /^[\w./-]+$/.test(value) && wordShare(value) < 0.45)
  );
}

/** Equal groups of letters and digits, as app passwords and recovery codes are handed out. */
export const GROUPS = /(?:[A-Za-z\d]{4} ){3,7}[A-Za-z\d]{4}\b/;
export const isGrouped = (value: string): boolean =>
  GROUPS.exec(value)?.[0] === value && !isProse(value) && wordShare(value) < 1;

/** Spelled as password rules demand. */
export const looksStrong = (value: string): boolean =>
  value.length >= 8 &&
  /[A-Z]/.test(value) &&
  /[a-z]/.test(value) &&
  /\d/.test(value) &&
  !/\s/.test(value) &&
  !isTechnical(value);

/** Words with digits for letters, as in `Midn1ght.Run`. */
export const hasDigitsForLetters = (word: string): boolean =>
  /[A-Za-z][0134][a-z]{2}/.test(word) &&
  wordShare(word.replace(/[0134](?=[a-z])/g, 'e')) > 0.7 &&
  !/[3_]/.test(word.slice(0, 2));

/** Everyday words with a number at the end, as people make passwords up. */
export const looksChosen = (value: string): boolean =>
  value.length <= 32 &&
  /^[A-Za-z]{4,}(?:[-_.&!#*+@][A-Za-z]{3,}){0,3}[-_.&!#*+@]?(?!0)\d{1,4}[!#*$]?$/.test(value) &&
  /^(?![a-z]+\d$).*[a-z].{4,}[a-z]/.test(value) &&
  wordShare(value) > 0.6 &&
  !hasTradeWord(value) &&
  !isTechnical(value);

/** Plain words joined as a resource, a setting or a state is named. */
const isNameOfThing = (value: string) =>
  /^(?=.*_)[A-Z]{1,12}(?:_[A-Z]{2,12})*_?\d$/.test(value) ||
  (/^[a-z]{2,14}\d?(?:[-_./:](?:[a-z]{2,14}|(?:v|prod)?\d))+$/.test(value) &&
    hasTradeWord(value) &&
    wordShare(value) > 0.5);

const TECHNICAL =
  /^(?:0x[\da-f]{2,12}|[\w@/-]+[@/]\d+\.\d+\.[\w.-]+|[v^~<>=]{0,2}\d+(?:\.\d+)+[\w.+-]*|\d{4}-\d\d-\d\d\S*|\d+(?:[.,]\d+)?[-+/]?[a-z%]{1,10}|[A-Z]{2,10}-\d[\d-]*|(?:sha|md|aes|rsa|hs|rs|es|ed|x|utf|base|pbkdf|argon|[bs]crypt|oauth|pkcs|tls|ssl|http|ipv|ec|int|uint|float|wpa|fido|rfc|iso|scram|chacha|secp|gpt|claude|gemini|llama|python|win|k|cl|o)[-_/v]?(?:sha-?)?\d{1,5}[a-z]{0,2}\d?(?:[-_.][\w.-]{1,22})?|[a-z]+:\/\/.*|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::[\w.-]*\/[\w./-]+)?|[\w./-]+\.(?:[jt]sx?|py|go|rs|rb|java|json|ya?ml|toml|txt|md|pem|key|env|sh|conf|cfg|ini|log|csv|html|com|org|net|io|internal|local|p12|pfx|jks)(?::\d+)*|[a-z]+(?:-[a-z]+)+-\d|[\w.]+\(.*\)?|--?[a-z][\w-]*(?:=.*)?|(?:ctrl|alt|cmd|shift)\+.*|[#@][\w-]+)$/i;

const EXPRESSION =
  /^[^!@#]*[()[\]][^!@#]*$|^~?\w+(?:\.[\w-]+){2,}$|^\w+=|^[\w.-]+(?:\/[\w.:-]+)+$|^[a-z]+(?:_[a-z]+)+(?:_?(?:sha)?\d{1,3})?$/;

/** A version, date, algorithm, address, file or id: things that stand near a credential's name. */
export function isTechnical(value: string): boolean {
  if (value.length > 200) return false;
  if (
    PROVIDER_ID.test(value) ||
    /^[a-z-]+-v\d$|^[A-Z]{3,5}(?:-[a-z\d]{4}){3}$|Hmac[A-Z]|SHA-?(?:1|256|384|512)|Padding|AES-?[_12]|^\W?\w*[a-z\d]{3}(?:Key|KeyPair|Error|Exception|Hasher|Field|Payload|Provider|Client|Service|Handler|Encoder)(?:V\d)?$/.test(
      value,
    ) ||
    (TECHNICAL.test(value) && !/^\w{16,}$|^\d+(?=[A-Za-z]{5,}$).*[a-z][A-Z]/.test(value))
  )
    return true;
  return EXPRESSION.test(value) && wordShare(value) > 0.6;
}

export const PASSWORD = credential('password', 'Value of a name that means a password');
const SECRET = credential('secret', 'Value of a name that means a key, token or secret');
const PIN = credential('code', 'Value of a name that means a PIN or one-time code');
export const URL_TOKEN = credential('url-token', 'Token or signature in a URL', RANK.context);
export const COOKIE = credential('cookie', 'Value of a cookie');
const DOUBT = doubtful('Random-looking value of a name that may mean a credential');

const isPattern = (value: string) => /\(\?[:<!=i]|a-z[\dA_\]]|\\[bdsw][*+\]]/.test(value);

/** The rule by which a value goes, given the role of the name that it surely belongs to. */
export function ruleFor(role: Role, value: string): Rule | undefined {
  if (isPlaceholder(value)) return undefined;
  switch (role) {
    case 'password':
      // The caption of a form's field, in any language.
      if (/^\p{Lu}?[\p{Ll}\p{Lo} ]+$/u.test(value) && !/^[a-z]+$/.test(value) && nameOf(value).role === 'password')
        return undefined;
      return value.includes(' ') &&
        /passwor|de passe|contrase|senha|charac|changed|field|required|invalid/i.test(value) &&
        (isProse(value) || /^\p{Lu}[\p{L} ]+[?:.]?$|\d days/u.test(value))
        ? undefined
        : PASSWORD;
    case 'secret':
      return value === 'default' ||
        (isNameOfThing(value) && /\b(?:cred(?:ential)?s|tls|cert)\b|^pending|required$/.test(value)) ||
        isProse(value) ||
        isPattern(value) ||
        /^https?:\/\/|^\d{1,3}$|^[\^~]\d|^(?!Secret$|Password$|Test$|Admin$)[A-Z][a-z]{2,9}(?: [A-Za-z]+){0,2}$|^[a-z-]+(?:\/[a-z_-]+)+$/.test(
          value,
        )
        ? undefined
        : SECRET;
    case 'likely':
      if (
        (WEAK_PASSWORDS.has(value) && !/^(?:default|public|private|user|example)$/.test(value)) ||
        isRandom(value) ||
        isGrouped(value) ||
        /^(?!1\d{9}(?:\d{3}|\d{6,9})?$|20\d{6}$)\d{8,}$/.test(value)
      )
        return isPattern(value) ? undefined : SECRET;
      return ((looksMadeUp(value) && !isTechnical(value) && !isNameOfThing(value)) ||
        RUN_TOGETHER.test(value) ||
        looksStrong(/^[a-z\d]+\/(\w+)$/.exec(value)?.[1] ?? '')) &&
        !isPattern(value)
        ? SECRET
        : undefined;
    case 'maybe':
      if (/^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(value) && !isProse(value)) return DOUBT;
      if (looksChosen(/^[\w.@-]+:(.+)$/.exec(value)?.[1] ?? '')) return DOUBT;
      return isRandom(value) &&
        !UUID.test(value) &&
        !isTechnical(value) &&
        !/^(?:[\dA-F]{16}|[\dA-F]{40}|[A-Z]{14}-[A-Z]{10}-[A-Z])$|\.\w{2,5}$|\/.*[-_]|[:([]|[a-z]{3}[-_][\da-f]{16,}$/.test(
          value,
        )
        ? DOUBT
        : undefined;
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

export const SCHEME =
  /^(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|Negotiate|NTLM|SSWS|Splunk|JWT|OAuth|DPoP|SharedKey|GenieKey|[\w-]+-(?:key|token)|[a-z-]{2,30}(?= \S{16})) +(?=\S+$)/i;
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

/** Whether a value is distinctive enough to be hidden wherever it occurs. */
export function echoes(value: string): boolean {
  if (value.length < 6 || WEAK_PASSWORDS.has(value.toLowerCase())) return false;
  if (/^\d+$/.test(value)) return !/000$|^(\d)\1+$/.test(value);
  if (!/^[A-Za-z_ .-]+$/.test(value)) return !/^\d{4}-\d\d-\d\d/.test(value);
  if (splitWords(value).length > 1) return !isCommon(value);
  return value.length >= 8 && !isCommon(value) && !/(?:tion|ment|ing|ed|ble|ly|ity)s?$/.test(value);
}

const CODE =
  /^[!(*&]?[A-Za-z_$@:][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<](?:$|[-:"'\w$.]*(?:[)\]>,.(]|(?<=[a-z]{3})=|$))|!?$)/;

/** Without the punctuation of the sentence, list or call around it. */
export function trimmed(value: string): string {
  let end = value.length;
  for (; end > 0; end--) {
    const opener = '([{<'[')]}>'.indexOf(value[end - 1])];
    if (opener ? value.lastIndexOf(opener, end) >= 0 : !',;.:'.includes(value[end - 1])) break;
  }
  return value.endsWith('...') ? value : value.slice(0, end);
}

/** A variable, a member or a call, as opposed to a literal that was written without quotes. */
export function isCode(given: string): boolean {
  // As in Uint8Array.
  const value = given.replace(
    /(?<=int|[bB]ase|sha)\d+(?=[A-Z][a-z]{2})|(?<=_v|\.[a-z]{1,20})\d$|(?<=[a-z]{3})\d(?=\.[a-z_]{4})/,
    '',
  );
  if (!CODE.test(value) || isRandom(value.replace(/\(.*/, ''))) return false;
  if (/[([<]/.test(value))
    return !/\d\d/.test(
      value
        .slice(1)
        .replace(/[([<].*/, '')
        .replace(/64|256/, ''),
    );
  return (
    !/\d|!$/.test(value) &&
    (/[._$:]|[a-z][A-Z]/.test(value)
      ? !looksMadeUp(value.replace(/^[$!@*&]|\?(?=\.)/g, ''))
      : isSensitive(nameOf(value).role))
  );
}
