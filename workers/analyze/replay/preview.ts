// The few words that a spark carries. All text here comes from a view, so it is redacted before it is cut.
import type { Part } from '../../../src/model/conversation.ts';
import { shorten } from '../../../src/model/format.ts';
import { asText, isFields } from '../../../src/model/json.ts';
import { type Beat, isOutward } from '../../../src/model/replay.ts';
import type { StepContent } from '../../../src/model/step.ts';
import { unfold } from '../../read/parse.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { readMessages } from '../conversation/read-messages.ts';
import { withoutStack } from '../diagnosis/classify.ts';
import { oneLine, unwrapped } from '../story/gist.ts';

const PREVIEW_LENGTH = 160;
const MOST_MEMBERS = 8;
const DEEPEST = 3;

/** One line, without the control characters that could reorder what stands beside it. */
export function previewLine(text: string, limit: number): string {
  return oneLine(shorten(text, limit * 20).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' '), limit);
}

/** Like JSON without its quotes and outer braces, since there is room for few characters. */
function gist(given: unknown, depth = 0): string {
  const value = depth === 0 ? unwrapped(given) : unfold(given);
  if (value === undefined) return '';
  const isList = Array.isArray(value);
  if (!isList && !isFields(value)) return shorten(asText(value), PREVIEW_LENGTH * 20);
  if (isList && value.length === 1 && depth === 0 && !Array.isArray(unfold(value[0]))) return gist(value[0]);
  const keys = Object.keys(value);
  const members = keys.slice(0, depth < DEEPEST ? MOST_MEMBERS : 0).map((key) => {
    return isList ? gist(value[Number(key)], depth + 1) : `${key}: ${gist(value[key], depth + 1)}`;
  });
  if (members.length < keys.length) members.push('…');
  if (isList) return `[${members.join(', ')}]`;
  return depth === 0 && keys.length > 0 ? members.join(', ') : `{${members.join(', ')}}`;
}

function partGist(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'tool-call') return `${part.name ?? 'tool'}(${gist(part.input)})`.replace(/\(\{\}\)$/, '()');
  if (part.type === 'tool-result') return gist(part.output);
  if (part.type === 'other') return gist(part.value);
  return part.type === 'image' ? '(image)' : '';
}

/** Of a conversation, only the newest message is news. */
function payloadGist(payload: unknown): string {
  if (payload === undefined) return '';
  const parts = readMessages(payload)?.at(-1)?.parts;
  return parts ? parts.map(partGist).filter(Boolean).join(' ') : gist(payload) || '(empty)';
}

function carried(beat: Beat, { input, output, error }: StepContent): string {
  if (isOutward(beat)) return payloadGist(input);
  return error && beat.move !== 'return' ? withoutStack(error) || error : payloadGist(output);
}

export async function readPreviews(view: TraceView, beats: Beat[], tick: Tick): Promise<string[]> {
  const previews = beats.map(() => '');
  const byStep = [...beats.entries()].sort(([, a], [, b]) => a.step - b.step);
  for (const [done, [index, beat]] of byStep.entries()) {
    previews[index] = previewLine(carried(beat, await view.content(beat.step)), PREVIEW_LENGTH);
    await tick(done / beats.length);
  }
  return previews;
}
