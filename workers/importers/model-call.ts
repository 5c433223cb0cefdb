// What model providers report about a call, in the spellings that SDKs pass on.

import { fields, isFields, items, number, text } from './fields.ts';
import type { Usage } from './importer.ts';

export function readUsage(value: unknown): Usage | undefined {
  if (!isFields(value)) return undefined;
  const input = number(value.input_tokens ?? value.prompt_tokens ?? value.promptTokens ?? value.inputTokens);
  const output = number(value.output_tokens ?? value.completion_tokens ?? value.completionTokens ?? value.outputTokens);
  if (input === undefined && output === undefined) return undefined;
  const ofInput = fields(
    value.input_tokens_details ??
      value.input_token_details ??
      value.prompt_tokens_details ??
      value.prompt_token_details ??
      value.details,
  );
  const ofOutput = fields(
    value.output_tokens_details ?? value.output_token_details ?? value.completion_tokens_details ?? value.details,
  );
  const readApart = number(value.cache_read_input_tokens);
  const writtenApart = number(value.cache_creation_input_tokens);
  // Anthropic leaves the cache out of `input_tokens`. LiteLLM passes its counts on, but has them in `prompt_tokens`.
  const leftOut = value.prompt_tokens == null ? (readApart ?? 0) + (writtenApart ?? 0) : 0;
  return {
    input: input === undefined ? undefined : input + leftOut,
    output,
    cached: readApart ?? number(value.cached_input_tokens ?? ofInput.cached_tokens ?? ofInput.cache_read),
    cacheWrite:
      writtenApart ?? number(value.cache_write_input_tokens ?? ofInput.cache_write_tokens ?? ofInput.cache_creation),
    cacheWriteHour:
      number(fields(value.cache_creation).ephemeral_1h_input_tokens ?? ofInput.ephemeral_1h_input_tokens) || undefined,
    reasoning: number(
      value.reasoning_output_tokens ?? ofOutput.reasoning_tokens ?? ofOutput.reasoning ?? ofOutput.thinking_tokens,
    ),
  };
}

const OUTPUT_LIMIT = /^\W*(?:length|max_(?:output_|completion_)?tokens)\b/i;

/**
 * The reason is a word, a list of them, or that list as text. True or nothing, so that a later record without a
 * reason does not clear the mark.
 */
export function stoppedAtLimit(reason: unknown): true | undefined {
  return OUTPUT_LIMIT.test(text(items(reason)[0] ?? reason) ?? '') || undefined;
}

/** Whether a provider's response, or what an SDK keeps of it, stopped at the output limit. */
export function isCutOff(response: unknown): true | undefined {
  const said = fields(response);
  return stoppedAtLimit(
    said.finish_reason ??
      said.finishReason ??
      said.stop_reason ??
      said.stopReason ??
      said.done_reason ??
      fields(items(said.choices)[0]).finish_reason ??
      fields(said.incomplete_details ?? said.incompleteDetails).reason,
  );
}
