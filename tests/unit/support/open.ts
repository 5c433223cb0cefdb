import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Engine, EngineEvent, InputFile, Overview } from '../../../src/model/engine.ts';
import { DEFAULT_RULES, type Rules } from '../../../src/model/redaction.ts';
import type { FormatId } from '../../../src/model/run.ts';
import { KINDS, STATUSES } from '../../../src/model/step.ts';
import { createScanner } from '../../../workers/redact/scanner.ts';
import { createEngine, createSession } from '../../../workers/session/engine.ts';
import type { Session } from '../../../workers/session/session.ts';

export interface Opened {
  engine: Engine;
  /** A `Context`: `session.raw()` is the unredacted view, `session.trace` the model. */
  session: Session;
  overview: Overview;
  events: EngineEvent[];
}

export interface OpenOptions {
  name?: string;
  format?: FormatId;
  rules?: Partial<Rules>;
  /** False leaves the secret scan undone. */
  scan?: boolean;
}

/** Opens files through the whole engine, as the page does, and waits for the secret scan. */
export async function openFiles(files: InputFile[], options: OpenOptions = {}): Promise<Opened> {
  const events: EngineEvent[] = [];
  const session = createSession([createScanner()], (event) => events.push(event));
  const engine = createEngine(session);
  const overview = await engine.core.open(files, options.format);
  if (options.scan !== false) await engine.core.scan({ ...DEFAULT_RULES, ...options.rules });
  return { engine, session, overview, events };
}

export function openText(text: string | Uint8Array | Blob, options: OpenOptions = {}): Promise<Opened> {
  return openFiles([{ file: new Blob([text as BlobPart]), path: options.name ?? 'trace.json' }], options);
}

/** Opens values as JSON Lines. */
export function openRecords(records: unknown[], options?: OpenOptions): Promise<Opened> {
  return openText(records.map((record) => `${JSON.stringify(record)}\n`).join(''), options);
}

export function openPath(path: string, options?: OpenOptions): Promise<Opened> {
  return openText(readFileSync(path), { name: basename(path), ...options });
}

/** The Timeline JSON of what is open, parsed. */
export async function timelineOf({ engine }: Opened) {
  return JSON.parse(await (await engine.core.timelineJson()).blob.text());
}

/** The tree as indented lines such as `  tool search (error)`. */
export function outline({ session }: Opened): string[] {
  const { steps } = session.trace;
  return Array.from({ length: steps.count }, (_, step) => {
    const status = steps.status[step] ? ` (${STATUSES[steps.status[step]]})` : '';
    return `${'  '.repeat(steps.depth[step])}${KINDS[steps.kind[step]]} ${session.raw().name(step)}${status}`;
  });
}

/** Material that may lie beside the project. Tests over it are skipped, by name, when it is absent. */
export const SHARED = fileURLToPath(new URL('../../../../shared', import.meta.url));
export const HAS_SHARED = existsSync(`${SHARED}/corpus`);
