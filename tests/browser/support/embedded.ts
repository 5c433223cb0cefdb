import { gunzipSync } from 'node:zlib';
import { EMBEDDED_PART } from '../../../src/model/interactive.ts';

const PART = new RegExp(`<script type="text/plain" class="${EMBEDDED_PART}">([^<]*)</script>`, 'g');

/** An interactive copy's trace, and all of the file that is neither the trace nor in the page it was made from. */
export function unpackCopy(html: string, pageHtml: string): { trace: string; rest: string } {
  const packed = Buffer.concat([...html.matchAll(PART)].map(([, base64]) => Buffer.from(base64, 'base64')));
  let rest = html.replace(PART, '');
  for (const [element] of pageHtml.matchAll(/<(script|style)\b.*?<\/\1>/gs))
    rest = rest.replace(element.replaceAll('\r', ''), '');
  return { trace: gunzipSync(packed).toString(), rest };
}
