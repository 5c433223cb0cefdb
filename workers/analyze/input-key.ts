import { canonicalJson } from '../../src/model/json.ts';
import { unfoldDeeply } from '../read/parse.ts';

/** Equal for inputs that differ only in key order or in what is JSON inside a string. Undefined when not recorded. */
export function inputKey({ input }: { input?: unknown }): string | undefined {
  return input === undefined ? undefined : canonicalJson(unfoldDeeply(input));
}
