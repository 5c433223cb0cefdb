import { credential, doubtful, eachMatch, type Hit, hitAt, MASK, matchAt, RANK } from './hit.ts';
import { nameOf } from './names.ts';
import { HEX, isPlaceholder, isRandom, PROVIDER_ID, UUID } from './values.ts';
import { wordShare } from './words.ts';

/** Marker stem, what it is, and its pattern. A pattern has no capturing group and holds a run of 16 characters. */
const SHAPES: [string, string, RegExp][] = [
  ['anthropic-key', 'an Anthropic key', /sk-ant-[\w-]{20,}/],
  ['openrouter-key', 'an OpenRouter key', /sk-or-v1-\w{20,}/],
  ['langfuse-key', 'a Langfuse secret key', /sk-lf-[\w-]{20,}/],
  ['openai-key', 'an OpenAI-style key', /sk-[\w-]{20,}/],
  [
    'stripe-key',
    'a Stripe-style key',
    /[sr]k_(?:live|test|prod)_\w{10,}|whsec_[\w+/]{16,}=*|(?:pi|seti)_\w{14,30}_secret_\w{10,}/,
  ],
  ['github-token', 'a GitHub token', /gh[pousr]_\w{20,}|github_pat_\w{20,}/],
  [
    'gitlab-token',
    'a GitLab token',
    /gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|agent|imt)-[\w-]{16,}(?:\.[\w-]{2,}){0,2}|GR1348941[\w-]{20}/,
  ],
  ['aws-key-id', 'an AWS access key id', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}/],
  ['aws-token', 'an AWS session token or Bedrock key', /(?:IQoJb3JpZ2lu|FwoGZXIvYXdz|FQoGZXIvYXdz|ABSK)[\w+/]{30,}=*/],
  [
    'google-key',
    'a Google credential',
    /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}[\w-]|1\/\/0[\w-]{30,}|AAAA[\w-]{7}:APA91[\w-]{50,}/,
  ],
  ['azure-secret', 'an Azure client secret', /[\w~.]{3}\dQ~[\w~.-]{30,34}/],
  ['slack-token', 'a Slack token', /(?:xoxe\.)?(?:xox[a-z]|xapp)-[\w-]{14,}/],
  ['discord-token', 'a Discord token', /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}/],
  ['telegram-token', 'a Telegram bot token', /(?:bot)?\d{8,10}:AA[\w-]{30,}/],
  ['jwt', 'a JSON Web Token', /(?<![_-]eyJ[\w-]{0,40})eyJ[\w-]{8,2000}\.[\w-]{2,}(?:\.[\w-]*){1,3}(?<!\.)/],
  ['huggingface-token', 'a Hugging Face token', /(?:hf|api_org)_[A-Za-z\d]{30,}/],
  ['langsmith-key', 'a LangSmith key', /lsv2_\w{20,}|ls__\w{24,}/],
  ['logfire-token', 'a Logfire token', /pylf_v\d_\w{20,}/],
  [
    'ai-key',
    "an AI provider's key",
    /(?:gsk_|r8_|pplx-|xai-|nvapi-|tvly-(?:dev-|prod-)?|csk-|fw_|pcsk_|jina_|e2b_|tgp_v1_|pa-|sk_)[\w-]{24,}|fc-[\da-f]{32}/,
  ],
  [
    'package-token',
    "a package registry's token",
    /npm_[A-Za-z\d]{30,}|pypi-Ag[\w-]{30,}|rubygems_\w{40,}|dckr_(?:pat|oat)_[\w-]{20,}|oy2[a-z\d]{43}|AKCp\w{60,}/,
  ],
  [
    'mail-key',
    "a mail service's key",
    /SG\.[\w-]{16,}\.[\w-]{16,}|key-[\da-f]{32}|[\da-f]{32}-us\d{1,2}|xkeysib-[\w-]{40,}|re_\w{8}_\w{20,}/,
  ],
  ['product-key', 'a product key', /(?<!-)(?:[A-Z\d]{5}-){4}[A-Z\d]{5}(?!-)/],
  ['twilio-key', 'a Twilio key', /SK[\da-f]{32}/],
  [
    'shop-token',
    "a commerce service's token",
    /shp(?:at|ca|pa|ss)_\w{30,}|sq0(?:atp|csp)-[\w-]{20,}|EAA[A-Za-z\d]{50,}/,
  ],
  [
    'cloud-token',
    "a cloud service's token",
    /do[opr]_v1_\w{40,}|dapi[\da-f]{32}(?:-\d)?|sbp_\w{30,}|sb_secret_[\w-]{20,}|nf[pcou]_\w{30,}|fo1_[\w-]{30,}|pscale_\w{2,5}_[\w.-]{24,}|tskey-[\w-]{20,}|HRKU-[\w-]{30,}|rnd_\w{24,}|pul-[\da-f]{40}|\w{14}\.atlasv1\.[\w=-]{40,}|LTAI\w{12,20}|AVNS_[\w-]{14,}|npg_\w{12,}|sl\.[\w-]{100,}/,
  ],
  [
    'vault-token',
    "a secret store's token",
    /hv[sbr]\.[\w-]{20,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}|ops_eyJ[\w+/-]{40,}=*|AGE-SECRET-KEY-1\w{50,}/,
  ],
  [
    'monitoring-token',
    "a monitoring service's token",
    /sntry[su]_[\w+/=]{30,}|gl(?:sa|c)_[\w+/]{30,}=*|NR(?:AK|II|AA)-[\w-]{20,}|dt0c01\.\w{24}\.\w{40,}|sq[pua]_[\da-f]{40}|phx_\w{30,}/,
  ],
  [
    'app-token',
    "a work app's token",
    /lin_(?:api|oauth)_\w{30,}|(?:ntn|secret)_[A-Za-z\d]{40,}|AT[AC]TT3[\w=-]{40,}|PMAK-[\w-]{40,}|figd_[\w-]{30,}|pat\w{14}\.[\da-f]{64}|pat-(?:na|eu)\d-[\w-]{36}|sk\.eyJ[\w-]{20,}\.[\w-]{16,}|00D\w{12,15}![\w.]{40,}/,
  ],
];

