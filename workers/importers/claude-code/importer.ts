// Claude Code and Claude Agent SDK logs. They hold messages, not spans: turns, model calls and tool calls are built
// from the order and the times of the lines.

import * as v from 'valibot';
import { addTo } from '../../../src/model/maps.ts';
import type { RecordPlace } from '../../read/record.ts';
import { idOfPlace, phaseOfTool } from '../drafting.ts';
import { type Fields, fields, flag, identifier, isFields, number, text } from '../fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft } from '../importer.ts';
import { isCutOff, readUsage } from '../model-call.ts';
import { time } from '../time.ts';
import { content } from './content.ts';
import { blocksOf, isToolResult, isToolUse, lineError, resultError, textOf } from './records.ts';

const spoken = { type: v.picklist(['user', 'assistant']), message: v.object({ content: v.unknown() }) };
const signature = v.union([
  v.object({ ...spoken, uuid: v.string(), sessionId: v.string() }),
  v.object({ ...spoken, session_id: v.string() }),
]);

const COMMAND = /^\s*<(?:command-(?:name|message)|bash-input)>/;
const COMMAND_NAME = /<command-name>(\/?[\w:.-]+)<\/command-name>/;
const INJECTED = /^\s*<(?:local-command-|bash-std|system-reminder>)/;
const INTERRUPTED = '[Request interrupted by user';
const SYNTHETIC = '<synthetic>';

/** The main conversation of a session, or one sub-agent's. */
interface Thread {
  runId: string;
  isSubagent: boolean;
  /** The step that holds what happens next: a turn, or the sub-agent itself. */
  holder?: { id: string; endMs?: number; isTurn: boolean };
  turns: number;
  lastMs?: number;
  /** What the model has been told since it last spoke. */
  news: RecordPlace[];
  failed?: boolean;
  costUsd?: number;
}

