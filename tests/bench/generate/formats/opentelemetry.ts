import {
  callId,
  EVERY_PART,
  lastAnswer,
  type Run,
  type Span,
  type SpanRecords,
  spansAsTheyEnd,
  type Writer,
} from '../activity.ts';

type Attributes = Record<string, string | number | undefined>;
type GenAiSpan = { self: Span & { error?: string }; parent: Span | null; name: string; attributes: Attributes };

const textPart = (content: string) => ({ type: 'text', content });
const nanoseconds = (ms: number) => `${ms}000000`;
const exception = (message: string) => ({ 'exception.type': 'ToolError', 'exception.message': message });

const GEN_AI: SpanRecords<GenAiSpan> = {
  run: (run) => ({ self: run, parent: null, name: run.name, attributes: {} }),
  task: (task, run) => ({
    self: task,
    parent: run,
    name: `invoke_agent ${task.agent}`,
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': task.agent,
      final_result: lastAnswer(task),
    },
  }),
  turn: (turn, task) => {
    const calls = turn.calls.map((call) => ({
      type: 'tool_call',
      id: callId(call),
      name: call.name,
      arguments: call.input,
    }));
    const messages = turn.messages.map(({ role, content }) => ({ role, parts: [textPart(content)] }));
    return {
      self: turn,
      parent: task,
      name: `chat ${turn.model}`,
      attributes: {
        'gen_ai.operation.name': 'chat',
        'gen_ai.request.model': turn.model,
        'gen_ai.input.messages': JSON.stringify(messages),
        'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [textPart(turn.answer), ...calls] }]),
        'gen_ai.usage.input_tokens': turn.inputTokens,
        'gen_ai.usage.output_tokens': turn.outputTokens,
      },
    };
  },
  call: (call, task) => ({
    self: call,
    parent: task,
    name: `execute_tool ${call.name}`,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': callId(call),
      'gen_ai.tool.call.arguments': JSON.stringify(call.input),
      'gen_ai.tool.call.result': call.error ? undefined : call.output,
    },
  }),
};

const keyValues = (attributes: Attributes) =>
  Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: typeof value === 'number' ? { intValue: value } : { stringValue: value } }));

export const otlp: Writer = {
  steps: EVERY_PART,
  batchesLines: true,
  document: [
    `{"resourceSpans":[{"resource":{"attributes":${JSON.stringify(keyValues({ 'service.name': 'support' }))}},"scopeSpans":[{"scope":{"name":"agent"},"spans":[`,
    ']}]}]}',
  ],
  *records(run) {
    for (const { self, parent, name, attributes } of spansAsTheyEnd(run, GEN_AI)) {
      const end = nanoseconds(self.endMs);
      yield {
        traceId: run.id + run.id,
        spanId: self.id,
        parentSpanId: parent?.id,
        name,
        kind: 1,
        startTimeUnixNano: nanoseconds(self.startMs),
        endTimeUnixNano: end,
        attributes: keyValues(attributes),
        events: self.error && [{ name: 'exception', timeUnixNano: end, attributes: keyValues(exception(self.error)) }],
        status: self.error ? { code: 2, message: self.error } : {},
      };
    }
  },
};

const context = (span: Span, run: Run) =>
  `{"trace_id":${BigInt(`0x${run.id}${run.id}`)},"span_id":${BigInt(`0x${span.id}`)},"is_remote":false}`;

/** Logfire's dictionaries, whose ids and times are bare integers above 2^53 and so are written as text here. */
export const pydanticAi: Writer = {
  steps: EVERY_PART,
  *records(run) {
    for (const { self, parent, name, attributes } of spansAsTheyEnd(run, GEN_AI)) {
      const isModel = 'gen_ai.request.model' in attributes;
      const rest = JSON.stringify({
        name,
        attributes: {
          ...attributes,
          model_request_parameters: isModel ? '{"output_mode":"text"}' : undefined,
          'logfire.span_type': 'span',
          'logfire.msg': name,
          'logfire.level_num': self.error && 17,
        },
        events: self.error && [{ name: 'exception', attributes: exception(self.error) }],
      });
      const times = `"start_time":${nanoseconds(self.startMs)},"end_time":${nanoseconds(self.endMs)}`;
      yield `{"context":${context(self, run)},"parent":${parent && context(parent, run)},${times},${rest.slice(1)}`;
    }
  },
};
