import { number } from './fields.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$/i;

/** Epoch milliseconds, fractions kept, from ISO text (UTC when it has no zone) or a count of `unitsPerMs`. */
export function time(value: unknown, unitsPerMs = 1): number | undefined {
  if (typeof value !== 'string' || value[4] !== '-') {
    const count = number(value);
    return count === undefined ? undefined : count / unitsPerMs;
  }
  return UTC_TIME.test(value) ? utcTime(value) : zonedTime(value);
}

/** For a format of calendar times, where a count is seconds or milliseconds by its size, and 0 or -1 is unset. */
export function epochTime(value: unknown): number | undefined {
  const read = time(value);
  if (read === undefined || read <= 0) return undefined;
  const isDate = typeof value === 'string' && value[4] === '-';
  return isDate || read >= 1e11 ? read : read * 1000;
}

/** The shapes that nearly every trace uses. */
const UTC_TIME =
  /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|\+00:00)?$/;

// Nearly all times of a trace fall on one day.
let lastDate = 0;
let lastDateMs = 0;

/** Makes no new string, which is most of what `zonedTime` costs. */
function utcTime(value: string): number {
  let date = 0;
  let clock = 0;
  let fraction = 0;
  let scale = 1;
  for (let at = 0; at < value.length; at++) {
    const digit = value.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) {
      if (at >= 19 && value[at] !== '.') break;
    } else if (at < 10) date = date * 10 + digit;
    else if (at < 19) clock = clock * (at % 3 === 2 ? 6 : 10) + digit;
    else {
      fraction = fraction * 10 + digit;
      scale *= 10;
    }
  }
  if (date !== lastDate) lastDateMs = Date.parse(`${value.slice(0, 10)}T00:00Z`);
  lastDate = date;
  return lastDateMs + clock * 1000 + (fraction * 1000) / scale;
}

function zonedTime(value: string): number | undefined {
  const parts = ISO_TIME.exec(value);
  if (!parts) return undefined;
  const [, date, clock, fraction, zoneHours, zoneMinutes = '00'] = parts;
  const whole = Date.parse(`${date}T${clock}${zoneHours ? `${zoneHours}:${zoneMinutes}` : 'Z'}`);
  if (Number.isNaN(whole)) return undefined;
  return fraction ? whole + Number(fraction) / 10 ** (fraction.length - 3) : whole;
}
