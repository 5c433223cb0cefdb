import { matchAt } from '../../../src/model/search.ts';
import { credential, type Hit, hitAt, RANK } from '../hit.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { wordShare } from '../judge/words.ts';
import { eachMatch } from '../text.ts';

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
  ['telegram-token', 'a Telegram bot token', /\d{8,10}:AA[\w-]{30,}/],
  ['jwt', 'a JSON Web Token', /(?<![_-]eyJ[\w-]{0,40})eyJ[\w-]{8,2000}\.[\w-]{2,}(?:\.[\w-]*){1,3}(?<!\.)/],
  ['huggingface-token', 'a Hugging Face token', /(?:hf|api_org)_[A-Za-z\d]{30,}/],
  ['langsmith-key', 'a LangSmith key', /lsv2_\w{20,}|ls__\w{24,}/],
  ['logfire-token', 'a Logfire token', /pylf_v\d_\w{20,}/],
  [
    'ai-key',
    "an AI provider's key",
    /(?:gsk_|r8_|pplx-|xai-|nvapi-|tvly-|csk-|fw_|pcsk_|jina_|e2b_|tgp_v1_|pa-|sk_)[\w-]{24,}|fc-[\da-f]{32}/,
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
/** A shape is a whole word, except after the `bot` of Telegram's URLs. */
const ANY_SHAPE = new RegExp(
  `(?<![A-Za-z\\d](?<!bot(?=\\d)))(?:${SHAPES.map((row) => `(${row[2].source})`).join('|')})(?![A-Za-z\\d])`,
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
    const isName = wordShare(found) > 0.6 && !/[A-Za-z\d]{20}/.test(found);
    if (isName || isPlaceholder(found)) return;
    hits.push(hitAt(text, from + match.index, from + match.index + found.length, rule));
  });
  return from + word.length;
}
