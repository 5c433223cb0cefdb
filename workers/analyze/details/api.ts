import type { Message, Role } from '../../../src/model/conversation.ts';
import type {
  DetailsApi,
  ShownContent,
  ShownPayload,
  ShownValue,
  StepLink,
  Subject,
} from '../../../src/model/details.ts';
import { asText } from '../../../src/model/json.ts';
import { Kind, NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import { parseExactly, unfold } from '../../read/parse.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { historyOf } from '../conversation/history.ts';
import { readMessages } from '../conversation/read-messages.ts';
import { askerOf, earlierCalls, pairRequests, requestsIn } from '../conversation/requests.ts';
import { isToolLike } from '../statistics/calls.ts';
import { stepCost } from '../statistics/cost.ts';
import { stepTokens } from '../statistics/usage.ts';
import { type Budget, newBudget, Shelf } from './shelf.ts';
import { showMessages } from './show-messages.ts';
import { LONE_TEXT, showValue, withoutTerminalCodes } from './show-value.ts';

const MOST_JUDGES = 10;
const FIRST_RECORDS = 10;
const ERROR_TEXT = 2000;

function linkTo(view: TraceView, step: StepIndex): StepLink {
  const tokens = stepTokens(view.trace.steps, step);
  return { step, name: view.name(step), label: view.label(step), model: view.model(step), tokens };
}

function contentOf(view: TraceView, { run, step }: Subject) {
  return step === NO_STEP ? view.runContent(view.trace.runs[run]) : view.content(step);
}

/** Plain text that goes into or out of a model or an agent is a message too. */
function messagesOf(view: TraceView, step: StepIndex, value: unknown, role: Role): Message[] | null {
  const kind = step === NO_STEP ? Kind.agent : view.trace.steps.kind[step];
  if (step !== NO_STEP && isToolLike(view.trace.steps, step)) return null;
  const speaks = (kind === Kind.model || kind === Kind.agent) && typeof value === 'string' && value !== '';
  return speaks ? [{ role, parts: [{ type: 'text', text: value }] }] : readMessages(value);
}

async function showContent(view: TraceView, subject: Subject, shelf: Shelf): Promise<ShownContent> {
  const { step } = subject;
  const { steps, runs } = view.trace;
  const run = runs[subject.run];
  const { error, attributes, ...payloads } = await contentOf(view, subject);
  const [record] = step === NO_STEP ? [] : await view.records(step);
  const isCall = steps.kind[step] === Kind.model;

  const showPayload = async (given: unknown, role: Role): Promise<ShownPayload | null> => {
    if (given === undefined) return null;
    const unfolded = unfold(given);
    const value = showValue(unfolded, shelf, newBudget());
    const messages = messagesOf(view, step, unfolded, role);
    if (!messages) return { value, messages: null };
    if (isCall && role === 'user') {
      const { ranBy, repeated } = await historyOf(view, run, step, messages);
      return { value, messages: showMessages(view, messages, shelf, ({ id = '' }) => ranBy.get(id), repeated) };
    }
    const pairs = await pairRequests(view, run, step, step === NO_STEP || role === 'user' ? [] : requestsIn(messages));
    return { value, messages: showMessages(view, messages, shelf, (request) => pairs.get(request)) };
  };

  const wasAsked = step !== NO_STEP && (isToolLike(steps, step) || steps.kind[step] === Kind.handoff);
  const asker = wasAsked ? await askerOf(view, run, step) : NO_STEP;
  const before = wasAsked && asker === NO_STEP ? earlierCalls(steps, run, step, 1) : [];
  const silent = before.length > 0 && (await view.content(before[0])).output === undefined;
  return {
    error: error ? shelf.text(withoutTerminalCodes(error), ERROR_TEXT, newBudget()) : null,
    input: await showPayload(payloads.input, 'user'),
    output: await showPayload(payloads.output, 'assistant'),
    attributes: attributes && Object.keys(attributes).length > 0 ? showValue(attributes, shelf, newBudget()) : null,
    askedBy: asker === NO_STEP ? [] : [linkTo(view, asker)],
    follows: silent ? [linkTo(view, before[0])] : [],
    place: record ? { file: record.file, line: record.line } : null,
  };
}

export function createDetailsApi(context: Context): DetailsApi {
  // Keyed by the view, so that nothing kept under one redaction is handed out under another.
  const onShow = new WeakMap<TraceView, { step: StepIndex; shelf: Shelf }>();
  const shelfFor = (view: TraceView, step: StepIndex, sought = '') => {
    const kept = onShow.get(view);
    const shelf = kept?.step === step && kept.shelf.sought === sought ? kept.shelf : new Shelf(sought);
    onShow.set(view, { step, shelf });
    return shelf;
  };

  return {
    facts(step) {
      const view = context.screen();
      const { judges } = view.trace.steps;
      const judgedBy: StepLink[] = [];
      for (let at = judges.indexOf(step); at >= 0 && judgedBy.length < MOST_JUDGES; at = judges.indexOf(step, at + 1)) {
        judgedBy.push(linkTo(view, at));
      }
      const judged = judges[step] >= 0 ? [linkTo(view, judges[step])] : [];
      return { ...linkTo(view, step), id: view.id(step), cost: stepCost(view.trace, step), judged, judgedBy };
    },

    content(subject, sought) {
      const view = context.screen();
      return showContent(view, subject, shelfFor(view, subject.step, sought));
    },

    async records(step, unfolded, sought) {
      const view = context.screen();
      const shelf = shelfFor(view, step, sought);
      const records = await view.records(step);
      const show = (index: number, budget: Budget) => {
        const { file, line, text } = records[index];
        const value: ShownValue = unfolded
          ? showValue(parseExactly(text) ?? text, shelf, budget)
          : { type: 'text', text: shelf.text(text, LONE_TEXT, budget) };
        return { file, line, value };
      };
      return shelf.list(records, show, FIRST_RECORDS, newBudget());
    },

    more(ref, from, end, last) {
      const slice = onShow.get(context.screen())?.shelf.more(ref, from, end, last);
      if (!slice) throw new Error('That content has changed since it was shown. Select the step again.');
      return slice;
    },

    async copy(subject, what) {
      const view = await context.share();
      const text =
        what === 'records'
          ? (await view.records(subject.step)).map((record) => record.text).join('\n')
          : asText(unfold((await contentOf(view, subject))[what]), 2);
      return new Blob([text]);
    },
  };
}
