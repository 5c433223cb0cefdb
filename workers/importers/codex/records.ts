// Readers for the payload of a line.
import { contentText, errorText, type Fields, fields, flag, number, text, word } from '../fields.ts';

/** The header that Codex puts above a command's output, or the tail of the JSON that older versions write. */
const EXIT_CODE =
  /^(?:(?:Command|Chunk ID|Wall time):.*\n)*(?:Process exited with code|Exit code:) (-?\d+)|"metadata":\s*\{"exit_code":\s*(-?\d+)[^{}]*\}\}$/;

export const typeOf = (payload: Fields) => word(payload.type);
export const isCall = (payload: Fields) => typeOf(payload).endsWith('_call');
export const isOutput = (payload: Fields) => typeOf(payload).endsWith('_output');
export const isSpoken = (payload: Fields) => typeOf(payload) === 'reasoning' || word(payload.role) === 'assistant';
export const outputOf = (payload: Fields) => payload.output ?? payload.tools ?? payload.result ?? undefined;

export function outputError(output: unknown): string | undefined {
  const printed = contentText(fields(output).content ?? output);
  const code = printed === undefined ? undefined : EXIT_CODE.exec(printed);
  const failed = code ? Number(code[1] ?? code[2]) !== 0 : fields(output).success === false;
  return failed ? (printed ?? 'Failed') : undefined;
}

export function endError(end: Fields): string | undefined {
  const outcome = fields(end.result);
  const result = fields(outcome.Ok ?? outcome);
  const code = number(end.exit_code);
  const failed = code || word(end.status) === 'failed' || end.success === false || outcome.Err || flag(result.isError);
  if (!failed || word(end.status) === 'declined') return undefined;
  const reason = outcome.Err ?? fields(end.error).message ?? contentText(result.content);
  return errorText(code ? `Exit code ${code}` : 'Failed', reason ?? text(end.stderr) ?? end.aggregated_output);
}

export function eventError(event: Fields): string | undefined {
  const error = typeOf(event).endsWith('error') ? event : fields(event.error);
  return errorText(error.codex_error_info, error.message);
}