const RULES = SHAPES.map(([kind, what]) => credential(kind, `Has the shape of ${what}`, RANK.shape));
const ANY_SHAPE = new RegExp(
  `(?<![A-Za-z\\d])(?:${SHAPES.map((row) => `(${row[2].source})`).join('|')})(?![A-Za-z\\d])`,
  'g',
);
const WORD_END = /[^\s"'<>,;()]*/y;
const LONGEST_PREFIX = 24;

/** Shapes in the word around a long run. Returns where that word ends. */
export function findShapes(text: string, run: number, searchedTo: number, hits: Hit[]): number {
  let from = run;
  while (from > searchedTo && run - from < LONGEST_PREFIX && /[\w.:~!/-]/.test(text[from - 1])) from--;
  const word = matchAt(WORD_END, text, from)?.[0] ?? '';
  eachMatch(ANY_SHAPE, word, (match) => {
    const found = match[0];
    const rule = RULES[match.indexOf(found, 1) - 1];
    const skip = rule.kind === 'telegram-token' && found.startsWith('bot') ? 3 : 0;
    const isName = wordShare(found) > 0.6 && !/[A-Za-z\d]{20}/.test(found);
    if (isName || isPlaceholder(found)) return;
    hits.push(hitAt(text, from + match.index + skip, from + match.index + found.length, rule));
  });
  return from + word.length;
}

export const PRIVATE_KEY = credential('private-key', 'Private key', RANK.shape);
const KEY_BLOCK = /-{4,5} ?BEGIN [A-Z\d ]{0,30}(?:PRIVATE KEY|Static key)[A-Z\d ]{0,10}-{4,5}/g;
const KEY_LINES =
  /(?:(?:\s|\\+[nr]){0,40}(?:\d+[→:|\t] ?|[#>"'] ?)?(?:[\w+/=]{16,}|[\w+/]+=+|[A-Z][\w-]+: .{1,80})["',]{0,2}){1,400}/y;
const LONGEST_KEY = 16_000;

/** The body goes. The lines around it stay, and say what it was. */
export function findPrivateKeys(text: string, hits: Hit[]): void {
  eachMatch(KEY_BLOCK, text, (match) => {
    const start = match.index + match[0].length;
    const rest = text.slice(start, start + LONGEST_KEY);
    const dashes = rest.indexOf('----');
    const isClosed = dashes >= 0 && /^-+ ?END/.test(rest.slice(dashes, dashes + 10));
    const block = isClosed ? rest.slice(0, dashes) : (matchAt(KEY_LINES, rest, 0)?.[0] ?? '');
    if (block.includes(MASK) || !/[\w+/]{16}/.test(block)) return;
    const from = /^(?:\s|\\+[nr])*/.exec(block)?.[0].length ?? 0;
    let to = block.length;
    while (/[\s\\"',]/.test(block[to - 1]) || (block[to - 2] === '\\' && /[nr]/.test(block[to - 1]))) to--;
    hits.push(hitAt(text, start + from, start + to, PRIVATE_KEY, block.slice(from, to).replace(/\\+n/g, '\n')));
  });
}

const RANDOM = doubtful('Long and random-looking, and not marked as an id or a hash');
const NAME_BEFORE = /([A-Za-z][\w.-]{0,40}(?: [A-Za-z]+)?)[\s"'`\\:=#(>*-]{1,8}(?:is |was )?$/;
const PUBLIC_BEFORE =
  /(?:ssh-\w+|ecdsa-\S+|h1:|sha\d+[:=-]|base64,|W\/"|(?:PUBLIC KEY|CERTIFICATE|SIGNATURE)[A-Z ]*-+)\s*$/i;
const HARMLESS_PARAMETER = /id$|^(?:utm_|ref)|^(?:state|v|q|list|si|after|before|start|from|page|ved|ei|usg|_gl)$/i;
/** Certificates and public keys, encrypted reasoning, content ids, wallet addresses and ULIDs. */
const PUBLIC_SHAPE =
  /^(?:sha\d+\/|MI[IG]|MF[kw]|AAAA[BCE]|gAAAAA|Qm\w{44}$|baf[yk]|bc1|[13][a-km-zA-HJ-NP-Z1-9]{32,33}$|0[\dA-HJKMNP-TV-Z]{25}$|age1|[A-Z]{1,4}_kw)/;

/** A credential of no known provider: a random run that nothing marks as an id, a hash or part of an address. */
export function findRandom(text: string, start: number, end: number, hits: Hit[]): void {
  const token = text.slice(start, end);
  // A value given to a name or a flag is suspect sooner than a word in a sentence.
  const isGiven = text[start - 1] === '=' || /^ -\w $/.test(text.substr(start - 4, 4));
  if (token.length < (isGiven ? 18 : 24) || token.length > 400 || PROVIDER_ID.test(token) || PUBLIC_SHAPE.test(token))
    return;
  const prefix = /^[a-z](?:[a-z\d]{0,11}[_-]){1,3}(?=.{20})/.exec(token)?.[0] ?? '';
  const body = token.slice(prefix.length);
  const saysSo = /(?:^|[_-])(?:sk|key|tok|token|secret|pat|api|live|private)[_-]/.test(prefix);
  const isMixed = /[a-z]/.test(body) && /[A-Z]/.test(body) && (/\d/.test(body) || body.length >= 32);
  const isPlain = body.length >= 32 && /^[A-Za-z\d]+$/.test(body) && /\d/.test(body) && !HEX.test(body);
  if (!(isMixed || isPlain || (saysSo && /^[A-Za-z\d]+$/.test(body)))) return;
  if (wordShare(body) > 0.4 || !/[A-Za-z\d]{12}/.test(body) || (!saysSo && /[\da-fA-F]{16}|AAAAAA|000000/.test(body)))
    return;
  if (/[a-z]{4}\/[a-z]{3,}\/|^\/[a-z]{3,}\//.test(token) || /^\.\w/.test(text.substr(end, 2)) || text[end] === MASK)
    return;
  const before = text.slice(Math.max(0, start - 120), start);
  if (before.endsWith(MASK) || PUBLIC_BEFORE.test(before.slice(-40)) || /(?:[\w:]\.|[\\%])$/.test(before.slice(-2)))
    return;
  const parameter = /[?&;]([\w-]{1,40})=$/.exec(before.slice(-42))?.[1];
  if (parameter ? HARMLESS_PARAMETER.test(parameter) : !saysSo && /:\/\/[^\s"']*$/.test(before)) return;
  if (/abcdefg|ABCDEFG|(?:[hvHV]-?\d+){3}/.test(token)) return;
  if (token.startsWith('//') || (before.endsWith('\n') && /^[\w+/]{58}/.test(before.slice(-61)))) return;
  const role = nameOf(NAME_BEFORE.exec(before.slice(-56))?.[1] ?? '').role;
  if (role !== 'id' && role !== 'opaque') hits.push(hitAt(text, start, end, RANDOM));
}

const GIVEN = doubtful('Random-looking value given to a client or a setting');
/** The callee, with the arguments before this one, or the variable. */
const GIVEN_TO =
  /(?<=\b(?:(\w{1,40})\(\s{0,20}((?:(?:"[^"\n]{0,99}"|'[^'\n]{0,99}'|[\w.$]{1,40}),\s{0,20}){0,2})b?["']|([A-Z][A-Z\d_]{2,60}|login)=["']?))/y;
const TAKES_A_KEY = /^(?:[A-Z]|init|start$|configure|setup|connect|login|new$|client$)|Client$/;
const TAKES_AN_ID =
  /^(?:get|find|load|delete|update|retrieve|is|equal|assert|parse|some|ok)|(?<!app)id$|hash|sha|md5|sum$|digest|error|exception|commit|account|zone|tag|head|build|release|run|job|trace|user|bytes|dec|^session/i;

/** Hex and UUIDs read as ids, except where a client is set up with one or a variable that names no id holds one. */
export function findGiven(text: string, start: number, end: number, hits: Hit[]): void {
  const given = end - start >= 24 && matchAt(GIVEN_TO, text, start);
  if (!given) return;
  const [, callee, earlier, variable] = given;
  const token = text.slice(start, end);
  const name = callee ?? variable;
  const isTaken = callee
    ? /["']/.test(text[end]) &&
      (UUID.test(token)
        ? /Client$|^init/.test(callee) && !earlier
        : TAKES_A_KEY.test(callee) || /^["'][A-Z\d]{8,}["']/.test(earlier))
    : HEX.test(token) && (token.length === 32 || /login/i.test(name));
  if (isTaken && !TAKES_AN_ID.test(name) && nameOf(name).role === 'none' && !PROVIDER_ID.test(token) && isRandom(token))
    hits.push(hitAt(text, start, end, GIVEN));
}
