import { hasMarker } from '../hit.ts';
import { remembering, wordSet } from '../text.ts';
import { splitWords } from './words.ts';

/**
 * What a name says of its value. `password` and `secret` take any value, `likely` one that looks like a
 * credential, `maybe` only a random one. The last five mark what a trace needs.
 */
export type Role =
  | 'password'
  | 'secret'
  | 'likely'
  | 'maybe'
  | 'pin'
  | 'cookie'
  | 'webhook'
  | 'phone'
  | 'ssn'
  | 'card'
  | 'memory'
  | 'none'
  | 'id'
  | 'opaque'
  | 'time'
  | 'count'
  | 'enum';

export interface Name {
  role: Role;
  /** It names a collection of credentials, each under a name of its own. */
  group: boolean;
  /** As the key of a pair such as `{ name, value }`: which half it holds. `content` is often something else. */
  half: 'name' | 'description' | 'value' | 'content' | null;
  /** What lies under it is the agent's data, not the format's. */
  payload: boolean;
  /** What lies under it is a piece of a stream. */
  delta: boolean;
  /** It holds a question or an answer: a message, a command or its result. */
  speaks: 'request' | 'message' | null;
}

export const isSensitive = (role: Role): boolean =>
  role !== 'none' && role !== 'id' && role !== 'opaque' && role !== 'time' && role !== 'count' && role !== 'enum';

export const isPersonalNumber = (role: Role): boolean => role === 'phone' || role === 'ssn' || role === 'card';

/** Where the syntax is less than sure, a password or secret must look made up. */
export const unsure = (role: Role): Role => (role === 'password' || role === 'secret' ? 'likely' : role);

export const FOREIGN_PASSWORD =
  /密码|密碼|口令|パスワード|暗証番号|비밀번호|암호|[Пп]арол[ья]|contraseña|[Hh]asło|[şŞ]ifre|lösenord|jelszó|mật khẩu|पासवर्ड|كلمة (?:المرور|السر)|סיסמה|κωδικός/;
export const FOREIGN_SECRET = /密钥|秘钥|金鑰|令牌|トークン|シークレット|キー(?![ワボ])|토큰|[Тт]окен|[Кк]люч/;

/** Words that follow a name without changing what it holds. */
const QUALIFIER = wordSet(`again b backup base clear cleartext confirm confirmation current dev development enc
  encoded header hex live local new old pem plain plaintext previous primary prod production qa raw repeat ro rw
  sandbox secondary stage staging str string test text v val value`);
/** Last words that make a name be about a credential instead of holding one. */
const ABOUT = wordSet(`age alg algorithm alias attempts audience backend budget changed class command complexity days
  description details dir disabled domain email enabled endpoint env error errors expiration expires expiry factory
  field file filename four generator helper hint history host input issuer label last len length lifetime limit
  location manager mask masked message method mode model name names output owner param path pattern placeholder policy
  prefix preview prompt provider rate reference regex region required reset ring rotation scheme scope scopes selector
  service set size source spec store strength suffix symbol timeout title ttl types uri url used user username
  validator var variable vault`);
const PASSWORD =
  /(?:pass(?:w?ord|wr?d|w|wort|phrase|code)|pword|maidenname|katasandi|psw(?:or|r)?d|psswd|kennwort|wachtwoord|motdepasse|contrasena|senha|parola|salasana|adgangskode|requirepass|masterauth|psk|mnemonic|(?:seed|recovery|secret|backup)(?:phrase|words)|(?:security|secret)answer|(?:db|ssh|smtp|mail|ftp|admin|root|user|store|key|sql|redis|proxy|bind|wifi|app|auth|login|pg|mq|ldap|vpn|sudo|become|database)(?:pass|pwd|pw))$/;
const SECRET =
  /(?:secret|(?:api|access|secret|private|priv|auth(?:entication|orization)?|consumer|signing|sign|encryption|encrypt|decryption|crypto|master|license|licence|subscription|shared|admin|hmac|jwt|aes|webhook|write|deploy|integration|functions?|recovery|unseal|ingest|sas|developer|security|wpa|wifi|sdk|symm(?:etric)?)key|authtok|authident|keybase|clientkeydata|authorization)$/;
const NOT_A_CREDENTIAL_TOKEN = wordSet(`base bos buy cache cached cancel cancellation cls color completion design end
  eos first from input last lexer mask max min native num output pad per predicted prompt quote reasoning reward sell
  sep special start stop theme to top total unexpected unk used`);
const PAGING =
  /(?:next|page|paging|pagination|continuation|sync|resume|cursor|idempotency|request|progress|delta|skip|publickey|lock)token$/;
const KEY_OF_SOMETHING = wordSet(`blob bucket cache dedup dedupe entity file foreign group hash host idempotency index
  input issue lock lookup map memory message object output partition project pub public publishable query range record
  redis row s shard site socket sort span state task trace translation unique`);
