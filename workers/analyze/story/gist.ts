// A redacted payload in a few words.
import { plural, shorten } from '../../../src/model/format.ts';
import { asText, isFields } from '../../../src/model/json.ts';
import { contentText } from '../../importers/fields.ts';
import { unfold } from '../../read/parse.ts';
import { readMessages } from '../conversation/read-messages.ts';
import { quoted } from '../diagnosis/words.ts';

export function oneLine(text: string, limit: number): string {
  return shorten(shorten(text.trim(), limit * 20).replace(/\s+/g, ' '), limit);
}

/** `unfold`, and also text that was JSON-encoded once too often or is Python's spelling of one argument. */
export function decoded(given: unknown): unknown {
  const value = unfold(given);
  if (typeof value !== 'string') return value;
  const argument = /^\{'(\w+)': '([^']*)'\}$|^\{'(\w+)': "([^"]*)"\}$/.exec(value);
  if (argument) return Object.fromEntries([[argument[1] ?? argument[3], argument[2] ?? argument[4]]]);
  const inner = value.startsWith('"') ? unfold(`[${value}]`) : null;
  return Array.isArray(inner) && inner.length === 1 ? inner[0] : value;
}

function isScalar(value: unknown): boolean {
  return value !== null && value !== undefined && value !== '' && typeof value !== 'object';
}

const keyInWords = (key: string) =>
  oneLine(
    /^\w+$/.test(key)
      ? key
          .replace(/([a-z])([A-Z])/g, '$1 $2')
          .replaceAll('_', ' ')
          .toLowerCase()
      : key,
    30,
  );

/** "city: Paris, days: 3", from the first plain members of an object. */
export function fieldsInWords(value: unknown, most: number): string {
  if (!isFields(value)) return '';
  const plain = Object.entries(value)
    .map(([key, item]): [string, unknown] => [key, Array.isArray(item) && item.every(isScalar) ? item.join(' ') : item])
    .filter(([key, item]) => key !== 'type' && isScalar(item));
  const words = plain.slice(0, most).map(([key, item]) => `${keyInWords(key)}: ${oneLine(String(item), 60)}`);
  return words.join(', ') + (plain.length > most ? ', …' : '');
}

/** Frameworks wrap a payload in a message, in content blocks or under one key. */
export function unwrapped(given: unknown): unknown {
  let value = decoded(given);
  for (let layer = 0; layer < 4; layer++) {
    const part = readMessages(value)?.at(-1)?.parts[0];
    const members = isFields(value) ? Object.entries(value) : [];
    const blocks = isFields(value) ? value.content : value;
    if (part?.type === 'tool-result') value = part.output;
    else if (part?.type === 'tool-call') value = part.input;
    else if (members.length === 1 && /^(?:input|output|result|response|value|args)$/.test(members[0][0])) {
      value = members[0][1];
    } else if (isFields(value) && isFields(value.kwargs) && 'args' in value) value = value.kwargs;
    else if (isFields(value) && /text$/.test(asText(value.type ?? '')) && 'text' in value) value = value.text;
    else if (Array.isArray(blocks) && isFields(blocks[0]) && /text$/.test(asText(blocks[0].type ?? ''))) {
      value = contentText(blocks);
    } else break;
    value = decoded(value);
  }
  return value;
}

export function inputInWords(input: unknown): string {
  const value = unwrapped(input);
  return oneLine(isScalar(value) ? String(value) : fieldsInWords(value, 3), 100);
}

const TITLE_KEYS = ['title', 'name', 'label', 'id'];

function listInWords(list: unknown[], key: string, payloads: boolean): string {
  const noun = payloads && /^[a-z]{3,20}s$/.test(key) && list.length > 1 ? key : undefined;
  const titles = list
    .slice(0, 3)
    .map((item) => (isFields(item) ? TITLE_KEYS.map((title) => item[title]).find(isScalar) : item));
  const named = payloads && list.length > 0 && titles.every(isScalar);
  const examples = titles.map((title) => oneLine(String(title), 40)).join(', ');
  const count = plural(list.length, 'result', noun);
  if (named) return `It returned ${count}: ${examples}${list.length > 3 ? ' and more' : ''}.`.replace(/….$/, '…');
  const only = payloads && list.length === 1 ? fieldsInWords(list[0], 4) : '';
  return only ? `It returned ${count}: ${quoted(only)}` : `It returned ${count}.`;
}

/** The lines and heading marks that lay out a text mean nothing once it is on one line. */
function withoutRules(text: string): string {
  return shorten(text, 2000).replace(/(?<=^|\s)[=#-]{2,}(?=\s)|^# /g, '');
}

/** Without `payloads`, the sentence tells only the size of the result. */
export function outputInWords(output: unknown, payloads: boolean): string {
  const value = unwrapped(output);
  if (Array.isArray(value)) return listInWords(value, '', payloads);
  const members = isFields(value) ? Object.entries(value) : [];
  const [key, list] = members.find(([, item]) => Array.isArray(item) && item.length > 0) ?? [];
  if (key && Array.isArray(list) && members.length <= 3) return listInWords(list, key, payloads);
  if (payloads && isScalar(value)) return `It returned ${quoted(oneLine(withoutRules(String(value)), 120))}`;
  const words = payloads ? fieldsInWords(value, 4) : '';
  return words ? `It returned ${quoted(words)}` : 'It returned a result.';
}
