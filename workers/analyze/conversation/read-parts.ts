// Content blocks of every vendor, recognised by shape.
import type { Part } from '../../../src/model/conversation.ts';
import { type Fields, fields, identifier, isFields, items, text } from '../../importers/fields.ts';
import { unfold } from '../../read/parse.ts';

/** The first of the keys that is present. A null counts, since a tool may well return one. */
function firstOf(block: Fields, ...keys: string[]): unknown {
  return keys.map((key) => block[key]).find((value) => value !== undefined);
}

/** One spelling for `tool-call`, `toolCall` and `tool_call`. */
export function typeOf(block: Fields): string {
  return (text(block.type ?? block.part_kind) ?? '').replace(/[-_]/g, '').toLowerCase();
}

function callIdOf(block: Fields): string | undefined {
  return identifier(
    block.call_id ??
      block.callId ??
      block.tool_call_id ??
      block.toolCallId ??
      block.tool_use_id ??
      block.toolUseId ??
      block.id,
  );
}

function toolNameOf(block: Fields): string | undefined {
  return text(block.name ?? block.toolName ?? block.tool_name);
}

export function readToolCall(value: unknown): Part {
  if (!isFields(value)) return { type: 'other', value };
  // OpenInference wraps each call; OpenAI keeps a call's details under the name of its type.
  const call = isFields(value.tool_call) ? value.tool_call : value;
  const type = text(call.type) ?? 'function';
  const details = [call.function, call[type]].find(isFields) ?? call;
  const builtIn = /^(?:function|tool[-_]?(?:call|use))/.test(type) ? undefined : type.replace(/_call$/, '');
  const input = firstOf(details, 'arguments', 'args', 'input', 'action', 'queries', 'code');
  return { type: 'tool-call', id: callIdOf(call), name: toolNameOf(details) ?? builtIn, input: unfold(input) };
}

/** A result that is nothing but text reads as that text. */
function resultPayload(value: unknown): unknown {
  const output = unfold(value);
  const blocks = Array.isArray(output) ? output : [output];
  const isText = (block: unknown) =>
    isFields(block) && typeOf(block).endsWith('text') && typeof block.text === 'string';
  if (blocks.length > 0 && blocks.every(isText)) return unfold(blocks.map((block) => block.text).join('\n'));
  // The AI SDK's `{type: 'json', value}`.
  const wrapped = isFields(output) && 'value' in output && /^(?:error)?(?:json|text)$|^content$/.test(typeOf(output));
  return wrapped ? unfold(output.value) : output;
}

export function readToolResult(block: Fields): Part[] {
  const given = firstOf(block, 'result', 'response', 'output', 'content');
  const failed =
    block.is_error === true ||
    block.isError === true ||
    block.status === 'error' ||
    typeOf(block) === 'retryprompt' ||
    typeOf(fields(given)).startsWith('error');
  const images = items(given).map((item) => (isFields(item) ? readImage(item) : undefined));
  const rest = images.some(Boolean) ? items(given).filter((_, index) => !images[index]) : given;
  return [
    { type: 'tool-result', id: callIdOf(block), name: toolNameOf(block), output: resultPayload(rest), failed },
    ...images.filter((image) => image !== undefined),
  ];
}

function readImage(block: Fields): Part | undefined {
  const holders = [
    block.source,
    block.image_url,
    block.image,
    block.inline_data,
    block.inlineData,
    block.file_data,
    block.fileData,
  ];
  const source = holders.find(isFields) ?? block;
  const mime = text(source.media_type ?? source.mediaType ?? source.mime_type ?? source.mimeType);
  if (!/image(?:url)?$/.test(typeOf(block)) && block.modality !== 'image' && !mime?.startsWith('image/'))
    return undefined;
  const address = text(
    firstOf(source, 'url', 'uri', 'file_uri', 'fileUri', 'image_url', 'image', 'data', 'base64', 'content') ??
      fields(source.image).url,
  );
  if (!address) return { type: 'omitted', what: 'image' };
  const isBase64 = /^[\w+/=\s-]+$/.test(address.slice(0, 1000));
  return { type: 'image', url: isBase64 ? `data:${mime ?? 'image/png'};base64,${address}` : address };
}

function readReasoning(block: Fields): Part {
  const said = [block.thinking, block.reasoning, block.text, block.content, block.summary]
    .map((given) =>
      Array.isArray(given) ? given.map((item) => text(fields(item).text) ?? text(item) ?? '').join('\n\n') : given,
    )
    .find(text);
  return typeof said === 'string' ? { type: 'reasoning', text: said } : { type: 'omitted', what: 'reasoning' };
}

export const TOOL_CALL = /(?:call|tooluse)$/;
export const TOOL_RESULT = /(?:call(?:output|response|result)|tool(?:result|return|searchoutput)|retryprompt)$/;
export const REASONING = /(?:reasoning|thinking)(?:text)?$/;
const TEXT = /(?:text|refusal|prompt)$/;

function readBlock(value: unknown): Part[] {
  if (typeof value === 'string') return value === '' ? [] : [{ type: 'text', text: value }];
  if (!isFields(value)) return [{ type: 'other', value }];
  const block = isFields(value.message_content) ? value.message_content : value;
  const type = typeOf(block);
  // Gemini and Bedrock name a block by its only key.
  const call = [block.function_call, block.functionCall, block.toolUse].find(isFields);
  const result = [block.function_response, block.functionResponse, block.toolResult].find(isFields);
  if (call || TOOL_CALL.test(type)) return [readToolCall(call ?? block)];
  if (result || TOOL_RESULT.test(type)) return readToolResult(result ?? block);
  if (REASONING.test(type) || block.thought === true) return [readReasoning(block)];
  const image = readImage(block);
  if (image) return [image];
  const said = block.text ?? block.refusal ?? (type ? block.content : undefined);
  const words = isFields(said) ? said.value : said;
  if ((type === '' || TEXT.test(type)) && typeof words === 'string') return readBlock(words);
  return TEXT.test(type) && said === undefined ? [{ type: 'omitted', what: 'text' }] : [{ type: 'other', value }];
}

/** A message's content: a string, one block or a list of them. A block of no known shape affects only itself. */
export function readParts(content: unknown): Part[] {
  if (content === undefined || content === null) return [];
  if (Array.isArray(content)) return content.flatMap(readBlock);
  // Flattened attributes hold a list of blocks as JSON. Other JSON is what the speaker wrote.
  const unfolded = typeof content === 'string' && content.startsWith('[') ? items(unfold(content)) : [];
  const blocks = unfolded.every((block) => typeOf(fields(block))) ? unfolded.flatMap(readBlock) : [];
  const known = blocks.length > 0 && blocks.every((part) => part.type !== 'other' && part.type !== 'omitted');
  return known ? blocks : readBlock(content);
}
