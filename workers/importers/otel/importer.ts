// OpenTelemetry: any container of `containers.ts` with any dialect of `dialects.ts`.
import * as v from 'valibot';
import type { RecordPlace, SourceRecord } from '../../read/record.ts';
import { idOfPlace, MORE_PAGES, runOfFile } from '../drafting.ts';
import { type Fields, fields, isFields, items } from '../fields.ts';
import type { Importer, RecordHandler, Sink } from '../importer.ts';
import { factsOf } from './attributes.ts';
import { type Span, spanOf } from './containers.ts';
import { runContent, spanContent } from './content.ts';
import { draftOf } from './draft.ts';
import { recordTypeOf } from './role.ts';

const SCOPE_LISTS = ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'];
const ENVELOPES = ['resourceSpans', 'resource_spans', 'batches', ...SCOPE_LISTS];
const OTHER_SIGNALS = ['resourceLogs', 'resource_logs', 'resourceMetrics', 'resource_metrics'];
const STREAM_LINES: unknown[] = ['schema', 'data', 'explain', 'end'];
const NEEDED_COLUMNS = ['trace_id', 'span_id', 'parent_span_id', 'span_name', 'start_timestamp', 'attributes'];

const id = v.union([v.string(), v.number(), v.bigint()]);
const list = v.array(v.unknown());
const logfireColumns = v.pipe(
  v.array(v.object({ name: v.string() })),
  v.check((columns) => columns.some(({ name }) => name === 'span_name' || name === 'start_timestamp')),
);
const signature = v.union([
  v.object({ resourceSpans: list }),
  v.object({ resource_spans: list }),
  ...SCOPE_LISTS.map((key) => v.object({ [key]: list })),
  v.object({ spanId: id, traceId: id, name: v.string() }),
  v.object({ spanId: id, startTimeUnixNano: id }),
  v.object({ span_id: id, start_time_unix_nano: id }),
  v.object({ spanID: id, operationName: v.string() }),
  v.object({ context: v.object({ span_id: id, trace_id: id }) }),
  v.object({ 'context.span_id': id, 'context.trace_id': id }),
  v.object({ _spanContext: v.object({ spanId: id }) }),
  v.object({ span_id: id, start_time: id, attributes: v.union([v.object({}), v.string()]) }),
  v.object({ span_id: id, trace_id: id, name: v.string(), start_time: id }),
  v.object({ span_name: v.string(), start_timestamp: id }),
  v.object({ span_name: v.string(), span_id: id }),
  v.object({ start_timestamp: id, span_id: id }),
  v.object({ columns: logfireColumns }),
  v.object({ schema: v.object({ fields: logfireColumns }) }),
]);

function missingColumns(row: Fields): string[] {
  const missing = NEEDED_COLUMNS.filter((column) => row[column] === undefined);
  if (row.end_timestamp === undefined && row.duration === undefined) missing.push('end_timestamp');
  // Tools that drop nulls leave these out of a root, or of a span with no attributes.
  return missing.every((column) => column === 'parent_span_id' || column === 'attributes') ? [] : missing;
}

function begin(sink: Sink): RecordHandler {
  const pydanticRuns = new Set<string>();
  const describedRuns = new Set<string>();
  // A scope and a resource follow their spans, so they apply to the runs met since the previous one.
  const runsInScope = new Set<string>();
  const runsInResource = new Set<string>();

  function markPydantic(runId: string): void {
    if (pydanticRuns.has(runId)) return;
    pydanticRuns.add(runId);
    sink.run({ id: runId, format: 'pydantic-ai' });
  }

  function checkContract(span: Span, record: Fields, place: RecordPlace): void {
    const missing = span.row ? missingColumns(record) : [];
    if (missing.length > 0) {
      sink.problem(`The Logfire query left out ${missing.join(', ')}. Select these columns too.`, place, true);
      return;
    }
    if (span.id === undefined) sink.problem('A span has no id, so nothing can be shown below it.', place);
    if (span.traceId === undefined) sink.problem('A span has no trace id. Such spans are shown as one run.', place);
    if (span.badTime) sink.problem('A span has a time that cannot be read.', place);
    else if (span.startMs === undefined) sink.problem('A span has no start time.', place);
  }

  function readSpan(span: Span, record: Fields, { place, wrapper, damaged }: SourceRecord): void {
    if (!damaged) checkContract(span, record, place);
    else if (span.id === undefined || span.traceId === undefined) return;
    const facts = factsOf(span.attributes);
    const runId = span.traceId ?? runOfFile(place);
    const isEvent = recordTypeOf(span, facts) === 'span_event';
    const ownId = isEvent ? undefined : span.id;
    const draft = draftOf(span, facts, ownId ?? idOfPlace(place), runId);
    if (isEvent) draft.parentId ??= span.id;
    sink.step(draft, place);
    if (span.row || span.scopeName === 'pydantic-ai' || (facts.pydantic ?? facts.recordType) !== undefined) {
      markPydantic(runId);
    }
    if (wrapper) runsInScope.add(runId);
  }

  function readEnvelope(envelope: Fields, place: RecordPlace): void {
    const isPydantic = fields(envelope.scope ?? envelope.instrumentationLibrary).name === 'pydantic-ai';
    for (const runId of runsInScope) {
      if (isPydantic) markPydantic(runId);
      if (!describedRuns.has(runId)) runsInResource.add(runId);
    }
    runsInScope.clear();
    if (envelope.resource || envelope.processes) {
      for (const runId of runsInResource) {
        describedRuns.add(runId);
        sink.run({ id: runId }, place);
      }
    }
    if (envelope.spans === undefined || envelope.processes) runsInResource.clear();
    if (envelope.next_cursor) sink.problem(MORE_PAGES, place);
    if (envelope.type === 'error' || items(envelope.errors).length > 0) {
      sink.problem('The server reported an error in this response, so spans may be missing.', place, true);
    }
  }

  return (record) => {
    const { value } = record;
    if (!isFields(value)) return false;
    const span = spanOf(value);
    if (span && (span.id !== undefined || !record.asWrapper)) {
      readSpan(span, value, record);
      return true;
    }
    const isEnvelope =
      record.asWrapper !== null ||
      ENVELOPES.includes(record.key) ||
      STREAM_LINES.includes(value.type) ||
      value.type === 'error' ||
      [...ENVELOPES, ...OTHER_SIGNALS, 'spans', 'rows', 'data'].some((key) => key in value);
    if (isEnvelope) readEnvelope(value, record.place);
    return isEnvelope;
  };
}

export const otelImporter: Importer = {
  format: 'otlp',
  name: 'OpenTelemetry',
  dialects: { 'pydantic-ai': 'PydanticAI / Logfire' },
  recognises: (value) => v.is(signature, value),
  wrappers: [...ENVELOPES, 'spans', 'data', 'rows', 'columns', 'values'],
  endsAreFinal: true,
  begin,
  content: (records, step) => (step ? spanContent(records, step.kind) : runContent(records)),
};
