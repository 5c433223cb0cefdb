import { canonicalJson } from '../../src/model/json.ts';
import { unfoldDeeply } from '../read/parse.ts';
import { isShape } from '../redact/structure.ts';

/** Equal for inputs that differ only in key order or in what is JSON inside a string. Undefined when not recorded. */
export function inputKey({ input }: { input?: unknown }): string | undefined {
  return input === undefined || isShape(input) ? undefined : canonicalJson(unfoldDeeply(input));
}

/** 53 bits, so that no two payloads of a trace are likely to share one. */
export function hashText(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return 1 + (high >>> 11) * 2 ** 32 + (low >>> 0);
}
