import { fields, identifier } from '../fields.ts';
import { errorIn, isDenial } from './records.ts';
import { type Event, moment, phaseOf } from './run.ts';

/** A guardrail denies one call. A provider's safety stop drops all that the model had asked for. */
function onCheck(event: Event, name: string): void {
  const { run, atMs, body, emit, amend } = event;
  const error = errorIn(event.record);
  const check = { ...moment(event), kind: 'validation', name, phase: 'middleware', error } as const;
  if (name !== 'guardrail') {
    emit({ ...check, result: 'invalid' });
    for (const id of run.unanswered.values()) amend({ id, status: 'cancelled' });
    run.unanswered.clear();
    return;
  }
  const callId = identifier(fields(body.changes).tool_call_id) ?? '';
  const judges = run.calls.get(callId)?.id;
  const ofCall = { ...check, judges };
  if (isDenial(body)) {
    emit({ ...ofCall, result: 'invalid' });
    // The model is told that the call failed, but no result event is written.
    if (judges && run.unanswered.delete(callId)) emit({ id: judges, status: 'error', error, endMs: atMs });
  } else emit(error ? { ...ofCall, status: 'error' } : { ...ofCall, result: 'valid' });
}

/** Middleware audits, memory, workspace changes, and event types that the contract may gain. */
export function onNotice(event: Event): void {
  const { type, body, record, emit } = event;
  const name = type.replace(/^middleware:/, '');
  if (name === 'guardrail' || name === 'safety_termination') {
    onCheck(event, name);
    return;
  }
  const error = errorIn(record);
  if (type === 'run.delivery' && typeof body.satisfied === 'boolean') {
    const result = body.satisfied ? 'valid' : 'invalid';
    emit({ ...moment(event), kind: 'validation', name: 'delivery', phase: 'runtime', result, error });
    return;
  }
  emit({
    ...moment(event),
    name,
    label: type === 'context:memory' ? 'Recalled memory' : undefined,
    phase: phaseOf(type) ?? 'runtime',
    status: error === undefined ? 'ok' : 'error',
    error,
    plumbing: type === 'run.delivery' || name === 'skill_secrets',
  });
}
