// Codex CLI rollouts. Most things are logged twice: steps are built from the response items and enriched from the
// events.
import * as v from 'valibot';
import type { StepStatus } from '../../../src/model/step.ts';
import type { RecordPlace } from '../../read/record.ts';
import { phaseOfTool } from '../drafting.ts';
import { type Fields, fields, identifier, isFields, text, word } from '../fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft } from '../importer.ts';
import { readUsage } from '../model-call.ts';
import { time } from '../time.ts';
import { content } from './content.ts';
import { endError, eventError, isCall, isOutput, isSpoken, outputError, outputOf, typeOf } from './records.ts';

const signature = v.union([
  v.object({ type: v.literal('session_meta'), payload: v.object({ id: v.string() }) }),
  v.object({ type: v.picklist(['response_item', 'event_msg']), payload: v.object({ type: v.string() }) }),
]);

const END_EVENTS = new Set(['exec_command_end', 'patch_apply_end', 'mcp_tool_call_end']);
const END_ITEMS = new Set(['CommandExecution', 'FileChange', 'McpToolCall']);
/** These run at the provider and have no output line. */
const HOSTED_CALLS = new Set(['web_search_call', 'image_generation_call']);

interface Thread {
  runId: string;
  forkedFrom?: unknown;
  model?: string;
  turns: number;
  replies: number;
  marks: number;
  /** `announced`: it began with an event, so one will end it. Old versions log neither. */
  turn?: { id: string; announced: boolean; answered?: boolean; error?: string };
  /** The model call under way. Old versions log its tokens before its items. */
  reply?: { id: string; counted?: boolean };
  /** When the model was last given something to answer, and what. */
  promptedMs?: number;
  news: RecordPlace[];
  tokensSoFar?: number;
  /** Every tool call so far, with the status that its end event gave. */
  calls: Map<string, StepStatus | undefined>;
  /** Those whose end event came before any request. */
  endedUnasked: Set<string>;
  search?: { startMs?: number; places: RecordPlace[] };
}

