import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { describe, expect, it } from 'vitest';
import { pricerOf } from '../../workers/analyze/statistics/prices.ts';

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
