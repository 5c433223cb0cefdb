// Ids and times differ between any two runs. Ids of the user's own things, such as an order's, are left: they matter.
import { isFields } from '../../../src/model/json.ts';

const ID = '‹id›';
const TIME = '‹time›';

const ID_KEY =
  /^(?:\w*(?:call|tooluse|request|trace|span|run|session|message|response|completion|thread|checkpoint|conversation|correlation|invocation|chunk|event|parent)id|uuid|(?:system)?fingerprint|(?:thought)?signature|encryptedcontent|etag|nonce|pid)$/;
const TIME_KEY =
  /^(?:ts|created|\w*timestamp|(?:creat|updat|start|finish|complet|end|modifi|generat|fetch|retriev|receiv)edat|\w*(?:elapsed|latency|took)\w*|(?:total|response|execution|wall|query)(?:time|duration)\w*|\w*duration(?:ms|ns|us|s|seconds)|timems)$/;
/** Under such a key only a number that reads as an epoch time is one. */
const MAYBE_TIME_KEY = /(?:time|date|at|now|ms|nano)$/;
const EPOCH = /^1[4-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?$/;
/** Long, and with letters and digits mixed throughout, unlike `order-20417`. */
const GENERATED = /^(?=.*\d[a-z]+\d)[\w-]{12,}$/i;

const IDS =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?:call|toolu|srvtoolu|tooluse|msg|chatcmpl|resp|req|run|step|thread|fc|rs|span|trace)[_-](?=[a-z]{0,40}[A-Z\d])[A-Za-z\d]{8,}\b|(?<=\bat )0x[\da-f]{8,16}\b|(?<=(?:\b|_)(?:id|ID)\W{1,4})[\da-f]{6,32}(?<=[a-f]\d{0,31})\b/g;
const TIMES =
  /\b(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d|(?:[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} )?\d\d:\d\d(?=:\d\d))(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?|\b1[4-9]\d{11}\b|(?<=\b(?:took|in|elapsed:?|time:) )\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|seconds)\b/g;

function maskMember(key: string, value: unknown): unknown {
  if (value === null || typeof value === 'object' || typeof value === 'boolean') return maskVolatile(value);
  const word = key.slice(-60).toLowerCase().replace(/[\W_]/g, '');
  const text = String(value);
  if (ID_KEY.test(word) || (word === 'id' && text.length < 100 && GENERATED.test(text))) return ID;
  if (TIME_KEY.test(word) || (MAYBE_TIME_KEY.test(word) && EPOCH.test(text))) return TIME;
  return maskVolatile(value);
}

/** The value with placeholders for its generated ids and its times, and with its keys sorted. */
export function maskVolatile(value: unknown): unknown {
  if (typeof value === 'string') return /\d|[_-]/.test(value) ? value.replace(IDS, ID).replace(TIMES, TIME) : value;
  if (Array.isArray(value)) return value.map(maskVolatile);
  if (!isFields(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, maskMember(key, value[key])]));
}
