import type { FormatId } from '../../src/model/run.ts';
import { KIND_WORDS, KINDS, type StepContent } from '../../src/model/step.ts';
import { REPEAT_SUFFIX } from '../assemble/drafts.ts';
import { runOf, type Trace } from '../assemble/trace.ts';
import type { Importer } from '../importers/importer.ts';
import { IMPORTERS } from '../importers/registry.ts';
import { decode } from '../read/bytes.ts';
import { columnName } from '../read/columns.ts';
import { parseExactly } from '../read/parse.ts';
import type { RecordPlace } from '../read/record.ts';
import { SliceDecoder } from '../read/slice-decoder.ts';
import type { Source } from '../read/source.ts';
import type { Redaction } from '../redact/redaction.ts';
import type { TraceView } from './context.ts';

const WAITING = '…';
const WIDEST_SPAN = 1 << 18;

const decoders = new WeakMap<ArrayBufferLike, SliceDecoder>();

/** A source's reads are parts of its blocks, so a pass over the file decodes many records at once. */
function decodeInBlock({ buffer, byteOffset, length }: Uint8Array): string {
  const decoder = decoders.get(buffer) ?? new SliceDecoder(new Uint8Array(buffer));
  decoders.set(buffer, decoder);
  return decoder.decode(byteOffset, byteOffset + length);
}

export async function textAt(place: RecordPlace, sources: Source[], redaction: Redaction | null): Promise<string> {
  if (place.cells) return rowText(await Promise.all(place.cells.map((cell) => textAt(cell, sources, redaction))));
  const source = sources[place.source];
  let text = '';
  for (let index = 0; index < place.ranges.length; index += 2) {
    const bytes = await source.read(place.ranges[index], place.ranges[index + 1]);
    const spliced = redaction?.splice(source, place.ranges[index], bytes) ?? bytes;
    text += spliced === bytes ? decodeInBlock(bytes) : decode(spliced);
  }
  return text;
}

/** The trace through the given redaction, or as it is. */
export function createView(trace: Trace, sources: Source[], redaction: Redaction | null): TraceView {
  const { steps, strings, pieces } = trace;
  const clean = (text: string) => redaction?.text(text) ?? text;
  const cleaned = new Map<string, string>();
  const cleanOnce = (text: string) => {
    if (!redaction) return text;
    const known = cleaned.get(text) ?? clean(text);
    cleaned.set(text, known);
    return known;
  };
  const string = (id: number) => cleanOnce(strings[id]);

  const valuesAt = async (lastPiece: number) => {
    const values: unknown[] = [];
    for (const place of pieces.places(lastPiece)) values.push(parseExactly(await textAt(place, sources, redaction)));
    return values;
  };

  return {
    trace,
    mode: redaction ? 'redacted' : 'raw',
    settled: true,
    name: (step) => string(steps.nameId[step]) || KIND_WORDS[KINDS[steps.kind[step]]],
    label: (step) => string(steps.labelId[step]),
    model: (step) => string(steps.modelId[step]),
    id: (step) => clean(steps.id[step]),
    runName: (run) => cleanOnce(run.name),
    runId: (run) => clean(run.id),
    text: clean,
    async content(step): Promise<StepContent> {
      const records = await valuesAt(steps.lastPiece[step]);
      const [id] = steps.id[step].split(REPEAT_SUFFIX);
      return importerOf(runOf(trace, step).importer).content(records, { id: clean(id), kind: KINDS[steps.kind[step]] });
    },
    async runContent(run) {
      return run.lastPiece < 0 ? {} : importerOf(run.importer).content(await valuesAt(run.lastPiece), null);
    },
    async mayHold(group, test) {
      const span = pieces.span(group.map((step) => steps.lastPiece[step]));
      if (!span || span.end - span.start > WIDEST_SPAN) return true;
      return test(await textAt({ source: span.source, line: 0, ranges: [span.start, span.end] }, sources, redaction));
    },
    async records(step) {
      const records = [];
      for (const place of pieces.places(steps.lastPiece[step])) {
        records.push({
          file: cleanOnce(sources[place.source].name),
          line: place.line,
          text: await textAt(place, sources, redaction),
        });
      }
      return records;
    },
  };
}

/** What the screen gets while the scan runs: identifiers now, content once `settledView` comes. */
export function createWaitingView(redacted: TraceView, settledView: () => Promise<TraceView>): TraceView {
  const held = (text: string) => (text === '' || isIdentifier(text) ? text : WAITING);
  return {
    ...redacted,
    settled: false,
    name: (step) => held(redacted.name(step)),
    label: () => '',
    model: (step) => held(redacted.model(step)),
    id: () => WAITING,
    runName: (run) => held(redacted.runName(run)),
    runId: () => WAITING,
    text: (text) => held(redacted.text(text)),
    content: async (step) => (await settledView()).content(step),
    runContent: async (run) => (await settledView()).runContent(run),
    mayHold: async () => true,
    records: async (step) => (await settledView()).records(step),
  };
}

/** Words, with no number longer than the one in `gpt-4o-mini`. */
function isIdentifier(text: string): boolean {
  return text.length <= 64 && /^[A-Za-z_][\w./:-]*$/.test(text) && !/\d{3}/.test(text);
}

/** From each column's record and its cell, in turn. */
function rowText(texts: string[]): string {
  const members: string[] = [];
  for (let index = 0; index < texts.length; index += 2) {
    members.push(`${JSON.stringify(columnName(parseExactly(texts[index])))}: ${texts[index + 1]}`);
  }
  return `{${members.join(', ')}}`;
}

function importerOf(format: FormatId): Importer {
  return IMPORTERS.find((importer) => importer.format === format) as Importer;
}
