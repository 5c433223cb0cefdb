// A model call's messages, rebuilt from each dialect's attributes. What is used is taken out of the attributes.

import { unfold } from '../../read/parse.ts';
import { type Fields, fields, isFields, items, number, recorded, text, unlessEmpty } from '../fields.ts';
import { answer, toolCall } from '../messages.ts';
import { type Attributes, take, takeIndexed } from './attributes.ts';

function withoutPrefix(attributes: Attributes, prefix: string): Attributes {
  return new Map([...attributes].map(([name, value]) => [name.replace(prefix, ''), value]));
}

function contentPart(flattened: Attributes): Fields {
  const part = withoutPrefix(flattened, 'message_content.');
  const url = take(part, 'image.image.url', 'image.url');
  return url === undefined ? Object.fromEntries(part) : { type: 'image_url', image_url: { url } };
}

/** OpenInference and OpenLLMetry flatten a message alike, but for the words in between. */
function indexedMessages(attributes: Attributes, prefix: string) {
  const messages = takeIndexed(attributes, prefix).map((flattened) => {
    const message = withoutPrefix(flattened, 'message.');
    const parts = unlessEmpty(takeIndexed(message, 'contents').map(contentPart));
    const calls = takeIndexed(message, 'tool_calls').map((call) =>
      toolCall(
        take(call, 'tool_call.id', 'id'),
        take(call, 'tool_call.function.name', 'function.name', 'name'),
        take(call, 'tool_call.function.arguments', 'function.arguments', 'arguments'),
      ),
    );
    const legacyName = take(message, 'function_call_name');
    if (legacyName) calls.push(toolCall(undefined, legacyName, take(message, 'function_call_arguments_json')));
    const role = take(message, 'role');
    const content = parts ?? take(message, 'content');
    return recorded({ role, content, ...Object.fromEntries(message), tool_calls: unlessEmpty(calls) });
  });
  return unlessEmpty(messages);
}

function withInstructions(instructions: unknown, messages: unknown): unknown {
  if (instructions == null || !Array.isArray(messages) || fields(messages[0]).role === 'system') return messages;
  const parts = unfold(instructions);
  return [Array.isArray(parts) ? { role: 'system', parts } : { role: 'system', content: instructions }, ...messages];
}

function aiSdkInput(attributes: Attributes): unknown {
  const sent = unfold(take(attributes, 'ai.prompt.messages', 'ai.prompt'));
  if (!isFields(sent)) return sent;
  const asked = sent.messages ?? sent.prompt;
  if (asked === undefined) return sent;
  return withInstructions(sent.system, Array.isArray(asked) ? asked : [{ role: 'user', content: asked }]);
}

function aiSdkOutput(attributes: Attributes): unknown {
  const content = take(attributes, 'ai.response.text', 'ai.response.object');
  const calls = items(unfold(take(attributes, 'ai.response.toolCalls')))
    .map(fields)
    .map((call) => toolCall(call.toolCallId, call.toolName, call.input ?? call.args));
  if (content === undefined && calls.length === 0) return undefined;
  return answer(content, calls, take(attributes, 'ai.response.reasoning'));
}

function adkInput(attributes: Attributes): unknown {
  const request = fields(unfold(attributes.get('gcp.vertex.agent.llm_request')));
  return withInstructions(fields(request.config).system_instruction, request.contents);
}

function adkOutput(attributes: Attributes): unknown {
  const { content } = fields(unfold(attributes.get('gcp.vertex.agent.llm_response')));
  return content == null ? undefined : [content];
}

/** The older GenAI conventions log each message as an event. PydanticAI's version 1 lists those in an attribute. */
function eventMessages(events: readonly unknown[]) {
  const input: Fields[] = [];
  const output: Fields[] = [];
  for (const event of events) {
    const { 'event.name': name, role, content, tool_calls, id, message, finish_reason } = fields(event);
    const speaker = /^gen_ai\.(\w+)\.message$/.exec(text(name) ?? '')?.[1];
    if (speaker) {
      const answers = speaker === 'tool' ? id : undefined;
      input.push(recorded({ role: role ?? speaker, content: unfold(content), tool_calls, tool_call_id: answers }));
    } else if (name === 'gen_ai.choice') {
      const said = unfold(message);
      output.push(recorded({ role: 'assistant', ...(isFields(said) ? said : { content: said }), finish_reason }));
    }
  }
  return { input: unlessEmpty(input), output: unlessEmpty(output) };
}

/** PydanticAI's agent span holds the whole conversation. Its input is what was new before the first answer. */
function agentRequest(attributes: Attributes): unknown {
  const all =
    eventMessages(items(unfold(attributes.get('all_messages_events')))).input ??
    items(unfold(attributes.get('pydantic_ai.all_messages')));
  const added = all.slice(number(attributes.get('pydantic_ai.new_message_index')));
  const answerAt = added.findIndex((message) => fields(message).role === 'assistant');
  return unlessEmpty(answerAt < 0 ? added : added.slice(0, answerAt));
}

/** any-agent records an answer as its text, or as a list of the tools that it asks for. */
export function anyAgentOutput(attributes: Attributes): unknown {
  const said = take(attributes, 'gen_ai.output');
  if (said === undefined) return undefined;
  const asked = items(unfold(said)).filter((call) => isFields(call) && 'tool.name' in call);
  const calls = asked.map(fields).map((call) => toolCall(undefined, call['tool.name'], call['tool.args']));
  return answer(calls.length > 0 ? undefined : said, calls);
}

/** `events` are the span's own, each with its `event.name`. */
export function takeMessages(attributes: Attributes, events: readonly Fields[]): { input: unknown; output: unknown } {
  const listed = eventMessages(items(unfold(attributes.get('events'))));
  if (listed.input || listed.output) attributes.delete('events');
  if (listed.input && !listed.output) {
    // Logfire lists a Responses answer as further messages.
    const answerAt = listed.input.findLastIndex(({ role }) => role !== 'assistant') + 1;
    Object.assign(listed, {
      input: unlessEmpty(listed.input.slice(0, answerAt)),
      output: unlessEmpty(listed.input.slice(answerAt)),
    });
  }
  const logged = eventMessages(events);
  const conventional = (name: string) => unfold(take(attributes, name) ?? events.find((event) => event[name])?.[name]);
  const input =
    conventional('gen_ai.input.messages') ??
    indexedMessages(attributes, 'llm.input_messages') ??
    indexedMessages(attributes, 'gen_ai.prompt') ??
    aiSdkInput(attributes) ??
    adkInput(attributes) ??
    listed.input ??
    logged.input ??
    agentRequest(attributes);
  const output =
    conventional('gen_ai.output.messages') ??
    indexedMessages(attributes, 'llm.output_messages') ??
    indexedMessages(attributes, 'gen_ai.completion') ??
    aiSdkOutput(attributes) ??
    adkOutput(attributes) ??
    listed.output ??
    logged.output;
  const instructed = withInstructions(attributes.get('gen_ai.system_instructions'), input);
  if (instructed !== input) attributes.delete('gen_ai.system_instructions');
  return { input: instructed, output };
}

export function takeDocuments(attributes: Attributes): unknown {
  const documents = [
    ...takeIndexed(attributes, 'retrieval.documents'),
    ...takeIndexed(attributes, 'reranker.output_documents'),
  ];
  return unlessEmpty(documents.map((document) => Object.fromEntries(withoutPrefix(document, 'document.'))));
}
