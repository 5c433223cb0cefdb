import { canonicalJson } from '../../src/model/json.ts';
import { unfoldDeeply } from '../read/parse.ts';
import { isShape } from '../redact/structure.ts';

/** Equal for inputs that differ only in key order or in what is JSON inside a string. Undefined when not recorded. */
export function inputKey({ input }: { input?: unknown }): string | undefined {
  return input === undefined || isShape(input) ? undefined : canonicalJson(unfoldDeeply(input));
}
