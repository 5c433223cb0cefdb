import { isFields } from '../../src/model/json.ts';
import type { StepResult } from '../../src/model/step.ts';

/** How much of an error is kept for the diagnosis. */
export const ERROR_HEAD = 600;

const EMPTY_TEXT =
  /^\s*(?:\[\s*\]|\{\s*\}|\(\)|null|None|no (?:\w+ )?(?:results?|matches|files|rows|documents|data)(?: (?:were |was )?(?:found|returned))?\.?)?\s*$/i;
const ERROR_TEXT =
  /^\s*(?:(?:[\w.]*(?:error|exception)|fatal|failed)\s*[:(]|(?:error|failed) (?:while|to|executing|running|calling|invoking)\b|an error (?:has )?occurred|traceback \(most recent|<tool_use_error>|(?:sql|query|tool|database) (?:error|failed)\b|\{\s*["']error["']\s*:\s*(?:["'][^"']|\{\s*["']|true))/i;
const COLLECTION_KEYS = ['results', 'items', 'documents', 'rows', 'matches', 'hits', 'data', 'content'];
/** Only this much of a text decides; the patterns are anchored at its start. */
const JUDGED_LENGTH = 200;

export interface Verdict {
  result: StepResult;
  error?: string;
}

const VALID: Verdict = { result: 'valid' };
const EMPTY: Verdict = { result: 'empty' };

/** Whether a recorded output was any use, from its form alone. */
export function judgeOutput(output: unknown): Verdict {
  if (output === null) return EMPTY;
  if (Array.isArray(output)) return output.length === 0 ? EMPTY : VALID;
  if (typeof output === 'string') return judgeText(output);
  if (!isFields(output)) return VALID;

  const { error } = output;
  if (error === true || output.isError === true || (typeof error === 'string' && error) || hasFields(error)) {
    const message = isFields(error) ? error.message : error;
    return { result: 'invalid', error: typeof message === 'string' ? message.slice(0, ERROR_HEAD) : undefined };
  }
  let keys = 0;
  let emptyCollection = false;
  for (const key in output) {
    const member = output[key];
    if (++keys > 3) return VALID;
    if (typeof member !== 'object' || member === null) continue;
    if (!(Array.isArray(member) && member.length === 0 && COLLECTION_KEYS.includes(key))) return VALID;
    emptyCollection = true;
  }
  return keys === 0 || emptyCollection ? EMPTY : VALID;
}

function hasFields(value: unknown): boolean {
  return isFields(value) && Object.keys(value).length > 0;
}

function judgeText(text: string): Verdict {
  const short = text.length <= JUDGED_LENGTH;
  if (short && EMPTY_TEXT.test(text)) return EMPTY;
  if (ERROR_TEXT.test(short ? text : text.slice(0, JUDGED_LENGTH)))
    return { result: 'invalid', error: text.slice(0, ERROR_HEAD) };
  if (!short || text[0] !== '{' || !text.includes('[]')) return VALID;
  try {
    return judgeOutput(JSON.parse(text));
  } catch {
    return VALID;
  }
}
