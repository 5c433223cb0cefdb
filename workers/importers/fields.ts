// Lenient readers for the fields of a record: a value of the wrong type reads as not recorded.
import { type Fields, isFields } from '../../src/model/json.ts';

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
  const parts = ISO_TIME.exec(value);
  if (!parts) return undefined;
  const [, date, clock, fraction, zoneHours, zoneMinutes = '00'] = parts;
  const whole = Date.parse(`${date}T${clock}${zoneHours ? `${zoneHours}:${zoneMinutes}` : 'Z'}`);
  if (Number.isNaN(whole)) return undefined;
  return fraction ? whole + Number(fraction) / 10 ** (fraction.length - 3) : whole;
}
