import { matchAt } from '../../../src/model/search.ts';
import type { Layer } from './layers.ts';
import { byteOffsets, UTF8 } from './stretch.ts';

const SEXTETS = new Uint8Array(128);
for (const [index, character] of [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'].entries()) {
  SEXTETS[character.charCodeAt(0)] = index;
}
// The URL-safe alphabet has `-` and `_`.
SEXTETS[45] = 62;
SEXTETS[95] = 63;
const ENCODER = new TextEncoder();

/** Whether base64 from `start` begins as UTF-8 text would. It turns nearly all other runs away within a few bytes. */
export function beginsAsText(text: string, start: number, end: number): boolean {
  let bits = 0;
  let held = 0;
  // Continuation bytes that the present character still needs.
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

export function base64Layer(text: string, start: number, end: number): Layer {
  const encoded = text.slice(start, end);
  const compact = encoded.replace(/[\s=]/g, '').replaceAll('-', '+').replaceAll('_', '/');
  const binary = atob(compact.length % 4 === 1 ? compact.slice(0, -1) : compact);
  const isAscii = !/[\x80-\xff]/.test(binary);
  // As PowerShell encodes its commands.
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
