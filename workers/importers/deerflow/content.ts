import { asText } from '../../../src/model/json.ts';
import type { StepContent } from '../../../src/model/step.ts';
import { type Fields, fields, isFields, items, recorded, text } from '../fields.ts';
import type { Importer } from '../importer.ts';
import { answer, toolCall } from '../messages.ts';
import { bodyOf, errorIn, finalToolMessages, metadataOf, ROOT, toolError } from './records.ts';

function toolContent(events: Fields[], stepId: string): StepContent {
  const bodies = events.map((event) => fields(bodyOf(event)));
  const calls = items(bodies.find((body) => body.tool_calls)?.tool_calls).map(fields);
  const result = bodies.find((body) => body.type === 'tool' || body.kind === 'tool' || body.tool_call_id);
  const answered = result?.tool_call_id ? calls.find((call) => call.id === result.tool_call_id) : undefined;
  const call: Fields | undefined = answered ?? calls[Number(stepId.split('.').at(-1))];
  const message = result ?? bodies.map((body) => finalToolMessages(body).get(call?.id)).find(Boolean);
  const { content, text: shortened, additional_kwargs, artifact, truncated } = message ?? {};
  const output = content === undefined ? shortened : content;
  const extras = { tool_call_id: call?.id ?? result?.tool_call_id, artifact, truncated, ...fields(additional_kwargs) };
  return {
    input: call?.args,
    output,
    error: message ? toolError({ ...message, content: output }) : events.slice(1).map(errorIn).find(Boolean),
    attributes: recorded(extras),
  };
}

export const content: Importer['content'] = (records, step) => {
  const events = records.filter(isFields);
  if (step?.kind === 'tool') return toolContent(events, step.id);
  const shown: StepContent = {};
  for (const event of events) {
    const body = bodyOf(event);
    const { content: said, text: shortened, tool_calls, description, result, ...rest } = fields(body);
    const type = event.event_type;
    const isAnswer = type === 'llm.ai.response' || type === 'ai_message' || type === 'subagent.step';
    let details = metadataOf(event);
    if (type === undefined) details = event;
    else if (type === 'llm.human.input') shown.input ??= [{ role: 'user', content: said }];
    else if (type === 'subagent.start') shown.input = description ?? undefined;
    else if (type === 'subagent.end') {
      shown.output = result;
      details = rest;
    } else if (isAnswer) {
      const reasoning = text(fields(rest.additional_kwargs).reasoning_content);
      const calls = items(tool_calls)
        .map(fields)
        .map(({ id, name, args }) => toolCall(id, name, args));
      shown.output = answer(said ?? shortened, calls, reasoning);
      details = step?.id === ROOT ? {} : { ...details, ...fields(rest.response_metadata) };
    } else if (!/^(?:run\.(?:start|end|error)|llm\.error)$/.test(asText(type))) shown.output = body;
    shown.error = type === 'run.end' ? undefined : (errorIn(event) ?? shown.error);
    shown.attributes = recorded({ ...shown.attributes, thread_id: event.thread_id, ...details });
  }
  return shown;
};
