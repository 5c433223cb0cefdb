// Lenient readers for the fields of a record: a value of the wrong type reads as not recorded.
import { asText, type Fields, isFields } from '../../src/model/json.ts';

export { type Fields, isFields };

const NO_FIELDS: Fields = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);

export function fields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function items(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

/** A string that is not empty. */
export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function identifier(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'bigint' ? String(value) : text(value);
}

/** A finite number, also when it is written as text. */
export function number(value: unknown): number | undefined {
  const spelled = typeof value === 'bigint' || (typeof value === 'string' && value.trim() !== '');
  const read = spelled ? Number(value) : value;
  return typeof read === 'number' && Number.isFinite(read) ? read : undefined;
}

/** An enum's value in lower case; '' when there is none. */
export function word(value: unknown): string {
  return typeof value === 'string' ? value.toLowerCase() : '';
}

export function oneOf<Word>(words: readonly Word[], value: unknown): Word | undefined {
  return words.includes(value as Word) ? (value as Word) : undefined;
}

/** For writers that put null or '' in place of a missing value. */
export function filled(value: unknown): unknown {
  return value === null || value === '' ? undefined : value;
}

/** The value, unless it is a list or an object that holds nothing. */
export function unlessEmpty<Value>(value: Value): Value | undefined {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (!isFields(value)) return value;
  for (const _ in value) return value;
  return undefined;
}

/** True, also when it is written as text. */
export function flag(value: unknown): boolean {
  return value === true || word(value) === 'true';
}

/** The members that hold something, less the named ones. */
export function recorded(members: Fields, ...except: string[]): Fields {
  return Object.fromEntries(Object.entries(members).filter(([key, item]) => item != null && !except.includes(key)));
}

/** Several copies of one record as one: later members win, but null erases nothing. */
export function merged(records: readonly unknown[]): Fields {
  return Object.fromEntries(records.flatMap((record) => Object.entries(recorded(fields(record)))));
}

/** Those of an error's parts that were recorded, as one text. */
export function errorText(...parts: unknown[]): string | undefined {
  let joined: string | undefined;
  for (const part of parts) {
    if (part != null && part !== '') joined = joined ? `${joined}: ${asText(part)}` : asText(part);
  }
  return joined;
}

/** The text of a message's content, which is a string, a block or a list of blocks. */
export function contentText(content: unknown): string | undefined {
  if (!Array.isArray(content)) return text(content) ?? text(fields(content).text);
  const texts = content.map((block) => text(block) ?? text(fields(block).text));
  return text(texts.filter(Boolean).join('\n'));
}
