// Readers for the API's objects.
import { errorText, type Fields, fields, items, recorded, unlessEmpty, word } from '../fields.ts';
import { epochTime } from '../time.ts';

const EXPIRED = 'expired: timed out before the work was finished or a tool output was submitted';

// Azure's JavaScript SDK writes every key in camel case.
const camelCase = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
export const detailsOf = (step: Fields) => fields(step.step_details ?? step.stepDetails);
export const callsOf = (holder: Fields) => items(holder.tool_calls ?? holder.toolCalls).map(fields);

export function requiredCalls(run: Fields): Fields[] {
  const action = fields(run.required_action ?? run.requiredAction);
  return callsOf(fields(action.submit_tool_outputs ?? action.submitToolOutputs));
}

export const startOf = (record: Fields) => epochTime(record.created_at ?? record.createdAt);

/** `expires_at` is a deadline and never an end. */
export function endOf(record: Fields): number | undefined {
  const status = word(record.status);
  return epochTime(record[`${status}_at`] ?? record[`${status}At`]);
}

export function errorOf(record: Fields): string | undefined {
  const { code, message } = fields(record.last_error ?? record.lastError);
  const { reason } = fields(record.incomplete_details ?? record.incompleteDetails);
  return errorText(code, message, reason) ?? (word(record.status) === 'expired' ? EXPIRED : undefined);
}

export function bodyOf(call: Fields): Fields {
  const type = word(call.type) || 'function';
  return fields(call[type] ?? call[camelCase(type)] ?? call.function);
}

export function outputOf(call: Fields): unknown {
  const { output, outputs, results } = bodyOf(call);
  // An empty `outputs` is written even for code that gave a result.
  return output ?? results ?? unlessEmpty(items(outputs));
}

export function inputOf(call: Fields): unknown {
  const body = bodyOf(call);
  const rest = recorded(body, 'output', 'outputs', 'results', 'name', 'ranking_options', 'rankingOptions');
  return body.arguments ?? body.input ?? unlessEmpty(rest);
}
