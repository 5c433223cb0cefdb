// What a single DeerFlow run event says.

import { unfold } from '../../read/parse.ts';
import { contentText, errorText, type Fields, fields, isFields, items, text } from '../fields.ts';

/** The id of the step that stands for the lead agent. */
export const ROOT = 'run';

/** A dump of the events table holds structured content as JSON text. */
export function bodyOf(event: Fields): unknown {
  return unfold(event.content);
}

/** The table's column is `event_metadata`. */
export function metadataOf(event: Fields): Fields {
  return fields(unfold(event.metadata ?? event.event_metadata));
}

export function toolError(message: Fields): string | undefined {
  const { subagent_status: subagent, deerflow_tool_meta: meta } = fields(message.additional_kwargs);
  const failed =
    message.status === 'error' ||
    fields(meta).status === 'error' ||
    /^failed$|timed_out$/.test(text(subagent) ?? '') ||
    // A subagent's steps keep no status, only the wording that the runtime gives every exception.
    /^Error: Tool '[^']*' failed with /.test(text(message.content) ?? '');
  return failed ? (contentText(message.content) ?? '') : undefined;
}

const PYTHON_CONTENT = /^content=(['"])([\s\S]*?)\1 (?:additional_kwargs|name|id|tool_call_id)=/;

const PYTHON_CALL_ID = / tool_call_id='([^']*)'/;

/** The tool messages in the state of `run.end`, by call id. The stores write them as Python prints them. */
export function finalToolMessages(state: Fields): Map<unknown, Fields> {
  const found = new Map<unknown, Fields>();
  for (const message of items(state.messages)) {
    if (isFields(message) && text(message.tool_call_id)) found.set(message.tool_call_id, message);
    if (typeof message !== 'string') continue;
    const callId = PYTHON_CALL_ID.exec(message)?.[1];
    if (callId === undefined) continue;
    const printed = PYTHON_CONTENT.exec(message)?.[2];
    const content = printed?.replace(/\\([n'"\\])/g, (_, sign) => (sign === 'n' ? '\n' : sign)) ?? message;
    found.set(callId, { content, status: message.endsWith("status='error'") ? 'error' : 'success' });
  }
  return found;
}

export function isDenial(audit: Fields): boolean {
  return fields(audit.changes).allow === false || /^deny/.test(text(audit.action) ?? '');
}

function noticeError(event: Fields, type: string, body: Fields): string | undefined {
  const changes = fields(body.changes);
  const reasons = [...items(changes.reason_messages), ...items(changes.reason_codes)].filter(text).join('; ');
  if (type === 'middleware:guardrail') {
    if (isDenial(body)) {
      return errorText(`Guardrail denied ${text(changes.tool_name) ?? 'a tool call'}`, reasons);
    }
    return changes.provider_error === true ? errorText('The policy provider failed', reasons) : undefined;
  }
  if (type === 'middleware:safety_termination') return errorText('Blocked by the safety filter', changes.reason_value);
  if (type === 'run.delivery') return body.satisfied === false ? 'No file that was produced was presented.' : undefined;
  const detail = text(body.error ?? changes.error);
  const failed = event.category === 'error' || /error|fail|rollback/.test(`${type} ${text(body.action)}`);
  if (!failed && !detail) return undefined;
  return errorText(type, body.action, detail ?? body.message ?? body.reason ?? changes.reason ?? text(event.content));
}

/** The failure that an event, or a run's row, records. */
export function errorIn(event: Fields): string | undefined {
  const type = text(event.event_type);
  const body = fields(bodyOf(event));
  switch (type) {
    case undefined:
      if (event.status === 'timeout') return errorText('The run timed out', event.error);
      return event.status === 'error' ? text(event.error ?? event.stop_reason) : undefined;
    case 'run.error':
    case 'llm.error':
      return errorText(metadataOf(event).error_type, event.content);
    case 'llm.ai.response':
    case 'ai_message': {
      const extra = fields(body.additional_kwargs);
      if (!extra.deerflow_error_fallback) return undefined;
      return errorText(extra.error_type, extra.error_detail ?? extra.error_reason) || contentText(body.content);
    }
    case 'llm.tool.result':
      return toolError(body);
    case 'subagent.step':
      return body.kind === 'tool' ? toolError({ content: body.text }) : undefined;
    case 'subagent.end':
      if (body.status === 'timed_out') return errorText('Subagent timed out', body.error);
      return body.status === 'failed' ? text(body.error) : undefined;
    case 'run.start':
    case 'run.end':
    case 'llm.human.input':
    case 'subagent.start':
      return undefined;
    default:
      return noticeError(event, type, body);
  }
}
