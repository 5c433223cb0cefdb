import { expect, test } from 'vitest';
import { explainLookalike } from '../../../workers/importers/lookalikes.ts';

test.each([
  [{ role: 'assistant', content: [{ type: 'tool_use' }] }, /Anthropic messages.*no times/],
  [{ messages: [{ role: 'user', content: 'private' }] }, /chat messages.*no times/],
  [{ inputs: {}, langsmith: { tracing_project: { name: 'private' } } }, /langsmith trace export/],
  [{ object: 'thread.run' }, /without its steps/],
  [{ id: 'private', timestamp: '', htmlPath: '' }, /without their observations/],
  [{ columns: [{ name: 'span_name' }, { name: 'span_id' }] }, /columns trace_id, parent_span_id, start_timestamp/],
  [{ type: 'thread.started' }, /codex exec --json/],
  [{ resourceLogs: [] }, /no spans/],
  [{ log: { entries: [] } }, /HAR/],
])('%j is named without being quoted', (value, message) => {
  expect(explainLookalike(value)).toMatch(message);
  expect(explainLookalike(value)).not.toContain('private');
});

test.each([null, 1, 'text', [], { name: 'package', role: 'admin' }])('%j resembles nothing', (value) => {
  expect(explainLookalike(value)).toBeUndefined();
});
