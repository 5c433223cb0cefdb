import type { Message, Part } from '../../../src/model/conversation.ts';
import type { ShownMessage, ShownPart, Slice } from '../../../src/model/details.ts';
import { shorten } from '../../../src/model/format.ts';
import { NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import { findEmbedded } from '../../redact/find/embedded.ts';
import type { Hit } from '../../redact/hit.ts';
import type { TraceView } from '../../session/context.ts';
import { type Request, requestsIn } from '../conversation/requests.ts';
import { type Budget, newBudget, type Shelf } from './shelf.ts';
import { LONE_TEXT, showValue, withoutTerminalCodes } from './show-value.ts';

const FIRST_MESSAGES = 40;
const FIRST_PARTS = 30;
/** Instructions and tool results are long and seldom what the reader came for. */
const ASIDE_TEXT = 600;
const LONGEST_NAME = 200;
/** No SVG: opened in a tab of its own, it would be a document of this origin. */
const EMBEDDED_IMAGE = /^data:(image\/(?:png|jpe?g|gif|webp|avif|bmp));base64,/i;

const OMITTED = {
  text: 'Content not recorded.',
  reasoning: 'Reasoning not recorded, or encrypted.',
  image: 'Image not recorded.',
};

/** Redaction puts a blank pixel in an image's place: the one image in which it finds nothing more to hide. */
function isBlanked(url: string): boolean {
  const hits: Hit[] = [];
  return findEmbedded(url, url.indexOf(',') + 1, url.length, false, hits) && hits.length === 0;
}

function showImage(url: string): ShownPart {
  const note = (what: string): ShownPart => ({ type: 'note', text: `${what}: ${shorten(url, LONGEST_NAME)}` });
  if (/^(?:data:[^,]*,)?\[REDACTED:/.test(url)) return note('Image hidden by redaction');
  if (!url.startsWith('data:')) return note('Remote image, not loaded');
  if (isBlanked(url)) return { type: 'note', text: 'Image hidden by redaction.' };
  const [head, type] = EMBEDDED_IMAGE.exec(url) ?? [];
  try {
    if (!head) return note('Image of a type that is not shown');
    const decoded = atob(url.slice(head.length).replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = new Uint8Array(decoded.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = decoded.charCodeAt(at);
    return { type: 'image', image: new Blob([bytes], { type }) };
  } catch {
    return note('Damaged image');
  }
}

/** `ranBy` gives the step that ran a request. The messages before `repeated` are left to be asked for. */
export function showMessages(
  view: TraceView,
  messages: Message[],
  shelf: Shelf,
  ranBy: (request: Request) => StepIndex | undefined,
  repeated = 0,
): Slice<ShownMessage[]> {
  const requests = new Map(requestsIn(messages).map((request) => [request.id, request]));
  requests.delete(undefined);

  const showPart = (part: Part, limit: number, budget: Budget): ShownPart => {
    if (part.type === 'text' || part.type === 'reasoning') {
      return { type: part.type, text: shelf.text(withoutTerminalCodes(part.text), limit, budget) };
    }
    if (part.type === 'image') return showImage(part.url);
    if (part.type === 'omitted') return { type: 'note', text: OMITTED[part.what] };
    if (part.type === 'other') return { type: 'other', value: showValue(part.value, shelf, budget) };
    const asks = part.type === 'tool-call';
    const request = asks ? part : requests.get(part.id);
    const payload = asks ? part.input : part.output;
    const step = ranBy(request ?? { type: 'tool-call', id: part.id, input: undefined }) ?? NO_STEP;
    return {
      type: part.type,
      name: shorten(part.name ?? request?.name ?? (step === NO_STEP ? '' : view.name(step)), LONGEST_NAME),
      step,
      failed: !asks && part.failed,
      value: payload === undefined ? null : showValue(payload, shelf, budget, ASIDE_TEXT),
    };
  };
  const showMessage = (index: number, budget: Budget): ShownMessage => {
    const { role, name = '', parts } = messages[index];
    const limit = role === 'system' ? ASIDE_TEXT : LONE_TEXT;
    const show = (at: number, allowance: Budget) => showPart(parts[at], limit, allowance);
    const first = budget.entries > 0 ? FIRST_PARTS : 1;
    return { role, name: shorten(name, LONGEST_NAME), parts: shelf.list(parts, show, first, budget) };
  };
  return shelf.list(messages, showMessage, FIRST_MESSAGES, newBudget(), repeated);
}
