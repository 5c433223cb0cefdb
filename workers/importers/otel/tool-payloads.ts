// Instrumentations of LangChain record a tool's callback rather than the tool: its payloads lie a level or two down.

import { unfold } from '../../read/parse.ts';
import { fields } from '../fields.ts';
import { toolMessage } from '../messages.ts';

const WRAPPED_RESULT = /^\{"(?:output|content|type)": /;

/** OpenLLMetry adds the graph's metadata, which would make every call of a loop differ. */
export function toolArguments(input: unknown): unknown {
  const { args, kwargs, input_str, inputs } = fields(unfold(input));
  if (input_str !== undefined && kwargs) return inputs ?? input_str;
  // Decorators record a call as `{args, kwargs}`. With no positional arguments, the named ones are the input.
  return Array.isArray(args) && args.length === 0 && kwargs ? kwargs : input;
}

/** The result inside OpenLLMetry's `{output, kwargs}`, and inside a tool message in any of its spellings. */
export function toolResult(recorded: unknown): { output: unknown; failed?: boolean } {
  if (typeof recorded !== 'string' || !WRAPPED_RESULT.test(recorded)) return { output: recorded };
  const outer = fields(unfold(recorded));
  const isCallback = 'output' in outer && 'kwargs' in outer;
  const message = toolMessage(isCallback ? outer.output : outer);
  if (message) return { output: message.content, failed: message.status === 'error' };
  return { output: isCallback ? outer.output : recorded };
}
