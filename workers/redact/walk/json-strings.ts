import { matchAt } from '../../../src/model/search.ts';
import { countBelow } from '../text.ts';
import type { Stretch } from './stretch.ts';

const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

/** The text of a JSON string, given without its quotes. None when it is damaged. */
export function unescapeSound(raw: string): string | undefined {
  if (!raw.includes('\\')) return raw;
  try {
    return JSON.parse(`"${raw}"`);
  } catch {
    return undefined;
  }
}

/** The same, with damaged escapes read as far as they go. */
export function unescapeJson(raw: string): string {
  return (
    unescapeSound(raw) ??
    raw.replace(/\\(u[\da-fA-F]{4}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    )
  );
}

const LETTER_U = 117;
const UNICODE_ESCAPE = /\\u[\da-fA-F]{4}/y;

/** From offsets in `unescapeJson(raw)` to offsets in `raw`. */
function escapedOffsets(raw: string): (offset: number) => number {
  // Where each escape lies once decoded, and how much longer `raw` is before it.
  const escapes: number[] = [];
  const extra = [0];
  for (let slash = raw.indexOf('\\'); slash >= 0 && slash < raw.length - 1; ) {
    const width = raw.charCodeAt(slash + 1) === LETTER_U && matchAt(UNICODE_ESCAPE, raw, slash) ? 6 : 2;
    const before = extra[escapes.length];
    escapes.push(slash - before);
    extra.push(before + width - 1);
    slash = raw.indexOf('\\', slash + width);
  }
  return (offset) => offset + extra[countBelow(escapes, offset)];
}

/** From offsets in a string's value to offsets in the stretch, counted from the string's start. */
export function offsetsOfValue(stretch: Stretch, raw: string): (offset: number) => number {
  const toRaw = escapedOffsets(raw);
  const toStretch = stretch.offsetsIn(raw);
  return (offset) => toStretch(toRaw(offset));
}
