import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { describe, expect, it } from 'vitest';
import { pricerOf } from '../../workers/analyze/statistics/prices.ts';
import { openRecords, openText } from './support/open.ts';

const USAGES = [
  { input: 1200, output: 340, cached: 0, cacheWrite: 0 },
  { input: 90_000, output: 2000, cached: 60_000, cacheWrite: 10_000 },
  { input: 400_000, output: 900, cached: 1000, cacheWrite: 0 },
];
const MOMENTS = ['2025-03-01T02:00:00Z', '2026-04-01T20:00:00Z', '2026-10-01T07:00:00Z', '2027-02-01T12:00:00Z'];

describe('the built-in prices', () => {
  it.each(['openai', 'anthropic', 'google', 'deepseek', 'mistral', 'x-ai'])(
    'agree with calcPrice for %s',
    (providerId) => {
      const names = (findProvider({ providerId })?.models ?? [])
        .map(({ id }) => id)
        .filter(
          (id) =>
            pricerOf(id) && calcPrice({}, id, { providerId }) && (providerId !== 'google' || id.startsWith('gemini')),
        );
      expect(names.length).toBeGreaterThan(5);
      for (const name of names) {
        for (const usage of USAGES) {
          for (const moment of MOMENTS) {
            const given = {
              input_tokens: usage.input,
              output_tokens: usage.output,
              cache_read_tokens: usage.cached,
              cache_write_tokens: usage.cacheWrite,
            };
            const expected = calcPrice(given, name, { providerId, timestamp: new Date(moment) })?.total_price;
            expect(pricerOf(name)?.(usage, Date.parse(moment), 1), `${name} ${moment}`).toBeCloseTo(
              Number(expected),
              9,
            );
          }
        }
      }
    },
  );

  it.each(['claude-haiku-4-5', 'claude-sonnet-4-5', 'claude-opus-4-5'])(
    'price one-hour cache writes of %s',
    async (model) => {
      const cache_creation = { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 9000 };
      const usage = { input_tokens: 50, output_tokens: 70, cache_creation_input_tokens: 10_000, cache_creation };
      const timestamp = '2026-10-01T07:00:00Z';
      const message = { id: 'msg_1', role: 'assistant', model, content: [{ type: 'text', text: 'Done.' }], usage };
      const opened = await openRecords([
        { type: 'assistant', uuid: 'a', parentUuid: null, sessionId: 's', timestamp, message },
      ]);
      const given = {
        input_tokens: 10_050,
        output_tokens: 70,
        cache_write_tokens: 10_000,
        cache_write_1h_tokens: 9000,
      };
      const expected = calcPrice(given, model, {
        providerId: 'anthropic',
        timestamp: new Date(timestamp),
      })?.total_price;
      const reopened = await openText((await opened.engine.core.timelineJson()).blob);
      for (const { engine } of [opened, reopened])
        expect((await engine.statistics.spent(0)).cost.usd).toBeCloseTo(Number(expected), 9);
    },
  );

  it.each([
    ['bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5'],
    ['openai:gpt-4o', 'gpt-4o'],
    ['openrouter/openai/GPT-4.1-mini', 'gpt-4.1-mini'],
    ['models/gemini-2.5-flash', 'gemini-2.5-flash'],
  ])('read %s as %s', (spelling, name) => {
    expect(pricerOf(spelling)?.(USAGES[0], Number.NaN, 1)).toBe(Number(pricerOf(name)?.(USAGES[0], Number.NaN, 1)));
  });

  it.each(['llama3', 'gpt-99', 'gpt-4o-our-own', '<synthetic>', 'constructor', ''])(
    'know no price for "%s"',
    (name) => {
      expect(pricerOf(name)).toBeNull();
    },
  );
});
