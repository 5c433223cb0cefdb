import { isFields } from '../../src/model/json.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { FormatId } from '../../src/model/run.ts';
import { NOT_UTF8, unfinishedCharacter } from '../read/bytes.ts';
import { firstRow } from '../read/columns.ts';
import { mendLines } from '../read/mend.ts';
import { RecordReader } from '../read/reader.ts';
import { Refusal } from '../read/refusal.ts';
import type { Source } from '../read/source.ts';
import type { Importer } from './importer.ts';
import { explainLookalike } from './lookalikes.ts';
import { FORMAT_NAMES, IMPORTERS } from './registry.ts';

export interface Detection {
  importer: Importer;
  wrappers: string[];
}

export const FLUSH_FIRST = 'Check that the exporter was flushed before the program ended, then open it again.';
export const CUT_TOO_EARLY = `The file is cut off or damaged, and no step can be read from it. ${FLUSH_FIRST}`;

const FIRST_LOOK_BYTES = 1 << 15;
/** Far enough to meet the limit for one record. */
const LONGEST_LOOK_BYTES = LIMITS.recordBytes + (1 << 21);
/** From here on, a long list of unknown objects counts as that many records. */
const LONG_LOOK_BYTES = 1 << 21;
const ENOUGH_RECORDS = 5000;
const ITEMS_PER_LIST = 20;
const DEEPEST_WRAPPER = 5;
/** A trace quoted inside a payload is not the file's format. */
const PAYLOAD_KEYS = /^(?:inputs?|outputs?|serialized|attributes|metadata|content|arguments|extra)$/;

/** Which importer reads a file, and under which keys its records lie. Looks at more of it only while in doubt. */
export async function detect(source: Source, format?: FormatId): Promise<Detection> {
  const importers = IMPORTERS.filter(
    (importer) => !format || importer.format === format || importer.dialects?.[format],
  );
  for (let length = FIRST_LOOK_BYTES; ; length *= 8) {
    const bytes = await source.read(0, Math.min(length, LONGEST_LOOK_BYTES, source.size));
    const head = bytes.subarray(0, bytes.length - unfinishedCharacter(bytes));
    if (length === FIRST_LOOK_BYTES) refuseUnlessText(head);
    const { values, damaged } = valuesIn(head);
    const found = vote(values, importers);
    if (found) return found;
    const seenEnough = values.length >= ENOUGH_RECORDS || (length >= LONG_LOOK_BYTES && holdsLongList(values));
    if (length < source.size && length < LONGEST_LOOK_BYTES && !seenEnough) continue;
    if (format) return { importer: importers[0], wrappers: [...importers[0].wrappers] };
    const text = new TextDecoder().decode(head.subarray(0, FIRST_LOOK_BYTES));
    throw new Refusal(explain(values, text, damaged && values.length === 1 && length >= source.size));
  }
}

/** The format of a value, when it is none of those that the file is known to have. */
export function detectAnother(value: unknown, known: Detection[]): Detection | undefined {
  const familiar = known.map(({ importer }) => importer);
  const found = vote([value], [...familiar, ...IMPORTERS]);
  // Under a key of no wrapper it is a trace quoted in a record.
  const isOwnRecord = found?.wrappers.length === found?.importer.wrappers.length;
  return found && isOwnRecord && !familiar.includes(found.importer) ? found : undefined;
}

function holdsLongList(values: unknown[]): boolean {
  const isLong = ([key, member]: [string, unknown]) =>
    !PAYLOAD_KEYS.test(key) && Array.isArray(member) && isFields(member[ENOUGH_RECORDS]);
  let found = false;
  for (const value of values) {
    walk(value, [], (candidate) => {
      found ||= isFields(candidate) && Object.entries(candidate).some(isLong);
      return found;
    });
  }
  return found;
}

function refuseUnlessText(head: Uint8Array): void {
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

function valuesIn(head: Uint8Array, mended = false): { values: unknown[]; damaged: boolean } {
  const values: unknown[] = [];
  let damaged = false;
  const reader = new RecordReader({
    source: 0,
    wrappers: [],
    // Nested runs are not split out yet.
    nestingLimit: Number.POSITIVE_INFINITY,
    onRecord: ({ value }) => values.push(value),
    onProblem: (_message, _line, lost) => {
      damaged ||= lost;
    },
  });
  try {
    reader.push(head);
    reader.finish();
  } catch (error) {
    if (mended || !(error instanceof Refusal) || error.message !== NOT_UTF8) throw error;
    return valuesIn(mendLines(head), true);
  }
  return { values: values.slice(0, ENOUGH_RECORDS), damaged };
}

/** Visits objects from the outside in. `visit` returns true to go no deeper into one. */
function walk(value: unknown, path: string[], visit: (value: unknown, path: string[]) => boolean, depth = 0): void {
  if (depth > 2 * DEEPEST_WRAPPER) return;
  if (Array.isArray(value)) {
    for (const item of value.slice(0, ITEMS_PER_LIST)) walk(item, path, visit, depth + 1);
  } else if (isFields(value) && !visit(firstRow(value) ?? value, path)) {
    for (const [key, member] of Object.entries(value)) {
      if (!PAYLOAD_KEYS.test(key)) walk(member, [...path, key], visit, depth + 1);
    }
  }
}

function vote(values: unknown[], importers: readonly Importer[]): Detection | undefined {
  const tallies = importers.map((importer) => ({ importer, votes: 0, keys: new Set(importer.wrappers) }));
  for (const value of values) {
    walk(value, [], (candidate, path) => {
      const tally = tallies.find(({ importer }) => importer.recognises(candidate));
      if (!tally) return false;
      tally.votes++;
      for (const key of path) tally.keys.add(key);
      return true;
    });
  }
  const best = tallies.reduce((most, tally) => (tally.votes > most.votes ? tally : most));
  return best.votes > 0 ? { importer: best.importer, wrappers: [...best.keys] } : undefined;
}

function isEmptyEnvelope(value: unknown): boolean {
  if (!isFields(value)) return false;
  const lists = Object.entries(value).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const isWrapper = (key: string) => IMPORTERS.some(({ wrappers }) => wrappers.includes(key));
  return lists.some(([key]) => isWrapper(key)) && lists.every(([, list]) => list.length === 0);
}

function explain(values: unknown[], head: string, cutOff: boolean): string {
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
