import type { Message, Part, Role } from '../../../src/model/conversation.ts';
import { type Fields, fields, isFields, items, text } from '../../importers/fields.ts';
import { unfold } from '../../read/parse.ts';
import { REASONING, readParts, readToolCall, readToolResult, TOOL_CALL, TOOL_RESULT, typeOf } from './read-parts.ts';

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['request', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['chatbot', 'assistant'],
  ['response', 'assistant'],
  ['toolcall', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
  ['toolresponse', 'tool'],
]);

/** Where requests, responses and framework state keep their messages, the most telling first. */
const HOLDERS = [
  'messages',
  'choices',
  'generations',
  'candidates',
  'contents',
  'message',
  'output',
  'input',
  'prompt',
  'content',
  'response',
  'kwargs',
  'update',
];
const INSTRUCTIONS = ['system', 'instructions', 'system_instructions', 'system_instruction', 'systemInstruction'];
/** Holders within holders. Real shapes need five at most. */
const DEEPEST = 8;

function roleNamed(name: unknown): Role | undefined {
  return ROLES.get((text(name) ?? '').toLowerCase().replace(/^messagerole\.|message(?:chunk)?$|[-_]/g, ''));
}

function messageOf(role: Role, body: Fields): Message {
  const extra = fields(body.additional_kwargs);
  const content = body.parts ?? body.content ?? body.contents;
  let parts = readParts(content);
  if (role === 'tool' && !parts.some((part) => part.type === 'tool-result')) {
    return { role, parts: readToolResult({ ...body, content }) };
  }
  const thought = text(body.reasoning_content ?? body.reasoning ?? extra.reasoning_content);
  if (thought) parts.unshift({ type: 'reasoning', text: thought });
  // LangChain repeats a request in the content, in `tool_calls` and in the provider's own spelling.
  if (!parts.some((part) => part.type === 'tool-call')) {
    const parsed = [...items(unfold(body.tool_calls ?? body.toolCalls)), ...items(body.invalid_tool_calls)];
    const single = [body.function_call, extra.function_call].filter(isFields).slice(0, 1);
    const calls = [parsed, items(extra.tool_calls), single].find((list) => list.length > 0) ?? [];
    parts = parts.concat(calls.map(readToolCall));
  }
  parts = parts.concat(readParts(text(body.refusal)));
  if (content === undefined && parts.length === 0) parts = [{ type: 'omitted', what: 'text' }];
  // Anthropic, Gemini and PydanticAI send tool results under the user's role.
  const onlyResults = parts[0]?.type === 'tool-result' && parts.every((part) => part.type !== 'text');
  return { role: onlyResults ? 'tool' : role, name: text(body.name), parts };
}

const BODY_KEYS = ['content', 'parts', 'contents', 'tool_calls', 'toolCalls', 'function_call'];

function readMessage(value: Fields): Message | undefined {
  const className = value.lc === undefined ? undefined : items(value.id).at(-1);
  const stored = isFields(value.data) && 'content' in value.data ? value.data : undefined;
  const body = className ? fields(value.kwargs) : (stored ?? value);
  const hasBody = BODY_KEYS.some((key) => key in body);
  const role =
    roleNamed(body.role) ?? roleNamed(className) ?? (hasBody ? roleNamed(value.type ?? value.kind) : undefined);
  // `{role: 'user', email}` is an account, not a message. OpenTelemetry events may come without their content.
  if (role && (hasBody || 'event.name' in body || Object.keys(body).length === 1)) return messageOf(role, body);
  if (text(body.role) && hasBody) return { ...messageOf('assistant', body), name: text(body.role) };

  // Items of the Responses API, and bare blocks of a reply.
  const type = typeOf(value);
  const named = ['id', 'call_id', 'callId', 'toolCallId', 'tool_use_id'].some((key) => key in value);
  if (isBareCall(value)) return { role: 'assistant', parts: [readToolCall(value)] };
  if (TOOL_RESULT.test(type) && named) return { role: 'tool', parts: readToolResult(value) };
  if ((TOOL_CALL.test(type) && named) || REASONING.test(type)) return { role: 'assistant', parts: readParts(value) };
  return undefined;
}

function readList(list: unknown[], depth: number): Message[] | null {
  // LangChain's `['human', 'Hello']`.
  const pairRole = depth > 0 && list.length === 2 && typeof list[1] === 'string' ? roleNamed(list[0]) : undefined;
  if (pairRole) return [{ role: pairRole, parts: readParts(list[1]) }];
  const read = list.map((item) => (typeof item === 'object' ? findMessages(item, depth + 1) : null));
  if (!read.some(Boolean)) return null;
  const messages: Message[] = [];
  let replyIsOpen = false;
  read.forEach((found, index) => {
    const loose =
      !found || (isFields(list[index]) && !('role' in list[index]) && found.length === 1 && isBlock(list[index]));
    for (const message of found ?? [{ role: 'assistant', parts: readParts([list[index]]) }]) {
      const last = messages.at(-1);
      // Reasoning, text and requests of one reply are separate items.
      const joins = last?.role === 'assistant' && message.role === 'assistant' && (loose || replyIsOpen);
      if (joins) for (const part of message.parts) last.parts.push(part);
      else messages.push(message);
    }
    replyIsOpen = loose && found !== null;
  });
  return messages;
}

/** LangChain's request without its optional `type`. */
function isBareCall(value: Fields): boolean {
  return !typeOf(value) && 'id' in value && typeof value.name === 'string' && isFields(value.args);
}

function isBlock(value: Fields): boolean {
  return isBareCall(value) || TOOL_CALL.test(typeOf(value)) || REASONING.test(typeOf(value));
}

function instructionsOf(holder: Fields): Message[] {
  const given = INSTRUCTIONS.map((key) => holder[key] ?? fields(holder.config)[key]).find(Boolean);
  const parts = readParts(fields(given).parts ?? given);
  return parts.length > 0 ? [{ role: 'system', parts }] : [];
}

/** Shapes with no role in them: a bare prompt beside its instructions, and a reply as text and requests. */
function readRoleless(holder: Fields): Message[] | null {
  const prompt =
    text(holder.prompt) ?? ('model' in holder || 'instructions' in holder ? text(holder.input) : undefined);
  const instructions = instructionsOf(holder);
  if (prompt && (instructions.length > 0 || 'model' in holder)) {
    return [...instructions, { role: 'user', parts: readParts(prompt) }];
  }
  const calls = items(unfold(holder.toolCalls ?? holder.tool_calls));
  const finished = ['finish_reason', 'finishReason', 'generation_info', 'generationInfo'].some((key) => key in holder);
  if (!calls.some(isFields) && !(finished && typeof holder.text === 'string')) return null;
  const parts: Part[] = [...readParts(holder.text ?? holder.content), ...calls.map(readToolCall)];
  return [{ role: 'assistant', parts }];
}

function findMessages(given: unknown, depth: number): Message[] | null {
  if (depth > DEEPEST) return null;
  const value = unfold(given);
  if (Array.isArray(value)) return readList(value, depth);
  if (!isFields(value)) return null;
  const message = readMessage(value);
  if (message) return [message];
  for (const key of HOLDERS) {
    const found = value[key] ? findMessages(value[key], depth + 1) : null;
    // A response echoes the instructions that its request gave.
    if (found) return key === 'output' || found[0]?.role === 'system' ? found : instructionsOf(value).concat(found);
  }
  return readRoleless(value);
}

/** The messages in a step's input or output, in whatever vendor's shape. Null when the value holds none. */
export function readMessages(value: unknown): Message[] | null {
  return findMessages(value, 0);
}
