import { expect, test } from 'vitest';
import { openRecords } from './support/open.ts';

test('a turn’s recorded cost stands in for the estimates of its calls', async () => {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const message = {
    id: 'm',
    role: 'assistant',
    model: 'claude-sonnet-4-5',
    content: [{ type: 'text', text: 'Hi' }],
    usage,
  };
  const { engine, overview } = await openRecords([
    { type: 'assistant', session_id: 's', uuid: 'a', parent_tool_use_id: null, message },
    { type: 'result', session_id: 's', uuid: 'b', subtype: 'success', total_cost_usd: 0.5, duration_ms: 9 },
  ]);
  expect(engine.statistics.spent(0).cost).toEqual({ usd: 0.5, estimatedFrom: null, unpriced: 0 });
  expect(engine.statistics.usage(0).costFromTotals).toBe(true);
  expect(overview.runs[0].totals.inputTokens).toBe(1000);
});
