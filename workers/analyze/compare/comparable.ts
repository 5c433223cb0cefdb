// A step's payloads as lines of text. Steps are compared by these lines, and the diff shows the same lines.
import type { Message, Part } from '../../../src/model/conversation.ts';
import { asText, isFields } from '../../../src/model/json.ts';
import { Kind, type StepContent } from '../../../src/model/step.ts';
import { unfoldDeeply } from '../../read/parse.ts';
import { readMessages } from '../conversation/read-messages.ts';
import { withoutStack } from '../diagnosis/classify.ts';
import { type Masking, maskVolatile, type Setting } from './volatile.ts';

export const FIELDS = ['input', 'output', 'error'] as const;
export type Field = (typeof FIELDS)[number];

/** Undefined when there is nothing to compare: not recorded is not the same as empty. */
export function comparableText(
  content: StepContent,
  field: Field,
  kind: number,
  acrossFormats: boolean,
  setting: Setting,
): string | undefined {
  const value = content[field];
  if (value === undefined) return undefined;
  const lines: string[] = [];
  const messages = field === 'error' || kind === Kind.tool ? null : readMessages(value);
  if (!messages) {
    const isArgument = field === 'input' && (kind === Kind.tool || kind === Kind.retrieval);
    writeValue(lines, field === 'error' ? errorGist(asText(value), acrossFormats) : value, { ...setting, isArgument });
  } else if (acrossFormats) for (const part of newestTurn(messages)) writePart(lines, part, setting, '');
  else {
    for (const { role, parts } of messages) {
      lines.push(`${role}:`);
      for (const part of parts) writePart(lines, part, setting, '  ');
    }
  }
  return lines.join('\n');
}

/** Each framework puts its own exception's name before a message, and some repeat the message below. */
function errorGist(error: string, acrossFormats: boolean): string {
  const message = withoutStack(error) || error;
  return acrossFormats
    ? message.split('\n', 1)[0].replace(/^(?:[\w.]{0,80}(?:Error|Exception)[\w ]{0,20}: )+/, '')
    : message;
}

/** Formats differ in whether they record instructions, history and reasoning, but all have what is new. */
function newestTurn(messages: Message[]): Part[] {
  const spoken = messages.filter(({ role }) => role !== 'system');
  const role = spoken.at(-1)?.role;
  const turn = spoken.slice(spoken.findLastIndex((message) => message.role !== role) + 1);
  return turn.flatMap(({ parts }) => parts).filter(({ type }) => type !== 'reasoning');
}

function writePart(lines: string[], part: Part, setting: Setting, indent: string): void {
  const masking = { ...setting, isArgument: part.type === 'tool-call' };
  const write = (value: unknown, label?: string) => writeValue(lines, value, masking, indent, label);
  if (part.type === 'text') write(part.text);
  else if (part.type === 'tool-call') write(part.input, `calls ${part.name ?? 'a tool'}:`);
  else if (part.type === 'tool-result') write(part.output, 'result:');
  else if (part.type === 'other') write(part.value);
  else if (part.type === 'image') write(part.url, 'image:');
  else if (part.type === 'reasoning') write(part.text, 'reasoning:');
}

function writeValue(lines: string[], value: unknown, masking: Masking, indent = '', label = ''): void {
  writeOutline(
    lines,
    value === undefined ? '(not recorded)' : maskVolatile(unfoldDeeply(value), masking),
    indent,
    label,
  );
}

/** Like YAML, so that a text of many lines is compared line by line. */
function writeOutline(lines: string[], value: unknown, indent: string, label: string): void {
  const inner = label ? `${indent}  ` : indent;
  const members = Array.isArray(value) || isFields(value) ? Object.entries(value) : [];
  const texts = members.length > 0 ? [] : (asText(value).trimEnd() || '""').split(/\r?\n/);
  if (texts.length === 1) lines.push(`${indent}${label}${label && ' '}${texts[0]}`);
  else {
    if (label) lines.push(indent + label);
    for (const text of texts) lines.push(inner + text);
    for (const [key, member] of members) {
      // `5` and `"5"` are different arguments, and a common reason for a call to be refused.
      const looksTyped = typeof member === 'string' && /^(?:-?[\d.]+|true|false|null)$/.test(member);
      writeOutline(lines, looksTyped ? `"${member}"` : member, inner, Array.isArray(value) ? '-' : `${key}:`);
    }
  }
}
