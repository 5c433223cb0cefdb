// The layouts that a span comes in, read into one shape.

import { unfold } from '../../read/parse.ts';
import { type Fields, fields, flag, identifier, isFields, items, number, text } from '../fields.ts';
import { time } from '../time.ts';
import { allAttributes } from './attributes.ts';

export interface Span {
  id: string | undefined;
  traceId: string | undefined;
  parentId: string | undefined;
  name: string | undefined;
  startMs: number | undefined;
  endMs: number | undefined;
  /** A time is there but cannot be read. */
  badTime: boolean;
  failed: boolean;
  statusMessage: string | undefined;
  attributes: unknown;
  events: readonly unknown[];
  /** Phoenix keeps the OpenInference kind outside the attributes. */
  operation?: unknown;
  /** Logfire keeps these in columns. */
  row?: { title: unknown; level: unknown; recordType: unknown };
  scopeName?: unknown;
}

const NS_PER_MS = 1e6;
const US_PER_MS = 1e3;
const PLAIN_ID = /^(?!0+$)[0-9a-f]+$/;
const HEX_ID = /^(?:0x)?([0-9a-f]+)$/i;
const BASE64_ID = /^(?:[\w+/-]{11}=|[\w+/-]{22}==)$/;

/** Lower-case hex, or the digits of an integer. An id of zeros means none. */
export function spanId(value: unknown): string | undefined {
  const id = identifier(value);
  if (id === undefined || PLAIN_ID.test(id)) return id;
  const hex = BASE64_ID.test(id) ? base64ToHex(id) : HEX_ID.exec(id)?.[1].toLowerCase();
  if (hex === undefined) return id;
  return PLAIN_ID.test(hex) ? hex : undefined;
}

function base64ToHex(id: string): string {
  let hex = '';
  for (const byte of atob(id.replaceAll('-', '+').replaceAll('_', '/'))) {
    hex += byte.charCodeAt(0).toString(16).padStart(2, '0');
  }
  return hex;
}

/** Protobuf writes 0 for a time that was never set. JavaScript's own spans hold [seconds, nanoseconds]. */
function instant(value: unknown, unitsPerMs: number): number | undefined {
  if (!Array.isArray(value)) return time(value, unitsPerMs) || undefined;
  return (number(value[0]) ?? 0) * 1000 + (number(value[1]) ?? 0) / NS_PER_MS || undefined;
}

function isUnreadable(written: unknown, read: number | undefined): boolean {
  return read === undefined && Boolean(written) && written !== '0' && !Array.isArray(written);
}

function isErrorCode(code: unknown): boolean {
  return code === 2 || (typeof code === 'string' && /^2$|error$/i.test(code));
}

function attributeColumns(row: Fields): Fields {
  const columns = Object.entries(row).filter(([name, value]) => name.startsWith('attributes.') && value !== null);
  return Object.fromEntries(columns.map(([name, value]) => [name.slice('attributes.'.length), value]));
}

/** OTLP in either case, Tempo, the Python console, Phoenix, Logfire's dict and home-made lists. */
function sdkSpan(record: Fields): Span | undefined {
  const context = fields(record.context ?? record._spanContext);
  const id = record.spanId ?? record.span_id ?? context.span_id ?? context.spanId ?? record['context.span_id'];
  const start = record.startTimeUnixNano ?? record.start_time_unix_nano ?? record.start_time ?? record.startTime;
  if (id == null && (start == null || (record.attributes ?? record.traceId ?? record.trace_id) == null)) return;
  const end = record.endTimeUnixNano ?? record.end_time_unix_nano ?? record.end_time ?? record.endTime;
  const parent = record.parentSpanId ?? record.parent_span_id ?? record.parent_id ?? record.parent;
  const parentContext = parent ?? record.parentSpanContext ?? record.parentId;
  const status = fields(record.status);
  // A row of Phoenix's data frame, whose times pandas writes in milliseconds unless told otherwise.
  const isFrameRow = record.attributes === undefined && 'context.span_id' in record;
  const unitsPerMs = isFrameRow && Number(start) < 1e14 ? 1 : NS_PER_MS;
  const startMs = instant(start, unitsPerMs);
  const endMs = instant(end, unitsPerMs);
  return {
    id: spanId(id ?? record.id),
    traceId: spanId(
      record.traceId ?? record.trace_id ?? context.trace_id ?? context.traceId ?? record['context.trace_id'],
    ),
    parentId: spanId(isFields(parentContext) ? (parentContext.span_id ?? parentContext.spanId) : parentContext),
    name: identifier(record.name),
    startMs,
    endMs,
    badTime: isUnreadable(start, startMs) || isUnreadable(end, endMs),
    failed: isErrorCode(status.code ?? status.status_code ?? record.status_code ?? record.status),
    statusMessage: text(status.message ?? status.description ?? record.status_message),
    attributes: isFrameRow ? attributeColumns(record) : record.attributes,
    events: items(record.events ?? record.span_events),
    operation: record.span_kind,
    scopeName: fields(record.scope ?? record.instrumentation_scope ?? record.instrumentationScope).name,
  };
}

