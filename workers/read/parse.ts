import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { type Fields, isFields } from '../../src/model/json.ts';
import { LIMITS } from '../../src/model/limits.ts';

/** `lenient`: only comments, trailing commas, control characters, NaN and Infinity. `damaged`: something may be missing. */
export type Soundness = 'lenient' | 'damaged';

const MAY_HOLD_BIG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
const BIG_INTEGER = /^-?\d{16,}$/;
const NON_FINITE = /^(?:NaN|Infinity)$/;
// Not an Error: its stack trace would have the browser parse the worker's whole script a second time.
const TOO_DEEP = Symbol();

/** Reads as much as can be read of text that is not strict JSON, with big integers as bigint. */
export function parseLoosely(text: string): { value: unknown; soundness: Soundness } {
  const top: unknown[] = [];
  const open: (unknown[] | Fields)[] = [top];
  let key = '';
  let soundness: Soundness = 'lenient';
  let explainedUpTo = 0;
  let brokenAt = -1;

  const add = (value: unknown) => {
    const holder = open[open.length - 1];
    if (Array.isArray(holder)) holder.push(value);
    // Plain assignment would let a `__proto__` key set the prototype.
    else Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (holder: unknown[] | Fields) => {
    if (open.length > LIMITS.nesting) throw TOO_DEEP;
    add(holder);
    open.push(holder);
  };
  const onError = (code: ParseErrorCode, offset: number, length: number) => {
    const token = text.slice(offset, offset + length);
    if (token === '-' || NON_FINITE.test(token)) {
      // JSON has no such number, so the word stands in for it.
      if (token !== '-') add(text[offset - 1] === '-' ? `-${token}` : token);
      explainedUpTo = offset + length;
      return;
    }
    const fault = printParseErrorCode(code);
    if (fault === 'UnexpectedEndOfString') brokenAt = offset;
    if (soundness === 'damaged' || fault === 'InvalidCharacter') return;
    if (fault !== 'ValueExpected' || text.slice(explainedUpTo, offset).trim() !== '') soundness = 'damaged';
  };
  const onLiteralValue = (value: unknown, offset: number, length: number) => {
    // The first digits of a time or an id would read as another time or id.
    const cutShort = typeof value === 'string' ? offset === brokenAt : offset + length === text.length;
    if (cutShort && open.length > 1) return;
    const token = typeof value === 'number' && !Number.isSafeInteger(value) ? text.slice(offset, offset + length) : '';
    add(BIG_INTEGER.test(token) ? BigInt(token) : value);
  };
  const visitor = {
    onObjectBegin: () => begin({}),
    onArrayBegin: () => begin([]),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty: (name: string) => {
      key = name;
    },
    onLiteralValue,
    onError,
  };
  try {
    visit(text, visitor, { allowTrailingComma: true });
  } catch (error) {
    if (error !== TOO_DEEP) throw error;
    soundness = 'damaged';
  }
  return { value: top[0], soundness };
}

/** For payloads: never throws, and keeps big integers exact. */
export function parseExactly(text: string): unknown {
  if (!MAY_HOLD_BIG_INTEGER.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      // Read below, as far as it goes.
    }
  }
  return parseLoosely(text).value;
}

/** The object or array that a string holds as JSON, however often it was encoded; any other value as it is. */
export function unfold(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*(?:"\\*)*[[{]/.test(value)) return value;
  try {
    const parsed = JSON.parse(value);
    if (typeof parsed === 'string') {
      const inner = unfold(parsed);
      return inner === parsed ? value : inner;
    }
    if (nestsTooDeeply(parsed)) return value;
    return MAY_HOLD_BIG_INTEGER.test(value) ? parseLoosely(value).value : parsed;
  } catch {
    return value;
  }
}

/** `unfold` applied to every string inside a value. */
export function unfoldDeeply(value: unknown, depth = 0): unknown {
  const unfolded = depth < LIMITS.nesting ? unfold(value) : value;
  if (Array.isArray(unfolded)) return unfolded.map((item) => unfoldDeeply(item, depth + 1));
  if (!isFields(unfolded)) return unfolded;
  return Object.fromEntries(Object.entries(unfolded).map(([key, item]) => [key, unfoldDeeply(item, depth + 1)]));
}

function nestsTooDeeply(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= LIMITS.nesting || Object.values(value).some((item) => nestsTooDeeply(item, depth + 1));
}
