// What is remembered of a run while its events go by.

import type { StepPhase, StepStatus } from '../../../src/model/step.ts';
import type { Fields } from '../fields.ts';
import type { StepDraft } from '../importer.ts';
import { ROOT, toolError } from './records.ts';

export const STATUSES = new Map<unknown, StepStatus>([
  ['success', 'ok'],
  ['completed', 'ok'],
  ['error', 'error'],
  ['failed', 'error'],
  ['timeout', 'error'],
  ['timed_out', 'error'],
  ['interrupted', 'cancelled'],
  ['cancelled', 'cancelled'],
  ['pending', 'pending'],
  ['running', 'pending'],
]);

interface Subagent {
  lastMs: number | undefined;
  /** Its tool calls have no ids: a result answers the oldest open call of its name. */
  openCalls: { id: string; name: string | undefined }[];
}

export interface Call {
  id: string;
  askedMs?: number;
}

export interface Run {
  id: string;
  startMs?: number;
  /** Whether its own start or end is in the file. A list of messages has neither. */
  bounded?: boolean;
  /** The status came from the run's row, which outranks the events. */
  settled?: boolean;
  /** The step of each tool call id. */
  calls: Map<string, Call>;
  /** Call ids whose result came first. */
  unasked: Set<string>;
  /** The step id of each call id that still lacks its result. */
  unanswered: Map<string, string>;
  subagents: Map<string, Subagent>;
  /** The last error, until the lead agent gets an answer again. */
  modelError?: string;
  lastError?: string;
}

export interface Event {
  run: Run;
  id: string;
  type: string;
  atMs: number | undefined;
  record: Fields;
  body: Fields;
  metadata: Fields;
  /** Drafts a step that this event tells of. */
  emit(draft: StepDraft): void;
  /** Changes a step without citing this event. */
  amend(draft: StepDraft): void;
}

export function phaseOf(words: string): StepPhase | undefined {
  if (/memory/i.test(words)) return 'memory';
  if (/checkpoint|roll(?:ed)?.?back/i.test(words)) return 'runtime';
  if (/(?:^|[^a-z])mcp/i.test(words)) return 'mcp';
  return (['middleware', 'subagent'] as const).find((phase) => words.startsWith(phase));
}

/** A step that is one moment of the run. */
export function moment({ id, atMs }: Event): StepDraft {
  return { id, parentId: ROOT, startMs: atMs, endMs: atMs };
}

export function toolResult(id: string, message: Fields, endMs?: number): StepDraft {
  const error = toolError(message);
  return { id, status: error === undefined ? 'ok' : 'error', error, output: message.content, endMs };
}
