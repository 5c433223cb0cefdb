import { isDigit } from '../../../src/model/characters.ts';
import { isLetter, wordSet } from '../text.ts';

/** Stand where a credential would, and are none. */
export const KEYWORDS = wordSet(`absent accepted active always any approved ask async auto await basic bearer bool
  boolean bytes changed char characters configured confirm correct denied digest disabled empty enabled encrypted
  error expired failed false filtered function granted hashed hidden include incorrect inherit int integer invalid kms
  lambda masked minimum missing n/a na nan never new nil no none not null number oauth object off ok omit omitted on
  only opaque optional pending placeholder present prompt provided read redacted rejected removed required required.
  reset revoked rotated same-origin scrubbed secretstr securestring self sensitive set str string strong tbd text this
  todo token true unchanged undefined unknown unset updated valid varchar void weak write wrong yes`);

/** Hold a sentence together, so a value with several is prose. */
export const STOP_WORDS = wordSet(`a an and are as at be been by can cannot did do does enter for from had has have if
  in is it its least must no not of on or please should than that the this to too was were when will with you your`);

export const WEAK_PASSWORDS = wordSet(`000000 123456 1234567 12345678 123456789 admin changeit changeme default demo
  dev example guest letmein mysql pass passwd password postgres private public qwerty redis root secret test user
  welcome`);

/** What trace formats call their own keys and enums, and other words too common to hide everywhere. */
const COMMON = wordSet(`aborted action activity additional adk administrator agent agents aggregated ai annotations
  anonymous answer anthropic anything api approval args arguments array artifact assistant at attachment attributes
  available batches begin blocked blocks body boundary branch cache cached call caller calls cancelled category cause
  chain changes chat checkpoint child children choice choices chunk claude client code codex columns command comment
  compact compacted complete completed completion config constructor content contents context conversation cost costs
  count create created creation credentials custom cwd data database date deferred delta denial depth description
  detail details developer development direction document documents dotted double duration elastic embedding end ended
  entity environment err errors event events exception exec execute execution exit expected external extra failure
  fallback feedback fields file final finish flags format formatted framework from gcp gen generation generations
  grafana group guardrail handoff has head history hook http human id ids image in incomplete index inference info
  input inputs instruction instructions instrumentation internal interpreter interrupted invocation invoke is item
  items jenkins json key keychain keycloak kind kvlist kwargs label lang langchain langfuse langgraph langsmith last
  latency lc length level library limit line list llm localhost log logfire logs mandatory mcp memory message messages
  meta metadata method middleware minioadmin model models ms msg name names namespace nano node num observation
  observations offset open openai openinference operation options order otel out outcome output outputs page
  parameters params parent parser part partial parts patch path payload phase postgresql process processes production
  progress project provider pydantic query queued rabbitmq raw reason reasoning reasons recorded ref reference
  references refusal request requests requires resource response result results retrieval retriever retry return role
  rollout rows run runs runtime schema scope sdk search seconds seq serialized server service session sidechain signal
  signature size snapshot something source span spans spawn stacktrace staging standard start started state status
  stderr stdout step steps stop stream sub subagent subtype success summary system tags task telemetry thinking thread
  time timed timeout times timestamp title to tokens tool tools total trace traceback traceloop traces tracing
  transport triggered truncated turn turns type types unix update url usage usd use username uuid validates validation
  value values variable version vertex web whatever workflow`);

/** In lower case, from camel case, snake case or any other. */
export function splitWords(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{Lm}\p{M}]+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

export function isCommon(text: string): boolean {
  return splitWords(text).every((word) => COMMON.has(word) || KEYWORDS.has(word) || WEAK_PASSWORDS.has(word));
}

/** With the common words, what programs and machines are named from. People make passwords from other words. */
const TRADE = wordSet(`app auth backend bucket cert cluster creds db deploy east frontend gateway host linux login
  main master primary prod proxy queue release replica report srv ssl stage store svc tls ubuntu vault west windows
  worker`);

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
