import type { ShownValue } from '../../../src/model/details.ts';
import { shorten } from '../../../src/model/format.ts';
import { isFields, stringifyJson } from '../../../src/model/json.ts';
import { items } from '../../importers/fields.ts';
import { unfold } from '../../read/parse.ts';
import type { Budget, Shelf } from './shelf.ts';

/** A text that stands alone gets more room than one among other fields. */
export const LONE_TEXT = 8000;
const FIELD_TEXT = 1500;
const LONGEST_KEY = 200;
const FIRST_ENTRIES = 50;
const OPEN_LEVELS = 8;

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes begin with the escape character
const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\([AB0])/g;

/** Without colour and cursor codes. A redaction marker straight after an escape is no code. */
export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODE, (code, at: number) => (text.startsWith('[REDACTED:', at + 1) ? code : ''));
}

/** `room` is how many more levels open without being asked for. */
export function showValue(
  given: unknown,
  shelf: Shelf,
  budget: Budget,
  characters = LONE_TEXT,
  room = OPEN_LEVELS,
): ShownValue {
  const value = unfold(given);
  if (typeof value === 'string') {
    return { type: 'text', text: shelf.text(withoutTerminalCodes(value), characters, budget) };
  }
  const named = isFields(value) ? Object.entries(value) : undefined;
  const entries: readonly unknown[] = named ?? items(value);
  if (entries.length === 0) return { type: 'literal', text: stringifyJson(value) };
  const showEntry = (index: number, allowance: Budget) => {
    const [key, item] = named?.[index] ?? [String(index), entries[index]];
    return {
      key: shorten(key, LONGEST_KEY),
      value: showValue(item, shelf, allowance, Math.min(characters, FIELD_TEXT), (room || OPEN_LEVELS) - 1),
    };
  };
  const limit = room > 0 && budget.entries > 0 ? FIRST_ENTRIES : 0;
  return { type: named ? 'fields' : 'list', entries: shelf.list(entries, showEntry, limit, budget) };
}
