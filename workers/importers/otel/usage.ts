import { unfold } from '../../read/parse.ts';
import { number, text } from '../fields.ts';
import type { Usage } from '../importer.ts';
import { readUsage } from '../model-call.ts';
import type { Facts } from './dialects.ts';

export function usageOf(facts: Facts): Usage | undefined {
  const input = number(facts.inputTokens);
  const output = number(facts.outputTokens);
  if (input === undefined && output === undefined) return undefined;
  const raw = readUsage(unfold(facts.rawUsage));
  const cached = number(facts.cachedTokens) ?? raw?.cached;
  const cacheWrite = number(facts.cacheWriteTokens) ?? raw?.cacheWrite;
  const reasoning = number(facts.reasoningTokens) ?? raw?.reasoning;
  const fromCache = (cached ?? 0) + (cacheWrite ?? 0);
  const usage = { input, output, cached, cacheWrite, cacheWriteHour: raw?.cacheWriteHour, reasoning };
  // Some instrumentations pass on a provider's own counts: Gemini's output leaves out thinking, and Anthropic's and
  // Bedrock's input the cache. It shows in the total, or when the part exceeds the whole.
  const rest = Number(number(facts.totalTokens)) - Number(input) - Number(output);
  if (rest > 0 && /gemini/i.test(text(facts.model) ?? '')) usage.output = Number(output) + rest;
  else if (input !== undefined && (fromCache > input || fromCache === rest)) usage.input = input + fromCache;
  return usage;
}

export function costOf(facts: Facts): number | undefined {
  const input = number(facts.inputCost);
  return number(facts.cost) ?? (input === undefined ? undefined : input + (number(facts.outputCost) ?? 0));
}
