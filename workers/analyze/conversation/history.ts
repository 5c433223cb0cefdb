import type { Message } from '../../../src/model/conversation.ts';
import { canonicalJson } from '../../../src/model/json.ts';
import type { StepIndex } from '../../../src/model/step.ts';
import type { Run } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { readMessages } from './read-messages.ts';
import { earlierCalls, pairRequests, requestsIn, stepsByCallId } from './requests.ts';

/** Routers and guardrails make calls of their own between two turns of a conversation. */
const CALLS_CONSULTED = 4;

export interface History {
  /** How many of the first messages an earlier call already showed. The last message is never among them. */
  repeated: number;
  /** The steps that ran the requests in it, by call id. */
  ranBy: Map<string, StepIndex>;
}

/** A reply usually loses its reasoning on its way into the next call's input. */
function gist({ role, parts }: Message): string {
  const thought = (part: Message['parts'][number]) =>
    part.type === 'reasoning' || (part.type === 'omitted' && part.what === 'reasoning');
  return canonicalJson([role, parts.filter((part) => !thought(part))]);
}

/** What the calls before a model call tell about the messages that it was given. */
export async function historyOf(view: TraceView, run: Run, call: StepIndex, messages: Message[]): Promise<History> {
  const { steps } = view.trace;
  const ranBy = stepsByCallId(steps, run, call, -1);
  let repeated = 0;
  for (const earlier of earlierCalls(steps, run, call, CALLS_CONSULTED)) {
    const { input, output } = await view.content(earlier);
    const reply = readMessages(output) ?? [];
    if (repeated <= 1) {
      const shown = (readMessages(input) ?? []).concat(reply);
      let same = 0;
      while (same < Math.min(shown.length, messages.length - 1) && gist(shown[same]) === gist(messages[same])) same++;
      repeated = Math.max(repeated, same);
    }
    for (const [{ id }, step] of await pairRequests(view, run, earlier, requestsIn(reply))) {
      if (id !== undefined && !ranBy.has(id)) ranBy.set(id, step);
    }
  }
  return { repeated, ranBy };
}
