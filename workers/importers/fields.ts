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

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$/i;

/** Epoch milliseconds, fractions kept, from ISO text (UTC when it has no zone) or a count of `unitsPerMs`. */
export function time(value: unknown, unitsPerMs = 1): number | undefined {
  if (typeof value !== 'string' || value[4] !== '-') {
    const count = number(value);
    return count === undefined ? undefined : count / unitsPerMs;
  }
  return utcTime(value) ?? zonedTime(value);
}

/** For a format of calendar times, where a count is seconds or milliseconds by its size, and 0 or -1 is unset. */
export function epochTime(value: unknown): number | undefined {
  const read = time(value);
  if (read === undefined || read <= 0) return undefined;
  const isDate = typeof value === 'string' && value[4] === '-';
  return isDate || read >= 1e11 ? read : read * 1000;
}

/** NaN unless every character is a digit. */
function digits(value: string, from: number, to: number): number {
  let read = 0;
  for (let at = from; at < to; at++) {
    const digit = value.charCodeAt(at) - 48;
    read = digit >= 0 && digit <= 9 ? read * 10 + digit : Number.NaN;
  }
  return read;
}

// Nearly all times of a trace fall on one day.
let lastDate = 0;
let lastDateMs = 0;

/** The shapes that nearly every trace uses, read without a regular expression or a new string. */
function utcTime(value: string): number | undefined {
  const end = value.length - (value.endsWith('Z') ? 1 : value.endsWith('+00:00') ? 6 : 0);
  const punctuated = value[7] === '-' && (value[10] === 'T' || value[10] === ' ') && value[13] === ':';
  if (!punctuated || value[16] !== ':' || (end !== 19 && (value[19] !== '.' || end > 29))) return undefined;
  const year = digits(value, 0, 4);
  const month = digits(value, 5, 7);
  const day = digits(value, 8, 10);
  const hour = digits(value, 11, 13);
  const minute = digits(value, 14, 16);
  const second = digits(value, 17, 19);
  const fraction = digits(value, 20, end);
  const isDate = year >= 100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
  if (!(isDate && hour < 24 && minute < 60 && second < 60 && fraction >= 0)) return undefined;
  const date = (year * 100 + month) * 100 + day;
  if (date !== lastDate) lastDateMs = Date.UTC(year, month - 1, day);
  lastDate = date;
  const whole = lastDateMs + ((hour * 60 + minute) * 60 + second) * 1000;
  return whole + (end === 23 ? fraction : (fraction * 1000) / 10 ** (end - 20));
}

function zonedTime(value: string): number | undefined {
  const parts = ISO_TIME.exec(value);
  if (!parts) return undefined;
  const [, date, clock, fraction, zoneHours, zoneMinutes = '00'] = parts;
  const whole = Date.parse(`${date}T${clock}${zoneHours ? `${zoneHours}:${zoneMinutes}` : 'Z'}`);
  if (Number.isNaN(whole)) return undefined;
  return fraction ? whole + Number(fraction) / 10 ** (fraction.length - 3) : whole;
}

/** An enum's value in lower case; '' when there is none. */
export function word(value: unknown): string {
  return typeof value === 'string' ? value.toLowerCase() : '';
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
