import { LIMITS } from '../../src/model/limits.ts';
import type { FormatId } from '../../src/model/run.ts';
import { NOT_UTF8, unfinishedCharacter } from '../read/bytes.ts';
import { mendLines } from '../read/mend.ts';
import { RecordReader } from '../read/reader.ts';
import { Refusal } from '../read/refusal.ts';
import type { Source } from '../read/source.ts';
import { isFields } from './fields.ts';
import type { Importer } from './importer.ts';
import { explainRefusal, refuseUnlessText } from './refusals.ts';
import { IMPORTERS } from './registry.ts';
import { PAYLOAD_KEYS, walk } from './walk.ts';

export interface Detection {
  importer: Importer;
  wrappers: string[];
}

const FIRST_LOOK_BYTES = 1 << 15;
/** Far enough to meet the limit for one record. */
const LONGEST_LOOK_BYTES = LIMITS.recordBytes + (1 << 21);
/** From here on, a long list of unknown objects counts as that many records. */
const LONG_LOOK_BYTES = 1 << 21;
const ENOUGH_RECORDS = 5000;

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
    throw new Refusal(explainRefusal(values, text, damaged && values.length === 1 && length >= source.size));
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
