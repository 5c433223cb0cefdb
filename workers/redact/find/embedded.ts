import { hashOf } from '../echo/grams.ts';
import { type Hit, hitAt, MASK, RANK, type Rule } from '../hit.ts';
import { charactersBefore } from '../text.ts';
import { beginsAsText } from '../walk/base64.ts';
import { PRIVATE_KEY } from './private-keys.ts';

const embedded = (kind: string, what: string, placeholder: string): Rule => ({
  kind,
  category: 'embedded',
  reason: `Embedded ${what}, which no rule can read`,
  rank: RANK.shape,
  placeholder,
});

function blankPdf(): string {
  const objects = [
    '/Type/Catalog/Pages 2 0 R',
    '/Type/Pages/Kids[3 0 R]/Count 1',
    '/Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]',
  ];
  let body = '%PDF-1.4\n';
  let table = 'xref\n0 4\n0000000000 65535 f \n';
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj<<${object}>>endobj\n`;
  }
  return btoa(`${body}${table}trailer<</Size 4/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`);
}

const SILENT_MP3_FRAME = `\xff\xf3\x14\xc4${'\0'.repeat(20)}`;
const JPEG = `\xff\xd8\xff\xdb\0C\0${'\x01'.repeat(64)}\xff\xc0\0\x0b\x08\0\x01\0\x01\x01\x01\x11\0${['\0', '\x10']
  .map((table) => `\xff\xc4\0\x14${table}\x01${'\0'.repeat(16)}`)
  .join('')}\xff\xda\0\x08\x01\x01\0\0?\0?\xff\xd9`;

/** How each kind of file begins in base64, and the smallest valid file of that kind. */
const FILES: [RegExp, Rule][] = [
  [
    /^iVBORw0KGg/,
    embedded(
      'image',
      'PNG image',
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==',
    ),
  ],
  [/^\/9j\//, embedded('image', 'JPEG image', btoa(JPEG))],
  [/^R0lGOD/, embedded('image', 'GIF image', 'R0lGODlhAQABAIAAAICAgAAAACwAAAAAAQABAAACAkQBADs=')],
  [/^UklGR.{6}XRUJQ/, embedded('image', 'WebP image', 'UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==')],
  [
    /^UklGR.{6}XQVZF/,
    embedded('audio', 'WAV audio', 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA=='),
  ],
  [/^(?:SUQz|\/\/[uvOMNPs])/, embedded('audio', 'MP3 audio', btoa(SILENT_MP3_FRAME.repeat(4)))],
  [/^JVBERi0/, embedded('file', 'PDF', blankPdf())],
  [/^UEs[DF]B/, embedded('file', 'ZIP or Office file', 'UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA==')],
  [/^H4sI/, embedded('file', 'gzip data', 'H4sIAAAAAAAAAwMAAAAAAAAAAAA=')],
];
const OTHER_FILE = embedded('file', 'binary data', 'AAAA');
const DER_PRIVATE_KEY = /^(?:MII..[AQgw]IBA[AD]|MIG.AgEA|MHcCAQEE|MC4CAQAw|b3BlbnNzaC1rZXktdjE)/;
const SHORTEST_FILE = 40;
const SHORTEST_UNKNOWN = 400;

/** Tells files apart without keeping them. */
const describe = (data: string) =>
  `${data.slice(0, 60)}… (${data.length} characters, checksum ${(hashOf(data, 0, data.length) >>> 0).toString(16)})`;

/** Whether the base64 is a file, and so nothing for other rules to read. In an `opaque` field only known kinds are. */
export function findEmbedded(text: string, start: number, end: number, opaque: boolean, hits: Hit[]): boolean {
  const isDataUrl = text[start - 1] === ',' && text.startsWith(';base64', start - 8);
  if (end - start < SHORTEST_FILE && !isDataUrl) return false;
  const data = text.slice(start, end);
  if (DER_PRIVATE_KEY.test(data)) {
    hits.push(hitAt(text, start, end, PRIVATE_KEY));
    return true;
  }
  let rule = FILES.find(([magic]) => magic.test(data))?.[1];
  // The slashes of a URL also begin an MP3.
  if (rule?.kind === 'audio' && data[0] === '/' && text[start - 1] === ':') return false;
  if (!rule) {
    if (!isDataUrl && (data.length <= SHORTEST_UNKNOWN || opaque || text[start - 1] === MASK)) return false;
    const isBinary = !beginsAsText(text, start, end) || data.startsWith('AAAA');
    const isPublic = /^(?:gAAAAA|MII|AAAAB3)/.test(data) || /-----\s*$/.test(charactersBefore(text, start, 9));
    const isBase64 = isDataUrl || (!/[_-]/.test(data) && /[G-Z]/.test(data) && /[g-z]/.test(data));
    if (!isBinary || isPublic || !isBase64) return false;
    rule = OTHER_FILE;
  }
  if (data !== rule.placeholder) hits.push(hitAt(text, start, end, rule, describe(data)));
  return true;
}
