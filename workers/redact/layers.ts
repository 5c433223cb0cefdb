import { isDigit } from '../../src/model/characters.ts';
import { countBelow, type Hit, isAlphanumeric, matchAt, moveHits } from './hit.ts';
import { byteOffsets, bytesIn } from './stretch.ts';
import { HAS, SHORTEST_RUN, type Survey } from './survey.ts';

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
interface Layer {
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

const SEXTETS = new Uint8Array(128);
for (const [index, character] of [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'].entries()) {
  SEXTETS[character.charCodeAt(0)] = index;
}
SEXTETS[45] = 62;
SEXTETS[95] = 63;
const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });
const ENCODER = new TextEncoder();

/** Whether base64 from `start` begins as UTF-8 text would. It turns nearly all other runs away within a few bytes. */
export function beginsAsText(text: string, start: number, end: number): boolean {
  let bits = 0;
  let held = 0;
  let owed = 0;
  for (let at = start; at < end && at < start + 64 && text[at] !== '='; at++) {
    bits = (bits << 6) | SEXTETS[text.charCodeAt(at)];
    held += 6;
    if (held < 8) continue;
    held -= 8;
    const byte = (bits >> held) & 255;
    if (owed > 0 !== (byte >> 6 === 2)) return false;
    if (owed > 0) owed--;
    else if (byte >= 0xc0) owed = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : 1;
    else if (byte < 32 && byte !== 10 && byte !== 13 && byte !== 9 && byte !== 0) return false;
  }
  return true;
}

const NEXT_LINES =
  /(?:\r?\n[ \t]{0,16}[A-Za-z\d+/]{60,80}(?![\w+/=])){0,5000}(?:\r?\n[ \t]{0,16}[A-Za-z\d+/]{2,80}={0,2}(?![^\r\n"']))?/y;

/** The end of base64 that may go on over further lines, as mail and the `base64` command wrap it. */
export function wrappedEnd(text: string, start: number, end: number): number {
  const isFullLine = (end - start === 64 || end - start === 76 || end - start === 60) && text[end - 1] !== '=';
  return isFullLine ? end + (matchAt(NEXT_LINES, text, end)?.[0].length ?? 0) : end;
}

/** Past this, base64 loses only the groups that hold a secret, and the rest of the document stays. */
const WHOLE_RUN = 400;

function base64Layer(text: string, start: number, end: number): Layer {
  const encoded = text.slice(start, end);
  const compact = encoded.replace(/[\s=]/g, '').replaceAll('-', '+').replaceAll('_', '/');
  const binary = atob(compact.length % 4 === 1 ? compact.slice(0, -1) : compact);
  const isAscii = !/[\x80-\xff]/.test(binary);
  const isUtf16 = binary[1] === '\0' && binary[3] === '\0';
  const decoded = isUtf16
    ? binary.replaceAll('\0', '')
    : isAscii
      ? binary
      : UTF8.decode(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  const inPart =
    encoded.length > WHOLE_RUN &&
    !isUtf16 &&
    !/\s/.test(encoded) &&
    (isAscii || ENCODER.encode(decoded).length === binary.length);
  const toByte = byteOffsets(decoded);
  return {
    text: decoded,
    place(hit) {
      hit.start = inPart ? start + Math.floor(toByte(hit.start) / 3) * 4 : start;
      hit.end = inPart ? Math.min(end, start + Math.ceil(toByte(hit.end) / 3) * 4) : end;
    },
  };
}

/** The text that a whole value holds as base64, if it does. */
export function decodeBase64(value: string): string | undefined {
  const isText =
    value.length >= 8 &&
    value.length % 4 === 0 &&
    beginsAsText(value, 0, value.length) &&
    /^[A-Za-z\d+/]+={0,2}$/.test(value);
  return isText ? base64Layer(value, 0, value.length).text : undefined;
}

const HEX_TEXT = /^(?:[2-7][\da-f]|0a){12,4000}$/i;

/** Every decoded reading of parts of a text. */
export function eachLayer({ text, has, runs }: Survey, visit: (layer: Layer) => void): void {
  if (has & HAS.escape) unescapedLayers(text, visit);
  let doneTo = 0;
  for (let index = 0; index < runs.length; index += 2) {
    let start = runs[index];
    const end = runs[index + 1];
    if (start < doneTo) continue;
    if (
      isDigit(text.charCodeAt(start)) &&
      isDigit(text.charCodeAt(start + 2)) &&
      HEX_TEXT.test(text.slice(start, end))
    ) {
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