function jaegerSpan(record: Fields): Span {
  const references = items(record.references).filter(isFields);
  const parent =
    references.find((reference) => reference.refType === 'CHILD_OF') ??
    references.find((reference) => reference.traceID === record.traceID);
  const startMs = instant(record.startTime, US_PER_MS);
  const durationMs = time(record.duration, US_PER_MS);
  const span: Span = {
    id: spanId(record.spanID),
    traceId: spanId(record.traceID),
    parentId: spanId(parent?.spanID ?? record.parentSpanID),
    name: identifier(record.operationName),
    startMs,
    endMs: startMs === undefined || durationMs === undefined ? undefined : startMs + durationMs,
    badTime: isUnreadable(record.startTime, startMs) || isUnreadable(record.duration, durationMs),
    failed: false,
    statusMessage: undefined,
    attributes: record.tags,
    events: items(record.logs),
  };
  for (const tag of items(record.tags)) {
    const { key, value } = fields(tag);
    if (key === 'error') span.failed ||= flag(value);
    else if (key === 'otel.status_code') span.failed ||= isErrorCode(value);
    else if (key === 'otel.status_description') span.statusMessage = text(value);
    else if (key === 'otel.scope.name') span.scopeName = value;
  }
  return span;
}

function logfireRow(row: Fields): Span {
  const startMs = instant(row.start_timestamp, US_PER_MS);
  const seconds = number(row.duration);
  const lastedUntil = startMs === undefined || seconds === undefined ? undefined : startMs + seconds * 1000;
  const endMs = instant(row.end_timestamp, US_PER_MS) ?? lastedUntil;
  const exception = {
    'exception.type': row.exception_type,
    'exception.message': row.exception_message,
    'exception.stacktrace': row.exception_stacktrace,
  };
  const raised = Boolean(row.exception_type || row.exception_message);
  return {
    id: spanId(row.span_id),
    traceId: spanId(row.trace_id),
    parentId: spanId(row.parent_span_id),
    name: identifier(row.span_name),
    startMs,
    endMs,
    badTime: isUnreadable(row.start_timestamp, startMs) || isUnreadable(row.end_timestamp, endMs),
    // Where the query left out the level, an exception is the only sign.
    failed: isErrorCode(row.otel_status_code) || (raised && row.level == null),
    statusMessage: text(row.otel_status_message),
    attributes: row.attributes,
    events: raised ? [{ name: 'exception', attributes: exception }] : items(unfold(row.otel_events)),
    row: { title: row.message, level: row.level, recordType: row.kind },
    scopeName: row.otel_scope_name,
  };
}

export function spanOf(record: Fields): Span | undefined {
  if (record.operationName !== undefined || record.spanID !== undefined) return jaegerSpan(record);
  const isRow = record.start_timestamp !== undefined || record.span_name !== undefined;
  return isRow && record.start_time === undefined ? logfireRow(record) : sdkSpan(record);
}

/** A span event or a Jaeger log, which names itself in a field. */
export function eventOf(value: unknown) {
  const event = fields(value);
  const attributes = allAttributes(event.attributes ?? event.fields);
  return { name: text(event.name ?? event.event_name ?? attributes.get('event')), attributes };
}
