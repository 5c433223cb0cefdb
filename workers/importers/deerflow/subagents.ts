import { fields, identifier, items, text } from '../fields.ts';
import type { StepDraft } from '../importer.ts';
import { readUsage } from '../model-call.ts';
import { errorIn, ROOT } from './records.ts';
import { type Call, type Event, STATUSES, toolResult } from './run.ts';

/** Subagent events are stamped when a batch of them is saved, so the call tells better when the subagent began. */
export function startedBy(taskId: string, call: Call): StepDraft {
  return { id: `subagent-${taskId}`, parentId: call.id, startMs: call.askedMs, inferredTime: true };
}

export function onSubagent(event: Event): void {
  const { run, id, type, atMs, body, metadata, emit, amend } = event;
  const taskId = identifier(body.task_id ?? metadata.task_id) ?? id;
  const agentId = `subagent-${taskId}`;
  let subagent = run.subagents.get(taskId);
  if (!subagent) {
    subagent = { lastMs: atMs, openCalls: [] };
    run.subagents.set(taskId, subagent);
    amend({
      id: agentId,
      parentId: ROOT,
      kind: 'agent',
      name: 'subagent',
      phase: 'subagent',
      status: 'pending',
      startMs: atMs,
    });
    const call = run.calls.get(taskId);
    if (call) amend(startedBy(taskId, call));
  }
  const inside = { parentId: agentId, phase: 'subagent', inferredTime: true } as const;
  if (type === 'subagent.start') emit({ id: agentId, label: text(body.description) });
  else if (type === 'subagent.end') {
    const status = STATUSES.get(body.status) ?? 'ok';
    const error = errorIn(event.record);
    emit({ id: agentId, status, error, endMs: atMs, model: text(body.model_name), usage: readUsage(body.usage) });
    if (status !== 'ok') for (const call of subagent.openCalls.splice(0)) amend({ id: call.id, status: 'cancelled' });
  } else if (body.kind === 'tool') {
    const name = text(body.tool_name);
    const position = subagent.openCalls.findIndex((call) => name === undefined || call.name === name);
    const [call] = position < 0 ? [] : subagent.openCalls.splice(position, 1);
    if (!call) amend({ ...inside, id, kind: 'tool', name, startMs: atMs });
    emit(toolResult(call?.id ?? id, { content: body.text }, atMs));
  } else {
    emit({ ...inside, id, kind: 'model', name: 'model call', startMs: subagent.lastMs, endMs: atMs });
    subagent.openCalls = [];
    for (const [index, call] of items(body.tool_calls).entries()) {
      const open = { id: `${id}.${index}`, name: text(fields(call).name) };
      subagent.openCalls.push(open);
      emit({ ...inside, ...open, kind: 'tool', status: 'pending', startMs: atMs });
    }
  }
  subagent.lastMs = atMs;
}