const PIN =
  /^(?:.* )?(?:pin|t?otp|cv[vc]|(?:pin|t?otp|mfa|fa|factor|sms|verification|security|access|recovery|backup|time|door|unlock|reset|login|gate|alarm|guard|safe|authenticator|activation|scratch|pairing|lock|disarm) codes?|usercode|pin number)$/;
const ID = wordSet(`arn commit guid id ids order parent ref request rev revision slug span trace tx txid uid uuid
  uuids validates`);
const OPAQUE = wordSet(`address blob boundary cert certificate challenge checksum cid continuation cursor digest
  embedding encrypted etag fingerprint folder hash hashes integrity kid md modulus nonce obfuscation oid pubkey
  receipt sha signature signatures spreadsheet sum thumbprint traceparent tracestate`);
const TIME = wordSet(`at created date duration ended latency ms nano nanos ns seconds started time timestamp ts`);
const COUNT = wordSet(`cost count firmware index seq sequence tokens usage ver version versions`);
const ENUM = wordSet(`category direction event format kind level object phase reason role state status subtype type`);
const GROUP =
  /^(?:.* )?(?:secrets?|credentials?|creds|passwords|tokens|(?:api|access|secret|security|encryption|signing|network) (?:keys|tokens)|auth|string data)$/;
/** First words of a flag, as in `has_password`, or of another kind of pass. */
const NOT_HOLDING =
  /^(?:has|is|use|no|show|ask|existing|require|requires|need|needs|forgot|allow|boarding|season|day|bus|render|prior)$/;
/** Keys that are as often ids. */
const LIKELY_KEY =
  /(?:connection|storage|session|activation|instrumentation|network|setup|serial|digest|service|server|product|role|stream|app|application|account|client)key$/;
const CREDENTIAL_WORD =
  /^(?:credentials?|creds?|auth|authentication|bearer|jwt|pat|pepper|(?:r[ow])?community|xsrf|csrf|clave)$/;
/** What OAuth and SAML exchange for a token. */
const GRANT = /(?:auth|authorization|device)code$|codeverifier$|saml(?:response|assertion)$|clientassertion$/;
const SECRET_LINK =
  /hook(?:url|uri)?$|(?:magic|reset|invite|invitation|login|signin|verification|confirmation|activation|ical)(?:link|url)$/;

/** The order matters: each test leaves the next only what it did not claim. `shouted` is for names in capitals. */
function credentialRole(words: string[], shouted: boolean): Role | undefined {
  const last = words[words.length - 1];
  const before = words[words.length - 2] ?? '';
  const joined = words.join('');
  const single = joined.replace(/s$/, '');
  if (PIN.test(words.join(' '))) return 'pin';
  if (NOT_HOLDING.test(words[0]) && before && joined !== 'requirepass') return undefined;
  // Some languages take two words for it.
  const isForeign = FOREIGN_PASSWORD.test(last) || FOREIGN_PASSWORD.exec(`${before} ${last}`)?.[0].includes(' ');
  if (PASSWORD.test(joined) || PASSWORD.test(single) || isForeign) return 'password';
  if (/^(?:pass|pwd|pw)$/.test(last)) return last !== 'pass' || (shouted && before) ? 'password' : 'likely';
  if (PAGING.test(joined)) return 'opaque';
  if (/^(?:secretid|passwordhash|(?:j|php|aspnet)sess(?:ion)?id|connectsid)$/.test(joined)) return 'likely';
  if (last === 'key' && KEY_OF_SOMETHING.has(before)) return 'id';
  if (LIKELY_KEY.test(joined)) return 'likely';
  if (SECRET.test(joined)) return 'secret';
  if (SECRET.test(single) || FOREIGN_SECRET.test(last)) return 'likely';
  if (last.endsWith('token')) {
    if (NOT_A_CREDENTIAL_TOKEN.has(before)) return 'none';
    return joined === 'token' && !shouted ? 'likely' : 'secret';
  }
  if (/^(?:access|refresh|api|auth|bearer)tokens$/.test(joined) || CREDENTIAL_WORD.test(last) || GRANT.test(joined))
    return 'likely';
  if (/(?:auth|nonce|loggedin|password|hash|signing|key|token)salt$|erlangcookie$/.test(joined)) return 'secret';
  if (SECRET_LINK.test(joined)) return 'webhook';
  if (/^cookies?$/.test(last)) return 'cookie';
  if (/keys?$/.test(last) && !/(?:mon|don|tur|hoc|whis|hot)keys?$/.test(last))
    return (shouted && before) || words[0] === 'x' ? 'likely' : 'maybe';
  if (/^(?:salt|seed|sk|session|sessid|hmac|license|ticket|access|refresh)$/.test(last)) return 'maybe';
  return undefined;
}

