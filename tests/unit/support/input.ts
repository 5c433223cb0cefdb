import type { InputFile } from '../../../src/model/engine.ts';
import { Refusal } from '../../../workers/read/refusal.ts';
import { type Opened, openText } from './open.ts';

type Fields = Record<string, unknown>;

export const START_MS = Date.UTC(2026, 0, 1);
export const iso = (offsetMs: number) => new Date(START_MS + offsetMs).toISOString();

/** A Generic JSON call. */
export function call(index: number, more: Fields = {}): Fields {
  const times = { start_time_ms: index * 1000, end_time_ms: index * 1000 + 500 };
  return { id: `c${index}`, name: `tool_${index}`, input: {}, output: 'done', status: 'success', ...times, ...more };
}

/** A flat OpenTelemetry span, named after its id. */
export function span(id: string, parent: string | null, from = 0, to = 100, more: Fields = {}): Fields {
  const times = { start_time: iso(from), end_time: iso(to) };
  return { name: id, context: { trace_id: 't1', span_id: id }, parent_id: parent, ...times, attributes: {}, ...more };
}

/** A LangChain run, named after its id. */
export function chainRun(id: string, more: Fields = {}): Fields {
  return { id, name: id, run_type: 'chain', start_time: iso(0), end_time: iso(100), inputs: {}, ...more };
}

export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function file(path: string, ...parts: (string | Uint8Array | Blob)[]): InputFile {
  return { path, file: new Blob(parts as BlobPart[]) };
}

export function names({ session }: Opened): string[] {
  return Array.from({ length: session.trace.steps.count }, (_, step) => session.raw().name(step));
}

/** As `2,5: First sentence`. */
export function problems({ overview }: Pick<Opened, 'overview'>): string[] {
  return overview.problems.map(({ message, lines }) => `${lines.join()}: ${message.split(/\.(?: |$)/)[0]}`);
}

/** What opened, or the refusal's message. Any other error is thrown on. */
export function orRefusal(opening: Promise<Opened>): Promise<Opened | string> {
  return opening.catch((error) => (error instanceof Refusal ? error.message : Promise.reject(error)));
}

export async function reopenCopy({ engine }: Opened): Promise<{ copy: string; reopened: Opened }> {
  const { blob } = await engine.core.redactedCopy();
  return { copy: await blob.text(), reopened: await openText(blob) };
}
