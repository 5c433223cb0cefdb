// Readers for the lines of a log.
import { contentText, errorText, type Fields, fields, flag, items, text, word } from '../fields.ts';

export const blocksOf = (line: Fields) => items(fields(line.message).content).map(fields);
export const textOf = (line: Fields) => contentText(fields(line.message).content);
export const isToolUse = (block: Fields) => block.type === 'tool_use';
export const isToolResult = (block: Fields) => block.type === 'tool_result';
const isApiError = (line: Fields) => flag(line.isApiErrorMessage) || (line.type === 'assistant' && !!text(line.error));

export function lineError(line: Fields): string | undefined {
  if (isApiError(line)) return errorText(line.error, line.apiErrorStatus, textOf(line)) ?? 'API error';
  if (line.subtype === 'api_error') {
    const error = fields(line.error);
    return errorText(error.status, error.message ?? error.error ?? line.cause ?? text(line.error)) ?? 'API error';
  }
  if (line.type === 'result' && (flag(line.is_error) || word(line.subtype).startsWith('error'))) {
    const cause = line.subtype === 'success' ? line.api_error_status : line.subtype;
    return errorText(cause, contentText(line.errors) ?? line.result) ?? 'Error';
  }
  const hook = fields(line.attachment);
  if (!/^hook_.*error/.test(word(hook.type))) return undefined;
  return errorText(hook.type, fields(hook.blockingError).blockingError ?? hook.stderr ?? hook.content);
}

export function resultError(block: Fields): string | undefined {
  return flag(block.is_error) ? contentText(block.content)?.replace(/<\/?tool_use_error>/g, '') : undefined;
}
