import type { StepContent } from '../../../src/model/step.ts';
import { contentText, type Fields, fields, merged, recorded, text, unlessEmpty } from '../fields.ts';
import type { Importer } from '../importer.ts';
import { endError, eventError, isCall, isOutput, isSpoken, outputError, outputOf, typeOf } from './records.ts';

const PASSED_THROUGH = 'internal_chat_message_metadata_passthrough';

function toolContent(payloads: Fields[]): StepContent {
  const call = fields(payloads.find(isCall));
  const answer = payloads.findLast(isOutput);
  const end = merged(
    payloads.filter((payload) => !isCall(payload) && !isOutput(payload)).map((each) => each.item ?? each),
  );
  const output = answer ? outputOf(answer) : (end.aggregated_output ?? end.results ?? end.result ?? call.result);
  return {
    input: call.arguments ?? call.input ?? call.action ?? end.command ?? end.invocation ?? end.changes,
    output,
    error: endError(end) ?? outputError(output),
    attributes: recorded(
      { namespace: call.namespace, ...end },
      'type',
      'stdout',
      'aggregated_output',
      'formatted_output',
    ),
  };
}

/** A model call cites what it was told, and then what it said. */
function modelContent(payloads: Fields[]): StepContent {
  const isReply = (payload: Fields) => isCall(payload) || isSpoken(payload);
  const listed = (wanted: boolean) => {
    const found = payloads.filter((payload) => isReply(payload) === wanted);
    return unlessEmpty(found.map((payload) => recorded(payload, PASSED_THROUGH)));
  };
  const input_shown = 'Only the items since the previous call; the log does not hold the whole prompt';
  return { input: listed(false), output: listed(true), attributes: { input_shown } };
}

function turnContent(payloads: Fields[]): StepContent {
  const prompt = payloads.find((payload) => typeOf(payload) === 'user_message' || payload.item);
  const last = fields(payloads.at(-1));
  return {
    input: prompt?.message ?? contentText(fields(prompt?.item).content),
    output: text(last.last_agent_message) ?? contentText(payloads.findLast(isSpoken)?.content),
    error: payloads.map(eventError).findLast(Boolean),
    attributes: recorded({ turn_id: last.turn_id, reason: last.reason }),
  };
}

export const content: Importer['content'] = (records, step) => {
  const payloads = records.map((record) => fields(fields(record).payload));
  if (step?.kind === 'model') return modelContent(payloads);
  if (step?.kind === 'agent') return turnContent(payloads);
  const first = fields(payloads[0]);
  if (step?.kind === 'tool' || first.call_id || first.item) return toolContent(payloads);
  return { error: eventError(first), attributes: recorded(first, 'type') };
};