function begin(sink: Sink): RecordHandler {
  const threads = new Map<string, Thread>();
  /** Version 1 tells sub-agents apart only by the chain of `parentUuid`. */
  const sidechainTips = new Map<unknown, Thread>();
  const outputTokens = new Map<string, number>();
  const openCalls = new Map<string, { runId: string; prompt?: string }>();
  /** Unfinished calls that start a sub-agent, by their prompt. */
  const delegations = new Map<string, string[]>();
  const callsByAgent = new Map<string, string>();
  const titled = new Set<string>();

  const threadOf = (line: Fields, runId: string, id: string): Thread => {
    const agent =
      identifier(line.parent_tool_use_id) ?? (flag(line.isSidechain) ? identifier(line.agentId) : undefined);
    const isChained = !agent && flag(line.isSidechain);
    const key = agent ? `${runId} ${agent}` : runId;
    const thread = (isChained ? sidechainTips.get(line.parentUuid) : threads.get(key)) ?? {
      runId,
      isSubagent: isChained || !!agent,
      turns: 0,
      news: [],
    };
    if (isChained) sidechainTips.set(id, thread);
    else threads.set(key, thread);
    return thread;
  };

  const openHolder = (thread: Thread, line: Fields, id: string, startMs?: number, ...places: RecordPlace[]) => {
    const draft: StepDraft = { id: `turn:${id}`, runId: thread.runId, startMs, status: 'pending' };
    if (thread.isSubagent) {
      const agent = identifier(line.agentId);
      const parentId =
        identifier(line.parent_tool_use_id) ??
        callsByAgent.get(agent ?? '') ??
        delegations.get(textOf(line) ?? '')?.shift();
      Object.assign(draft, {
        id: `agent:${agent ?? id}`,
        parentId,
        kind: 'agent',
        name: 'Sub-agent',
        phase: 'subagent',
      });
    } else {
      // It becomes a turn once it is known to be one: a command such as /clear never reaches the model.
      const command = COMMAND_NAME.exec(textOf(line) ?? '')?.[1];
      Object.assign(draft, { name: command ?? 'Context', plumbing: true });
      if (!titled.has(thread.runId)) sink.run({ id: thread.runId, name: 'Claude Code session' });
    }
    sink.step(draft, ...places);
    thread.holder = { id: draft.id, isTurn: thread.isSubagent };
    return thread.holder;
  };

  const makeTurn = (thread: Thread) => {
    const { holder, runId } = thread;
    if (!holder || holder.isTurn) return;
    holder.isTurn = true;
    sink.step({ id: holder.id, runId, kind: 'agent', name: 'Turn', label: `Turn ${++thread.turns}`, plumbing: false });
  };

  /** Stretches the holder to this line. Lines are not always in time order. */
  const extend = (thread: Thread, at: number | undefined, change: Partial<StepDraft>, ...places: RecordPlace[]) => {
    const { holder, runId } = thread;
    if (!holder) return;
    if (at !== undefined) holder.endMs = Math.max(at, holder.endMs ?? at);
    sink.step({ id: holder.id, runId, endMs: holder.endMs, ...change }, ...places);
  };

  /** A session has failed for as long as its last reply is an error. */
  const settle = (thread: Thread, error: string | undefined) => {
    if (!thread.isSubagent && thread.failed !== !!error) sink.run({ id: thread.runId, status: error ? 'error' : 'ok' });
    thread.failed = !!error;
  };

  const onToolResult = (line: Fields, block: Fields, thread: Thread, at: number | undefined, place: RecordPlace) => {
    const id = identifier(block.tool_use_id ?? line.sourceToolUseID);
    if (!id) return sink.problem('A tool result has no tool_use_id.', place);
    const call = openCalls.get(id);
    const runId = call?.runId ?? thread.runId;
    const status = flag(block.is_error) ? 'error' : 'ok';
    const draft: StepDraft = { id, runId, status, error: resultError(block), output: block.content, endMs: at };
    if (call) {
      openCalls.set(id, { runId });
      const waiting = delegations.get(call.prompt ?? '');
      if (waiting?.includes(id)) waiting.splice(waiting.indexOf(id), 1);
    } else {
      sink.problem('A tool result answers no call in the file.', place);
      Object.assign(draft, { parentId: thread.holder?.id, kind: 'tool', name: 'Unknown tool' });
    }
    sink.step(draft, place);
    const agent = identifier(fields(line.toolUseResult).agentId);
    if (!agent) return;
    callsByAgent.set(agent, id);
    const child = threads.get(`${runId} ${agent}`)?.holder;
    if (child) sink.step({ id: child.id, runId, parentId: id });
  };

  const onUser = (line: Fields, thread: Thread, id: string, at: number | undefined, place: RecordPlace) => {
    const results = blocksOf(line).filter(isToolResult);
    const said = results.length > 0 ? '' : (textOf(line) ?? '');
    const isInterrupt = said.startsWith(INTERRUPTED);
    const isAside = results.length > 0 || isInterrupt || flag(line.isMeta) || flag(line.isCompactSummary);
    const isRequest = !isAside && !INJECTED.test(said);
    const opens = !thread.holder || (isRequest && !thread.isSubagent);
    if (opens) openHolder(thread, line, id, at, place);
    const isPrompt = opens && isRequest && !COMMAND.test(said);
    if (isPrompt) makeTurn(thread);
    for (const block of results) onToolResult(line, block, thread, at, place);
    if (!isPrompt) extend(thread, at, { status: isInterrupt ? 'cancelled' : thread.holder?.isTurn ? undefined : 'ok' });
    thread.news.push(place);
  };

  const onAssistant = (line: Fields, thread: Thread, lineId: string, at: number | undefined, place: RecordPlace) => {
    const { runId } = thread;
    const holder = thread.holder ?? openHolder(thread, line, lineId, at);
    makeTurn(thread);
    const message = fields(line.message);
    const id = identifier(message.id) ?? lineId;
    const error = lineError(line);
    const model = message.model === SYNTHETIC ? undefined : text(message.model);
    const isNotice = message.model === SYNTHETIC && !error;
    const status = error ? 'error' : flag(line.isAbortedMidStream) ? 'cancelled' : 'ok';
    const draft: StepDraft = { id, runId, status, error, endMs: at, outputCutOff: isCutOff(message) };

    // Every block of a reply has a line of its own, which repeats the usage so far.
    const usage = message.model === SYNTHETIC ? undefined : readUsage(message.usage);
    const reply = `${runId} ${id}`;
    const counted = outputTokens.get(reply);
    if ((usage?.output ?? 0) >= (counted ?? 0)) {
      outputTokens.set(reply, usage?.output ?? 0);
      draft.usage = usage;
    }
    if (counted === undefined) {
      draft.parentId = holder.id;
      draft.model = model;
      draft.startMs = at === undefined ? undefined : Math.min(at, thread.lastMs ?? at);
      draft.inferredTime = at !== undefined;
      draft.name = isNotice ? 'Notice' : (model ?? 'Model call');
      if (isNotice) draft.plumbing = true;
      else draft.kind = 'model';
      for (const news of thread.news) sink.step({ id, runId }, news);
      thread.news = [];
    }
    sink.step(draft, place);

    const blocks = blocksOf(line);
    for (const [index, block] of blocks.entries()) {
      if (!isToolUse(block)) continue;
      const callId = identifier(block.id) ?? `${lineId}#${index}`;
      const name = text(block.name);
      const delegates = name === 'Task' || name === 'Agent';
      const prompt = delegates ? text(fields(block.input).prompt) : undefined;
      if (prompt) addTo(delegations, prompt, callId);
      openCalls.set(callId, { runId, prompt });
      const phase = delegates ? 'subagent' : phaseOfTool(name);
      // Beside the reply rather than below it, since a tool runs after the reply has ended.
      sink.step(
        { id: callId, runId, parentId: holder.id, kind: 'tool', name, phase, callId, status: 'pending', startMs: at },
        place,
      );
    }
    if (isNotice) return extend(thread, at, {});
    const mayBeAnswer = message.stop_reason !== 'tool_use' && blocks.some((block) => block.type === 'text');
    extend(thread, at, { status, error }, ...(mayBeAnswer ? [place] : []));
    settle(thread, error);
  };

  /** The closing line of a turn in streamed output. Its cost is that of the session so far. */
  const onResult = (line: Fields, thread: Thread, place: RecordPlace) => {
    const error = lineError(line);
    const total = number(line.total_cost_usd);
    const before = thread.costUsd ?? 0;
    const costUsd = total === undefined || total < before ? total : total - before;
    extend(thread, undefined, { status: error ? 'error' : 'ok', error, costUsd }, place);
    settle(thread, error);
    Object.assign(thread, { costUsd: total, holder: undefined });
  };

  const onEvent = (line: Fields, thread: Thread, id: string, at: number | undefined, place: RecordPlace) => {
    const error = lineError(line);
    if (!error && line.subtype !== 'compact_boundary') return;
    const hook = text(fields(line.attachment).hookName);
    const name = hook ?? (error ? 'API error' : 'Compact the conversation');
    const phase = hook ? 'middleware' : error ? 'runtime' : 'memory';
    const { runId, holder } = thread;
    const status = error ? 'error' : 'ok';
    sink.step({ id, runId, parentId: holder?.id, name, phase, status, error, startMs: at, endMs: at }, place);
    extend(thread, at, {});
    thread.lastMs = at ?? thread.lastMs;
  };

  return ({ value: line, place }) => {
    if (!isFields(line) || typeof line.type !== 'string') return false;
    const runId = identifier(line.sessionId ?? line.session_id);
    const isMessage = line.type === 'user' || line.type === 'assistant';
    if (!runId) {
      if (isMessage) sink.problem('A message has no sessionId, so it was left out.', place, true);
      // New types of bookkeeping line appear with most releases.
      return true;
    }
    const title = text(line.customTitle) ?? (titled.has(runId) ? undefined : text(line.aiTitle));
    if (title) {
      titled.add(runId);
      sink.run({ id: runId, name: title }, place);
    }
    const id = identifier(line.uuid) ?? idOfPlace(place);
    const thread = threadOf(line, runId, id);
    const at = time(line.timestamp);
    if (!isMessage) {
      if (line.type === 'result') onResult(line, thread, place);
      else onEvent(line, thread, id, at, place);
      return true;
    }
    if (at === undefined && line.sessionId) sink.problem('A message has no readable timestamp.', place);
    (line.type === 'user' ? onUser : onAssistant)(line, thread, id, at, place);
    thread.lastMs = at ?? thread.lastMs;
    return true;
  };
}

export const claudeCodeImporter: Importer = {
  format: 'claude-code',
  name: 'Claude Code',
  recognises: (value) => v.is(signature, value),
  wrappers: [],
  begin,
  content,
};
