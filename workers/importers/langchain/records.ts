// Readers for the fields of a LangChain run.
import { type Fields, fields, filled, isFields, unlessEmpty, word } from '../fields.ts';
import { toolMessage } from '../messages.ts';

const STACK = /\n\s+at |Traceback \(most recent call last\)/;

/** Python's `str` turns a missing value into a word. */
export function given(value: unknown): unknown {
  return value === 'None' ? undefined : filled(value);
}

/** Hidden payloads are uploaded as `{}`. */
export function unlessHidden(value: unknown): unknown {
  return isFields(value) ? unlessEmpty(value) : given(value);
}

export function withoutStack(error: string): string {
  return error.split(STACK, 1)[0] || error;
}

export function metadataOf(run: Fields): Fields {
  return fields(fields(run.extra).metadata ?? run.custom_metadata ?? run.metadata);
}

/** A tool's result, out of the tool message that may hold it. */
export function toolResultOf(outputs: unknown): { output: unknown; message?: Fields; failed?: boolean } {
  const output = isFields(outputs) && 'output' in outputs ? outputs.output : unlessHidden(outputs);
  const message = toolMessage(output);
  return message ? { output: message.content, message, failed: word(message.status) === 'error' } : { output };
}

export function documentsOf(outputs: unknown): unknown {
  return fields(outputs).documents ?? toolResultOf(outputs).output;
}
