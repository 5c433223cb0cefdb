// Chat messages, as several formats hold them and as `content` gives them out.
import { type Fields, fields, recorded, unlessEmpty } from './fields.ts';

export function toolCall(id: unknown, name: unknown, args: unknown): Fields {
  return recorded({ id, type: 'function', function: recorded({ name, arguments: args }) });
}

export function answer(content: unknown, calls: readonly Fields[], reasoning?: unknown): Fields[] {
  return [recorded({ role: 'assistant', reasoning_content: reasoning, content, tool_calls: unlessEmpty(calls) })];
}

/** The tool message that a value is: plain, serialised by LangChain, or from its `messages_to_dict`. */
export function toolMessage(value: unknown): Fields | undefined {
  const outer = fields(value);
  const message = fields('tool_call_id' in outer ? outer : (outer.kwargs ?? outer.data));
  return 'tool_call_id' in message && 'content' in message ? message : undefined;
}
