import type { StepContent } from '../../../src/model/step.ts';
import { type Fields, fields, items, merged, number, recorded, text, word } from '../fields.ts';
import type { Importer } from '../importer.ts';
import { answer, toolCall } from '../messages.ts';
import { bodyOf, callsOf, detailsOf, errorOf, inputOf, outputOf, requiredCalls } from './records.ts';

function callContent(records: Fields[], id: string): StepContent {
  const position = number(/#(\d+)$/.exec(id)?.[1]);
  const isIt = (call: Fields, index: number) => (position === undefined ? call.id === id : index === position);
  const copies = records.flatMap<Fields>(
    (record) => [...callsOf(detailsOf(record)), ...requiredCalls(record)].find(isIt) ?? [],
  );
  const deltas = records.flatMap((record) => callsOf(detailsOf(fields(record.delta))));
  const index = position ?? deltas.find((call) => call.id === id)?.index;
  const fragments = deltas.filter((call) => call.index === index);
  const call = copies.at(-1) ?? merged(fragments);
  const streamed = fragments.map((part) => text(bodyOf(part).arguments ?? bodyOf(part).input) ?? '').join('');
  const step = fields(records.findLast((record) => record.step_details ?? record.stepDetails));
  const output = outputOf(call);
  return {
    input: copies.length > 0 ? inputOf(call) : text(streamed),
    output,
    error: output === undefined || word(step.status) === 'failed' ? errorOf(step) : undefined,
    attributes: recorded({ type: call.type, call_id: call.id, times: 'Those of its step, shared by all its calls' }),
  };
}

/** A message with its text blocks in the usual shape: the API nests the text under `value`. */
function plainMessage(message: Fields): Fields {
  const content = items(message.content).map((block) => {
    const { value, annotations } = fields(fields(block).text);
    if (value === undefined) return block;
    return { type: 'text', text: value, ...(items(annotations).length > 0 && { annotations }) };
  });
  return { role: message.role, content };
}

function requestedCalls(step: Fields): Fields[] | undefined {
  const calls = callsOf(detailsOf(step)).map((call) =>
    toolCall(call.id, bodyOf(call).name ?? call.type, inputOf(call)),
  );
  return calls.length > 0 ? answer(undefined, calls) : undefined;
}

export const content: Importer['content'] = (values, step) => {
  const records = values.map(fields);
  if (step?.kind === 'tool') return callContent(records, step.id);
  const isMessage = (record: Fields) => record.object === 'thread.message';
  const last = records.findLast((record) => isMessage(record) && items(record.content).length > 0);
  const message = last && [plainMessage(last)];
  const own = fields(records.findLast((record) => !isMessage(record)));
  return {
    input: step ? undefined : message,
    output: step ? (message ?? requestedCalls(own)) : undefined,
    error: errorOf(own),
    attributes: recorded(own, 'id', 'object', 'step_details', 'stepDetails', 'last_error', 'lastError'),
  };
};
