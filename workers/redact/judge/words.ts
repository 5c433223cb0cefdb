import { isDigit } from '../../../src/model/characters.ts';
import { isLetter, wordSet } from '../text.ts';

/** Stand where a credential would, and are none. */
export const KEYWORDS = wordSet(`true false null nil none undefined nan yes no on off n/a na empty unset set missing
  required optional invalid valid expired incorrect wrong correct ok unknown hidden masked redacted removed omitted
  filtered scrubbed provided present absent enabled disabled string str int integer number bool boolean bytes any object
  text varchar char secretstr securestring bearer basic digest oauth token todo tbd placeholder include omit same-origin
  auto async await new function lambda self this not failed error denied rejected accepted changed updated unchanged reset
  rotated revoked configured sensitive encrypted always never prompt ask inherit write read required. void minimum characters confirm approved pending granted active opaque kms hashed weak strong only`);

/** Hold a sentence together, so a value with several is prose. */
export const STOP_WORDS = wordSet(`the a an is are was were be been to of for in on at by with from and or not no your
  you must should can cannot will has have had this that it its if as please enter do does did least than too when`);

export const WEAK_PASSWORDS = wordSet(`test admin root guest user demo dev pass password passwd secret changeme changeit
  default postgres mysql redis example public private qwerty letmein welcome 123456 1234567 12345678 123456789 000000`);

/** What trace formats call their own keys and enums, and other words too common to hide everywhere. */
const COMMON = wordSet(`id ids name type kind status role object event events level state reason input inputs output
  outputs error errors message messages content text value values key data result results tool tools call calls function
  arguments args kwargs model models agent agents run runs step steps span spans trace traces parent child children start
  end started ended created completed failed cancelled expired pending success ok time times timestamp at ms unix nano
  duration usage token tokens total prompt completion cached cache read creation reasoning details metadata attributes
  resource scope string int double bool array kvlist code user assistant system human ai developer session thread request
  response chain llm retriever parser generation handoff guardrail custom extra serialized dotted order tags logs fields
  process operation references ref payload schema version recorded execution validation validates valid invalid empty
  partial unknown activity mcp method direction client server internal label summary use uuid is sidechain item items
  turn context meta info count last observations observation gen otel openinference langfuse logfire json parts part
  finish stop delta index choices exception stacktrace traceback workflow group from to triggered list in progress
  action requires queued incomplete interpreter file search body log line source format invocation params lc constructor
  production development staging localhost database anonymous username administrator internal external standard
  postgresql rabbitmq keycloak grafana jenkins elastic minioadmin something anything whatever available mandatory
  credentials keychain environment variable
  aborted active additional adk aggregated annotations answer anthropic api approval artifact attachment batches begin
  blocked blocks boundary branch caller category cause changes chat checkpoint choice chunk claude codex columns
  command comment compact compacted complete config contents conversation cost costs create cwd date deferred denial
  depth description detail document documents embedding entity err exec execute exit expected failure fallback
  feedback final flags formatted framework gcp generations has head history hook http image inference instruction
  instructions instrumentation interrupted invoke lang langchain langgraph langsmith latency length library limit memory
  middleware msg names namespace node num offset open openai options out outcome page parameters patch path phase
  processes project provider pydantic query raw reasons reference refusal requests retrieval retry return rollout rows
  runtime sdk seconds seq service signal signature size snapshot spawn stderr stdout stream sub subagent subtype task
  telemetry thinking timed timeout title traceloop tracing transport truncated turns types update url usd vertex web`);

/** In lower case, from camel case, snake case or any other. */
export function splitWords(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? []).map((word) => word.toLowerCase());
}

export function isCommon(text: string): boolean {
  return splitWords(text).every((word) => COMMON.has(word) || KEYWORDS.has(word) || WEAK_PASSWORDS.has(word));
}

/** With the common words, what programs and machines are named from. People make passwords from other words. */
const TRADE = wordSet(`prod stage db app svc srv host cluster worker replica backend frontend gateway proxy auth login
  cert tls ssl creds vault store bucket queue release deploy main master primary east west linux ubuntu windows report`);

export const hasTradeWord = (text: string): boolean =>
  splitWords(text).some((word) => TRADE.has(word) || (word.length > 2 && isCommon(word)));

const VOWELS = 'aeiouy';
const CLUSTERS = `bj bl br bs bb ch ck cl cr ct cc cs dd dg dl dr ds dm ff fl fr ft gg gh gl gn gr gs ht hr kn ks ld lf lk ll lm lp
  ls lt lv mb mm mp ms ml nc nd nf ng nk nl nn ns nt nv np ph pl pp pr ps pt rb rc rd rf rg rk rl rm rn rp rr rs rt rv sc
  sh sk sl sm sp ss st sw tc th tl tp tr ts tt tw wh wn wr ws xc xp xt ai au ay ea ee ei eo ey ia ie io oa oi oo ou oy ua
  ue ui qu`;
/** Pairs of letters that are usual in words. */
const USUAL = new Uint8Array(1024);
const pairOf = (first: number, second: number) => ((first & 31) << 5) | (second & 31);
for (const pair of wordSet(CLUSTERS)) USUAL[pairOf(pair.charCodeAt(0), pair.charCodeAt(1))] = 1;
for (const vowel of VOWELS) {
  for (const consonant of 'bcdfghjklmnprstvwxz') {
    USUAL[pairOf(consonant.charCodeAt(0), vowel.charCodeAt(0))] = 1;
    USUAL[pairOf(vowel.charCodeAt(0), consonant.charCodeAt(0))] = 1;
  }
}

/** The share of letters and digits that lie in pronounceable words: near 1 in identifiers, near 0 in keys. */
export function wordShare(text: string): number {
  let total = 0;
  let inWords = 0;
  for (let at = 0; at < text.length; ) {
    const start = at;
    let previous = text.charCodeAt(at++);
    if (isDigit(previous)) total++;
    if (!isLetter(previous)) continue;
    let unusual = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const beginsWord =
        code < 97 &&
        (previous >= 97 ||
          (at + 1 < text.length && text.charCodeAt(at + 1) >= 97 && isLetter(text.charCodeAt(at + 1))));
      if (!isLetter(code) || beginsWord) break;
      unusual += 1 - USUAL[pairOf(previous, code)];
      previous = code;
    }
    const length = at - start;
    total += length;
    if (length >= 3 && unusual * 5 < length) inWords += length === 3 ? 2 : length;
  }
  return total === 0 ? 1 : inWords / total;
}
