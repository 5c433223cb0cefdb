// What DeerFlow promises of every run event.
import { type Fields, isFields } from '../fields.ts';
import { bodyOf } from './records.ts';

const REQUIRED_FIELDS = ['thread_id', 'run_id', 'seq', 'category', 'content', 'metadata', 'created_at'];
const CATEGORIES = new Map([
  ['run.start', 'trace'],
  ['run.end', 'outputs'],
  ['run.error', 'error'],
  ['llm.human.input', 'message'],
  ['llm.ai.response', 'message'],
  ['llm.tool.result', 'message'],
  ['llm.error', 'trace'],
  ['context:memory', 'context'],
  ['subagent.start', 'subagent'],
  ['subagent.step', 'subagent'],
  ['subagent.end', 'subagent'],
  ['workspace_changes', 'workspace'],
]);

/** The first promise that an event breaks. */
export function checkContract(record: Fields, type: string, atMs: number | undefined): string | undefined {
  const missing = REQUIRED_FIELDS.filter(
    (field) => record[field] === undefined && !(field === 'metadata' && 'event_metadata' in record),
  );
  if (missing.length > 0) return `A run event lacks ${missing.join(', ')}.`;
  if (atMs === undefined) return 'A run event has a time that cannot be read.';
  const category = type.startsWith('middleware:') ? 'middleware' : CATEGORIES.get(type);
  if (category && category !== record.category) return `A run event is not in its type's category, ${category}.`;
  const needsObject = category === 'message' || category === 'subagent' || category === 'middleware';
  return needsObject && !isFields(bodyOf(record)) ? 'The content of a run event is not an object.' : undefined;
}
