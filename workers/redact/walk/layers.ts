import { isDigit } from '../../../src/model/characters.ts';
import { matchAt } from '../../../src/model/search.ts';
import { type Hit, moveHits } from '../hit.ts';
import { countBelow, isAlphanumeric } from '../text.ts';
import { base64Layer, beginsAsText, wrappedEnd } from './base64.ts';
import * as Has from './has.ts';
import { bytesIn } from './stretch.ts';
import { SHORTEST_RUN, type Survey } from './survey.ts';

/** Percent-encoding, an HTML entity, a backslash escape or a terminal's colour code. */
const ESCAPE =
  /(?:%[\dA-Fa-f]{2}){1,600}|&(?:#\d{1,7}|#[xX][\dA-Fa-f]{1,6}|[a-z]{2,6});|\\(?:u[\dA-Fa-f]{4}|x[\dA-Fa-f]{2}|[nrt"'\\/$!@])|\p{Cc}\[[\d;]{0,20}m/gu;
const NAMED: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
  '&nbsp;': ' ',
  '&commat;': '@',
  '&equals;': '=',
  '&colon;': ':',
  '&sol;': '/',
  '&plus;': '+',
  '&num;': '#',
  '&excl;': '!',
  '&dollar;': '$',
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
};

export function decodePercent(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text;
  } catch {
    return text;
  }
}

function decodeEscape(found: string): string {
  if (found[0] === '%') return decodePercent(found);
  // A terminal's colour code.
  if (found[0] < ' ') return '';
  if (found in NAMED) return NAMED[found];
  if (found[0] === '\\') return found.length > 2 ? String.fromCharCode(Number.parseInt(found.slice(2), 16)) : found[1];
  const code = found[1] === '#' ? Number(`0${found.slice(2, -1)}`) : Number.NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : found;
}

/** Decoded text with the way back to where it came from. */
export interface Layer {
  text: string;
  place(hit: Hit): void;
}

/** How far from an escape a name or a value that it belongs to can lie. */
const REACH = 400;

/** The lines around backslash escapes, percent-encoding and HTML entities, decoded one level. */
function unescapedLayers(text: string, visit: (layer: Layer) => void): void {
  let match = matchAt(ESCAPE, text, 0);
  let floor = 0;
  while (match) {
    let from = match.index;
    while (from > floor && text[from - 1] !== '\n' && (match.index - from < REACH || text[from - 1] > ' ')) from--;
    const decodedAt = [0];
    const sourceAt = [from];
    let decoded = '';
    let copied = from;
    let to = from;
    do {
      const found = match[0];
      const plain = decodeEscape(found);
      if (plain !== found) {
        decoded += text.slice(copied, match.index);
        copied = match.index;
        for (const character of plain === '' ? [''] : plain) {
          copied += found[0] === '%' ? 3 * bytesIn(character.charCodeAt(0)) : found.length;
          decoded += character;
          decodedAt.push(decoded.length);
          sourceAt.push(copied);
        }
      }
      const end = match.index + found.length;
      to = Math.max(to, end);
      while (to < text.length && text[to] !== '\n' && (to - end < REACH || text[to] > ' ')) to++;
      match = matchAt(ESCAPE, text, end);
    } while (match && match.index < to);
    floor = to;
    if (decodedAt.length === 1) continue;
    const toSource = (offset: number) => {
      const index = countBelow(decodedAt, offset + 1) - 1;
      return sourceAt[index] + offset - decodedAt[index];
    };
    visit({
      text: decoded + text.slice(copied, to),
      place: (hit) => moveHits([hit], toSource),
    });
  }
}

const HEX_TEXT = /^(?:[2-7][\da-f]|0a){12,4000}$/i;

/** Every decoded reading of parts of a text. */
export function eachLayer({ text, has, runs }: Survey, visit: (layer: Layer) => void): void {
  if (has & Has.ESCAPE) unescapedLayers(text, visit);
  let doneTo = 0;
  for (let index = 0; index < runs.length; index += 2) {
    let start = runs[index];
    const end = runs[index + 1];
    if (start < doneTo) continue;
    // Each byte of printable text begins with a digit, which turns most runs away before they are cut out.
    const mayBeHex = isDigit(text.charCodeAt(start)) && isDigit(text.charCodeAt(start + 2));
    if (mayBeHex && HEX_TEXT.test(text.slice(start, end))) {
      const decoded = decodePercent(text.slice(start, end).replace(/../g, '%$&'));
      visit({ text: decoded, place: (hit) => void Object.assign(hit, { start, end }) });
      continue;
    }
    // Base64 may also end a path, or follow a prefix.
    const limit = Math.min(end - SHORTEST_RUN, start + 80);
    while (start <= limit && !beginsAsText(text, start, end)) {
      while (start <= limit && isAlphanumeric(text.charCodeAt(start))) start++;
      start++;
    }
    if (start > limit) continue;
    doneTo = wrappedEnd(text, start, end);
    visit(base64Layer(text, start, doneTo));
  }
}