function begin(sink: Sink): RecordHandler {
  const threads = new Map<number, Thread>();

  const openThread = (runId: string, place: RecordPlace) => {
    const thread: Thread = {
      runId,
      turns: 0,
      replies: 0,
      marks: 0,
      news: [],
      calls: new Map(),
      endedUnasked: new Set(),
    };
    threads.set(place.source, thread);
    return thread;
  };
  const add = (thread: Thread, draft: StepDraft, ...places: RecordPlace[]) => {
    draft.runId = thread.runId;
    sink.step(draft, ...places);
  };
  /** Something that happened in an instant. */
  const mark = (thread: Thread, what: Partial<StepDraft>, at: number | undefined, place: RecordPlace) =>
    add(thread, { id: `event-${++thread.marks}`, parentId: thread.turn?.id, startMs: at, endMs: at, ...what }, place);

  const onSession = (meta: Fields, at: number | undefined, place: RecordPlace) => {
    const id = identifier(meta.id);
    const current = threads.get(place.source);
    if (!id) return sink.problem('A session_meta line has no id.', place);
    // A fork starts with a copy of its parent's history, this line included.
    if (id === current?.runId || id === current?.forkedFrom) return;
    const thread = openThread(id, place);
    const subagent = fields(meta.source).subagent;
    thread.forkedFrom = meta.forked_from_id ?? fields(fields(subagent).thread_spawn).parent_thread_id;
    sink.run({ id, name: subagent ? 'Codex sub-agent' : 'Codex session' }, place);
    mark(thread, { name: 'Start session', phase: 'runtime', plumbing: true }, at, place);
  };

  const openTurn = (thread: Thread, startMs: number | undefined, announced: boolean) => {
    const id = `turn-${++thread.turns}`;
    add(thread, { id, kind: 'agent', name: 'Turn', label: `Turn ${thread.turns}`, status: 'pending', startMs });
    thread.turn = { id, announced };
    thread.reply = undefined;
    thread.promptedMs = startMs;
    return thread.turn;
  };
  /** The turn that work belongs to. One that no event will end lasts as long as its work. */
  const workingTurn = (thread: Thread, at: number | undefined) => {
    const turn = thread.turn ?? openTurn(thread, at, false);
    turn.answered = true;
    if (!turn.announced) add(thread, { id: turn.id, status: turn.error ? 'error' : 'ok', endMs: at });
    return turn.id;
  };
  const openReply = (thread: Thread, at: number | undefined) => {
    const parentId = workingTurn(thread, at);
    if (thread.reply) return thread.reply;
    const id = `model-${++thread.replies}`;
    const { model, promptedMs: startMs = at } = thread;
    add(thread, {
      id,
      parentId,
      kind: 'model',
      name: model ?? 'Model call',
      model,
      startMs,
      endMs: at,
      inferredTime: true,
    });
    for (const news of thread.news) add(thread, { id }, news);
    thread.news = [];
    thread.reply = { id };
    return thread.reply;
  };

  const onCall = (thread: Thread, item: Fields, at: number | undefined, place: RecordPlace) => {
    const type = typeOf(item);
    const callId = identifier(item.call_id ?? item.id);
    const id = callId ?? `call-${thread.calls.size + 1}`;
    const name = text(item.name) ?? type.replace(/_call$/, '');
    const phase = phaseOfTool(text(item.namespace) ?? name) ?? (name === 'spawn_agent' ? 'subagent' : undefined);
    // Some providers number each reply's calls from zero, so an id that was answered begins afresh.
    const ended = thread.endedUnasked.delete(id) ? thread.calls.get(id) : undefined;
    const status = ended ?? 'pending';
    const draft: StepDraft = { id, parentId: thread.turn?.id, kind: 'tool', name, phase, callId, status, startMs: at };
    thread.calls.set(id, ended);
    if (!HOSTED_CALLS.has(type)) return add(thread, draft, place);
    const { startMs = at, places = [] } = thread.search ?? {};
    thread.search = undefined;
    add(
      thread,
      { ...draft, status: word(item.status) === 'failed' ? 'error' : 'ok', startMs, endMs: at },
      place,
      ...places,
    );
  };

  const onOutput = (thread: Thread, item: Fields, at: number | undefined, place: RecordPlace) => {
    const id = identifier(item.call_id);
    if (!id) return sink.problem('A tool output has no call_id.', place);
    const parentId = workingTurn(thread, at);
    const output = outputOf(item);
    const ended = thread.calls.get(id);
    const error = ended ? undefined : outputError(output);
    const aborted = typeof output === 'string' && /^(?:Wall time:.*\n)?aborted(?: by user|$)/.test(output);
    const status = ended ?? (error ? 'error' : aborted ? 'cancelled' : 'ok');
    const draft: StepDraft = { id, status, error, output, endMs: at };
    if (!thread.calls.has(id)) {
      sink.problem('A tool output answers no call in the file.', place);
      Object.assign(draft, { parentId, kind: 'tool', name: 'Unknown tool' });
    }
    add(thread, draft, place);
    thread.news.push(place);
    thread.promptedMs = at;
    if (thread.reply?.counted) thread.reply = undefined;
  };

  const onItem = (thread: Thread, item: Fields, at: number | undefined, place: RecordPlace) => {
    if (isOutput(item)) onOutput(thread, item, at, place);
    else if (isCall(item) || isSpoken(item)) {
      add(thread, { id: openReply(thread, at).id, endMs: at }, place);
      if (isCall(item)) onCall(thread, item, at, place);
      else if (item.role && thread.turn) add(thread, { id: thread.turn.id }, place);
    } else if (item.content) thread.news.push(place);
  };

  const onCallEnd = (thread: Thread, end: Fields, at: number | undefined, place: RecordPlace) => {
    const id = identifier(end.call_id ?? end.id);
    if (!id) return;
    const error = endError(end);
    const status = error ? 'error' : word(end.status) === 'declined' ? 'cancelled' : 'ok';
    const tool = text(fields(end.invocation).tool ?? end.tool);
    const draft: StepDraft = { id, status, error, phase: tool ? 'mcp' : undefined, endMs: at };
    // Work that the model did not ask for directly: part of a script that it wrote, or the person's own command.
    if (!thread.calls.has(id)) {
      thread.endedUnasked.add(id);
      Object.assign(draft, {
        parentId: thread.turn?.id,
        name: tool ?? text(end.type)?.replace(/_end$/, ''),
        startMs: at,
      });
    }
    thread.calls.set(id, status);
    add(thread, draft, place);
  };

  const onTokens = (thread: Thread, info: Fields, at: number | undefined) => {
    const usage = readUsage(info.last_token_usage);
    const total = readUsage(info.total_token_usage);
    const tokensSoFar = total && (total.input ?? 0) + (total.output ?? 0);
    // The event is repeated when only the rate limits change, and is empty after a compaction.
    if (!(usage?.input || usage?.output) || (total && tokensSoFar === thread.tokensSoFar)) return;
    thread.tokensSoFar = tokensSoFar;
    if (thread.reply?.counted) thread.reply = undefined;
    const comesFirst = !thread.reply;
    const reply = openReply(thread, at);
    add(thread, { id: reply.id, usage });
    reply.counted = true;
    if (!comesFirst) thread.reply = undefined;
    thread.promptedMs = at;
  };

  const onEvent = (thread: Thread, event: Fields, at: number | undefined, place: RecordPlace) => {
    const type = typeOf(event);
    const item = fields(event.item);
    const { turn } = thread;
    if (type === 'token_count') onTokens(thread, fields(event.info), at);
    else if (END_EVENTS.has(type)) onCallEnd(thread, event, at, place);
    else if (type === 'item_completed' && END_ITEMS.has(text(item.type) ?? '')) onCallEnd(thread, item, at, place);
    else if (type === 'task_started' || type === 'turn_started') {
      if (turn && !turn.announced && !turn.answered) turn.announced = true;
      else openTurn(thread, at, true);
    } else if (type === 'user_message' || (type === 'item_completed' && item.type === 'UserMessage')) {
      add(thread, { id: (turn?.announced ? turn : openTurn(thread, at, false)).id }, place);
      thread.promptedMs = at;
    } else if (type === 'task_complete' || type === 'turn_complete' || type === 'turn_aborted') {
      if (!turn) return;
      const error = eventError(event) ?? turn.error;
      const status = error ? 'error' : type === 'turn_aborted' ? 'cancelled' : 'ok';
      add(thread, { id: turn.id, status, error, endMs: at }, place);
      thread.turn = undefined;
      thread.reply = undefined;
    } else if (type === 'error' || type === 'stream_error') {
      const error = eventError(event) ?? 'Error';
      const name = type === 'error' ? 'Error' : 'Retry after an error';
      mark(thread, { name, phase: 'runtime', status: 'error', error }, at, place);
      if (!turn || type !== 'error') return;
      turn.error = error;
      add(thread, { id: turn.id, status: 'error', error, endMs: at }, place);
    } else if (type === 'thread_rolled_back') mark(thread, { name: 'Undo turns', phase: 'memory' }, at, place);
    else if (type === 'web_search_begin') thread.search = { startMs: at, places: [] };
    else if (type === 'web_search_end') thread.search = { startMs: thread.search?.startMs, places: [place] };
  };

  return ({ value: line, place }) => {
    if (!isFields(line) || typeof line.type !== 'string' || !isFields(line.payload)) return false;
    const { payload } = line;
    const type = word(line.type);
    const at = time(line.timestamp);
    if (at === undefined) sink.problem('A line has no readable timestamp.', place);
    if (type === 'session_meta') {
      onSession(payload, at, place);
      return true;
    }
    let thread = threads.get(place.source);
    if (!thread) {
      sink.problem('The session_meta line that opens a rollout is missing.', place, true);
      thread = openThread(`rollout-${place.source + 1}`, place);
      sink.run({ id: thread.runId, name: 'Codex session' });
    }
    if (type === 'response_item') onItem(thread, payload, at, place);
    else if (type === 'event_msg') onEvent(thread, payload, at, place);
    else if (type === 'turn_context') thread.model = text(payload.model) ?? thread.model;
    else if (type === 'compacted') mark(thread, { name: 'Compact the conversation', phase: 'memory' }, at, place);
    return true;
  };
}

export const codexImporter: Importer = {
  format: 'codex',
  name: 'Codex',
  recognises: (value) => v.is(signature, value),
  wrappers: [],
  begin,
  content,
};
