// Looks through the first values of a file for what could be records.
import { firstRow } from '../read/columns.ts';
import { isFields } from './fields.ts';

export const ITEMS_PER_LIST = 20;
const DEEPEST_WRAPPER = 5;
/** A trace quoted inside a payload is not the file's format. */
export const PAYLOAD_KEYS = /^(?:inputs?|outputs?|serialized|attributes|metadata|content|arguments|extra)$/;

/** Visits objects from the outside in. `visit` returns true to go no deeper into one. */
export function walk(
  value: unknown,
  path: string[],
  visit: (value: unknown, path: string[]) => boolean,
  depth = 0,
): void {
  if (depth > 2 * DEEPEST_WRAPPER) return;
  if (Array.isArray(value)) {
    for (const item of value.slice(0, ITEMS_PER_LIST)) walk(item, path, visit, depth + 1);
  } else if (isFields(value) && !visit(firstRow(value) ?? value, path)) {
    for (const [key, member] of Object.entries(value)) {
      if (!PAYLOAD_KEYS.test(key)) walk(member, [...path, key], visit, depth + 1);
    }
  }
}
