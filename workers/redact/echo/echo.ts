import { literalPattern } from '../../../src/model/search.ts';
import { FILL, type Hit, hitAt } from '../hit.ts';
import { HEX, UUID } from '../judge/values.ts';
import { isCommon } from '../judge/words.ts';
import { eachMatch } from '../text.ts';
import type { Field, Reader } from '../walk/pass.ts';
import { createSurveyor } from '../walk/survey.ts';
import { GRAM } from './grams.ts';
import { createSieve } from './sieve.ts';
import { ECHO, indexValues, standsAlone, UNMISTAKABLE } from './value-index.ts';

/** What the second pass looks for. */
export interface Needles {
  /** Other needles have another id. */
  id: number;
  values: string[];
  /** Matched whatever their case. */
  terms: string[];
}

/** Whether the place belongs to the format: one of its keys, enums, times or counts, or the inside of an id. */
function isFormats(text: string, { start, end }: Hit, { role, isKey, inPayload }: Field): boolean {
  if (role === 'time' || role === 'count') return /^[\d\s:.TZ+-]+$/.test(text) && (!inPayload || role === 'count');
  // OpenTelemetry writes an attribute's name as the value of `key`.
  const isAttribute = role === 'maybe' && !inPayload;
  if (!isKey && !isAttribute && role !== 'enum' && role !== 'id') return false;
  const length = end - start;
  if (role === 'id' && length < text.length && (HEX.test(text) || UUID.test(text))) return true;
  if (length >= 2 * UNMISTAKABLE || /\s/.test(text)) return false;
  if (role === 'id') return !inPayload && length < UNMISTAKABLE && (length < 3 || !standsAlone(text, start, end));
  const found = text.slice(start, end);
  const isFormatsWord = !/\d{3}/.test(found) && isCommon(found);
  return length < 3 || isFormatsWord || (length < 5 && !standsAlone(text, start, end));
}

const survey = createSurveyor([]);

/** `numberOf` gives the value that the digits of a JSON number spell, if one is looked for. */
function createReader(
  shortest: number,
  search: (text: string, hits: Hit[], isId: boolean) => void,
  numberOf: (digits: string) => string | undefined,
  suspects?: Reader['suspects'],
): Reader {
  const found: Hit[] = [];
  return {
    shortest,
    suspects,
    survey,
    text({ text }, field, hits) {
      search(text, found, field.role === 'id' || field.isKey);
      if (found.length === 0) return;
      for (const hit of found.splice(0)) {
        if (isFormats(text, hit, field)) continue;
        // An id that a value only begins with does not make that value an id.
        if (field.role === 'id' && hit.end - hit.start === text.length && hit.value.endsWith(text)) hit.fill = FILL.id;
        hits.push(hit);
      }
    },
    number(digits, { role, inPayload }) {
      const value = numberOf(digits);
      const isKept =
        role === 'count' ||
        (!inPayload && (role === 'time' || role === 'id' || role === 'enum' || digits.length < GRAM));
      return value === undefined || isKept ? undefined : hitAt(digits, 0, digits.length, ECHO, value);
    },
  };
}

/** The second pass: values that were found somewhere, and the user's terms, wherever else they are. */
export function createEchoReader({ values, terms }: Needles): Reader {
  const index = indexValues(values);
  const patterns = terms.map((term) => new RegExp(literalPattern(term).replace(/\s+/g, '(?:\\s{1,40}|\\+)'), 'gi'));
  const anyTerm = new RegExp(patterns.map((pattern) => pattern.source).join('|'), 'i');
  const search = (text: string, hits: Hit[], isId: boolean) => {
    if (values.length > 0) index.search(text, hits, isId);
    if (terms.length === 0 || !anyTerm.test(text)) return;
    patterns.forEach((pattern, term) => {
      eachMatch(pattern, text, ({ index: start, 0: { length } }) => {
        if (length > 3 || standsAlone(text, start, start + length))
          hits.push(hitAt(text, start, start + length, ECHO, terms[term]));
      });
    });
  };
  const shortest = terms.reduce((least, term) => Math.min(least, term.length), GRAM);
  return createReader(
    shortest,
    search,
    (digits) =>
      digits.length < shortest ? undefined : (index.spellings.get(digits) ?? terms.find((term) => term === digits)),
    terms.length === 0 && index.marks ? createSieve(index.marks) : undefined,
  );
}

/** Exact values of any length, for the records that a pointer selected them in. */
export function createPointedReader(values: string[]): Reader {
  const wanted = new Set(values);
  const index = values.length > 8 ? indexValues(values.filter((value) => value.length >= GRAM)) : undefined;
  const search = (text: string, hits: Hit[], isId: boolean) => {
    if (wanted.has(text)) return void hits.push(hitAt(text, 0, text.length, ECHO));
    if (index) return index.search(text, hits, isId);
    for (const value of values) {
      for (let at = value.length > 2 ? text.indexOf(value) : -1; at >= 0; at = text.indexOf(value, at + value.length)) {
        if (standsAlone(text, at, at + value.length)) hits.push(hitAt(text, at, at + value.length, ECHO));
      }
    }
  };
  return createReader(1, search, (digits) => [digits, String(Number(digits))].find((spelling) => wanted.has(spelling)));
}