function roleOf(name: string, all: string[]): Role {
  const words = [...all];
  while (words.length > 1 && QUALIFIER.has(words[words.length - 1])) words.pop();
  const last = words[words.length - 1];
  const spaced = words.join(' ');
  const role = credentialRole(words, name === name.toUpperCase());
  // As in KEY_AUTH_TOKEN, which holds the name that a credential is stored under.
  if (role) return /^(?:key|pref|extra|header|param|field) \w+ /.test(spaced) ? unsure(role) : role;
  if (
    /\b(?:(?:tele|cell)?phone|mobile|cell|tel|fax|msisdn|whatsapp|telefono?)(?: (?:number|num|no|e))?s?$/.test(spaced)
  ) {
    return 'phone';
  }
  if (/\b(?:ssn|social(?: security(?: number| no)?)?)$/.test(spaced)) return 'ssn';
  if (/\b(?:(?:card|cc) ?(?:number|num|no)|credit card|pan)$/.test(spaced)) return 'card';
  if (/\bmemor(?:y|ies)(?: (?:content|context|records?|facts?|data|summary|items|entries|block))?$/.test(spaced)) {
    return 'memory';
  }
  if (ID.has(last) || /(?:trace|span|request|session|run|user)id$/.test(last)) return 'id';
  if (OPAQUE.has(last) || words[0] === 'encrypted' || /^sha\d/i.test(name)) return 'opaque';
  if (TIME.has(last)) return 'time';
  if (COUNT.has(last) || /\btoken count\b|\busage\b/.test(spaced)) return 'count';
  if (ENUM.has(last) || spaced.endsWith('operation name')) return 'enum';
  if (ABOUT.has(last) || words.length > 6) return 'none';
  // As in API_KEY_BILLING.
  for (let count = words.length - 1; count > 0; count--) {
    const inner = credentialRole(words.slice(0, count), false);
    if (inner === 'password' || inner === 'secret') return 'likely';
    if (inner === 'likely') return 'maybe';
  }
  return 'none';
}

const VALUE_KEY =
  /^(?:(?:string|int|array|parameter|option|new|old|default|current|field|header|secret)?values?|val|v|default|old|new|s)$/;
const NAME_KEY =
  /^(?:(?:parameter|option|header|field|var|variable|env|secret|setting)?(?:name|key)|k|header|field|var|variable|env|param|parameter|setting|property|option|type|path|id)$/;
const DESCRIPTION_KEY = /^(?:selector|element|label|placeholder|locator|ref|target|question|prompt|title|xpath)$/;

function halfOf(joined: string): Name['half'] {
  if (VALUE_KEY.test(joined)) return 'value';
  if (NAME_KEY.test(joined)) return 'name';
  if (DESCRIPTION_KEY.test(joined)) return 'description';
  return /^(?:text|content|data|answer|response|output|result|input|keys|plaintext)$/.test(joined) ? 'content' : null;
}

const PAYLOAD = /^(?:inputs?|outputs?|arguments|args|result|content|parameters|params|body|tooluseresult)$/;
export const UNNAMED: Name = { role: 'none', group: false, half: null, payload: false, delta: false, speaks: null };

const describe = remembering((name): Name => {
  const words = splitWords(name);
  if (words.length === 0 || hasMarker(name)) return UNNAMED;
  const joined = words.join('');
  const half = halfOf(joined);
  return {
    role: roleOf(name, words),
    group: GROUP.test(words.join(' ')),
    half,
    speaks: /^(?:command|cmd|arguments|(?:file)?path|query|sql|expression)$/.test(joined)
      ? 'request'
      : half === 'content' || half === 'description' || joined === 'stdout' || joined === 'message'
        ? 'message'
        : null,
    payload: PAYLOAD.test(joined),
    delta: /(?:delta|chunk|fragment)s?$|^partialjson$/.test(joined),
  };
});

/** Judges a name by its last word, so `db_password` is sensitive and `max_tokens` is not. */
export function nameOf(name: string): Name {
  return name.length > 100 ? UNNAMED : describe(name);
}

/** The role of a phrase such as "Password input field" or `input[name=password]`, wherever the word stands. */
export function roleInPhrase(phrase: string): Role {
  if (phrase.length > 200 || hasMarker(phrase)) return 'none';
  const words = splitWords(phrase);
  for (let count = words.length; count > 0; count--) {
    const { role } = nameOf(words.slice(Math.max(0, count - 2), count).join(' '));
    if (role === 'password' || role === 'secret' || role === 'pin' || role === 'ssn' || role === 'card') return role;
  }
  return 'none';
}

const NOT_IN_GROUP =
  /name|user|login|mail$|host|url|uri|region|project|scope|provider|method|scheme|description|domain|path|file|account|issuer|audience|tenant|example|pattern|title|ref$|\$/i;

/** Whether a member of a collection of credentials is one itself. */
export const isCredentialIn = (key: string): boolean =>
  (nameOf(key).role === 'none' || isSensitive(nameOf(key).role)) && !NOT_IN_GROUP.test(key);
