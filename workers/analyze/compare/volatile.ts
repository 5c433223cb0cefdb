// Ids and times differ between any two runs. Those that somebody chose, such as an order's or a booking's, matter.
import { isFields } from '../../../src/model/json.ts';
import { followsClock, type Span } from './clock.ts';

/** What is known of the two runs as a whole. */
export interface Setting {
  /** Those that record their date. */
  runs: Span[];
  /** Ids that a tool handed out in only one of the runs. Passing one on is no choice. */
  freshIds: Set<string>;
}

export interface Masking extends Setting {
  /** The value is what a tool was called with. */
  isArgument?: boolean;
  onId?: (id: string) => void;
}

const ID = '‹id›';
const TIME = '‹time›';

/** Ids of the exchange itself, which a framework adds to arguments too. */
const EXCHANGE_ID_KEY =
  /^(?:\w*(?:call|tooluse|request|trace|span|session|completion|checkpoint|conversation|correlation|invocation)id|(?:system)?fingerprint|thoughtsignature|encryptedcontent|nonce|idempotencykey)$/;
/** As an argument, one of these names the thing to act on. */
const ID_KEY = /^(?:\w*(?:run|message|response|thread|chunk|event|parent)id|uuid|signature|etag|pid)$/;
const TIME_KEY =
  /^(?:ts|created|\w*timestamp|(?:creat|updat|start|finish|complet|end|modifi|generat|fetch|retriev|receiv)edat|\w*(?:elapsed|latency|took)\w*|(?:total|response|execution|wall|query)(?:time|duration)\w*|\w*duration(?:ms|ns|us|s|seconds)|timems)$/;
/** Under such a key only a number that reads as an epoch time is one. */
const MAYBE_TIME_KEY = /(?:time|date|at|now|ms|nano)$/;
const EPOCH = /^1[4-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?$/;
/** Long, and with letters and digits mixed throughout, unlike `order-20417`. */
const GENERATED = /^(?=.*\d[a-z]+\d)[\w-]{12,}$/i;

/** LangGraph adds these to a tool's arguments. */
const INJECTED_KEY = /^(?:state|runtime|configurable)$/;
/** A call's id, or an object's address in memory. */
const NEVER_CHOSEN = /^(?:call|toolu|srvtoolu|tooluse)[_-]|^0x/;
const IDS =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?:call|toolu|srvtoolu|tooluse|msg|chatcmpl|resp|req|run|step|thread|fc|rs|span|trace)[_-](?=[a-z]{0,40}[A-Z\d])[A-Za-z\d]{8,}\b|(?<=\bat )0x[\da-f]{8,16}\b|(?<=(?:\b|_)(?:id|ID)\W{1,4})[\da-f]{6,32}(?<=[a-f]\d{0,31})\b/g;
const TIMES =
  /\b(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d|(?:[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} )?\d\d:\d\d(?=:\d\d))(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?|\b1[4-9]\d{11}\b|(?<=\b(?:took|in|elapsed:?|time:) )\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|seconds)\b/g;

function ignoresId(id: string, { isArgument, freshIds, onId }: Masking): boolean {
  onId?.(id);
  return !isArgument || freshIds.has(id) || NEVER_CHOSEN.test(id);
}

function maskMember(key: string, value: unknown, masking: Masking): unknown {
  if (isFields(value) && INJECTED_KEY.test(key)) return maskVolatile(value, { ...masking, isArgument: false });
  if (value === null || typeof value === 'object' || typeof value === 'boolean') return maskVolatile(value, masking);
  const { runs, freshIds, isArgument } = masking;
  const word = key.slice(-60).toLowerCase().replace(/[\W_]/g, '');
  const text = String(value);
  const isGenerated = text.length < 100 && GENERATED.test(text);
  const isId = ID_KEY.test(word) || (isGenerated && (word === 'id' || freshIds.has(text)));
  if ((isId && ignoresId(text, masking)) || EXCHANGE_ID_KEY.test(word)) return ID;
  const isStamp = TIME_KEY.test(word);
  const isEpoch = (isStamp || MAYBE_TIME_KEY.test(word)) && EPOCH.test(text);
  if (isStamp && !isArgument) return TIME;
  if (isEpoch) return followsClock(text, runs, isArgument) ? TIME : value;
  return maskVolatile(value, masking);
}

/** The value with placeholders for the ids and times that nobody chose, and with its keys sorted. */
export function maskVolatile(value: unknown, masking: Masking): unknown {
  if (typeof value === 'string') {
    if (!/[\d_-]/.test(value)) return value;
    return value
      .replace(IDS, (id) => (ignoresId(id, masking) ? ID : id))
      .replace(TIMES, (time) => (followsClock(time, masking.runs, masking.isArgument) ? TIME : time));
  }
  if (Array.isArray(value)) return value.map((item) => maskVolatile(item, masking));
  if (!isFields(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, maskMember(key, value[key], masking)]));
}
