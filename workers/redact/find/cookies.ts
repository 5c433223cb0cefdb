import { type Hit, hitAt } from '../hit.ts';
import { COOKIE } from '../judge/labelled.ts';
import { nameOf } from '../judge/names.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { looksMadeUp } from '../judge/values.ts';
import { eachMatch } from '../text.ts';
import { decodePercent } from '../walk/layers.ts';

const COOKIE_PAIR = /([^\s=;,"']{1,80})="?([^\s;,"'\\]{1,4096})/g;
const COOKIE_SETTING =
  /^(?:path|domain|expires|max-age|samesite|priority|theme|lang|language|locale|tz|timezone|currency|consent)$/i;

export function isCookieSecret(name: string, value: string): boolean {
  if (COOKIE_SETTING.test(name) || isPlaceholder(value)) return false;
  const isNamed = /sess|sid|auth|token|jwt|login|remember|csrf|xsrf/i.test(name) || nameOf(name).role === 'password';
  return isNamed ? value.length >= 4 && !/[()]/.test(value) : value.length >= 12 && looksMadeUp(value);
}

/** The values of a cookie header that lies from `start` to `end`. Names and settings stay. */
export function findCookies(text: string, start: number, end: number, hits: Hit[]): void {
  eachMatch(COOKIE_PAIR, text.slice(start, end), ({ index, 0: pair, 1: name, 2: value }) => {
    const to = start + index + pair.length;
    if (isCookieSecret(name, value)) hits.push(hitAt(text, to - value.length, to, COOKIE, decodePercent(value)));
  });
}
