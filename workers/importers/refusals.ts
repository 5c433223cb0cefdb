// Why a file is no trace. Each message names the cause and the next step, and quotes nothing.

import { NOT_UTF8 } from '../read/bytes.ts';
import { Refusal } from '../read/refusal.ts';
import { isFields } from './fields.ts';
import { explainLookalike } from './lookalikes.ts';
import { FORMAT_NAMES, IMPORTERS } from './registry.ts';
import { ITEMS_PER_LIST, walk } from './walk.ts';

export const FLUSH_FIRST = 'Check that the exporter was flushed before the program ended, then open it again.';
export const CUT_TOO_EARLY = `The file is cut off or damaged, and no step can be read from it. ${FLUSH_FIRST}`;

export function refuseUnlessText(head: Uint8Array): void {
  const wide = (head[0] === 0xff && head[1] === 0xfe) || (head[0] === 0xfe && head[1] === 0xff);
  if (wide || /^(?:0101|1010)$/.test(Array.from(head.subarray(0, 4), Math.sign).join(''))) {
    throw new Refusal(`${NOT_UTF8} It looks like UTF-16, which Windows PowerShell writes unless told -Encoding utf8.`);
  }
  if (head.subarray(0, 512).some((byte) => byte < 7)) {
    throw new Refusal(
      'This is a binary file, not a trace in JSON. Export the trace as JSON rather than protobuf, and unpack any archive other than .gz or .zip.',
    );
  }
}

function isEmptyEnvelope(value: unknown): boolean {
  if (!isFields(value)) return false;
  const lists = Object.entries(value).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const isWrapper = (key: string) => IMPORTERS.some(({ wrappers }) => wrappers.includes(key));
  return lists.some(([key]) => isWrapper(key)) && lists.every(([, list]) => list.length === 0);
}

export function explainRefusal(values: unknown[], head: string, cutOff: boolean): string {
  let explanation: string | undefined;
  for (const value of values.slice(0, ITEMS_PER_LIST)) {
    walk(value, [], (candidate) => {
      explanation ??= explainLookalike(candidate);
      return explanation !== undefined;
    });
  }
  // A list of messages is named after all of them, since the first seldom shows whose they are.
  if (explanation)
    return (explanation === explainLookalike(values.slice(0, 1)) && explainLookalike(values)) || explanation;
  if (/^\s*(?:\[\s*\]|\{\s*\})?\s*$/.test(head)) {
    return `The file is empty. ${FLUSH_FIRST}`;
  }
  if (cutOff) return CUT_TOO_EARLY;
  if (values.length > 0 && values.every(isEmptyEnvelope))
    return `The file holds an empty list of records. ${FLUSH_FIRST}`;
  if (/^\s*traceId: '/m.test(head)) {
    return 'This is the output of the JavaScript console exporter, which is not JSON. Write the spans with the OpenTelemetry recipe under “How to get a trace”.';
  }
  const formats = Object.values(FORMAT_NAMES).join(', ');
  const cause =
    values.length > 0
      ? 'This is JSON, but not a trace in a known format'
      : 'This text holds no JSON records, so it is not a trace';
  return `${cause}. Tracefall reads ${formats}. See “How to get a trace” for a way to export one.`;
}
