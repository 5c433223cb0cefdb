import { expect, test } from 'vitest';
import { read, readRun, START } from './read.ts';

const TRACE = '0af7651916cd43dd8448eb211c80319c';
const ROOT = 'b7ad6b7169203331';
const TOOL = '00f067aa0ba902b7';
const ns = (ms: number) => `${START + ms}000000`;
const base64 = (hex: string) => Buffer.from(hex, 'hex').toString('base64');
const pairs = (attributes: object, wrap: (value: unknown) => unknown) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }));
const anyValue = (value: unknown) => (typeof value === 'number' ? { intValue: `${value}` } : { stringValue: value });

function span(spanId: string, parentSpanId: string, attributes = {}, rest = {}) {
  const times = { startTimeUnixNano: ns(0), endTimeUnixNano: ns(5) };
  return {
    traceId: TRACE,
    spanId,
    parentSpanId,
    name: spanId,
    ...times,
    attributes: pairs(attributes, anyValue),
    ...rest,
  };
}
const batch = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const stepOf = async (attributes: object, rest = {}) =>
  (await readRun(batch(span('a1', '', attributes, rest)))).steps[0];

const SEARCH = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'search' };
const ISO = { start_time: new Date(START).toISOString(), end_time: new Date(START + 5).toISOString() };
const FAILED = { status: { code: 2, message: 'down' } };

test.each([
  ['OTLP', batch(span(TOOL, ROOT, SEARCH, FAILED))],
  ['upper-case ids', [batch(span(TOOL.toUpperCase(), ROOT.toUpperCase(), SEARCH, FAILED))]],
  [
    "protobuf's JSON",
    batch(
      span(base64(TOOL), base64(ROOT), SEARCH, {
        traceId: base64(TRACE),
        status: { code: 'STATUS_CODE_ERROR', message: 'down' },
      }),
    ),
  ],
  ['Tempo', { batches: [{ instrumentationLibrarySpans: [{ spans: [span(TOOL, ROOT, SEARCH, FAILED)] }] }] }],
  [
    'snake case',
    {
      resource_spans: [
        {
          scope_spans: [
            {
              spans: [
                {
                  trace_id: TRACE,
                  span_id: TOOL,
                  parent_span_id: ROOT,
                  start_time_unix_nano: ns(0),
                  end_time_unix_nano: ns(5),
                  attributes: pairs(SEARCH, (value) => ({ string_value: value })),
                  ...FAILED,
                },
              ],
            },
          ],
        },
      ],
    },
  ],
  [
    'Jaeger',
    {
      data: [
        {
          spans: [
            {
              traceID: TRACE,
              spanID: TOOL,
              operationName: 'x',
              references: [{ refType: 'CHILD_OF', spanID: ROOT }],
              startTime: START * 1000,
              duration: 5000,
              tags: pairs({ ...SEARCH, error: true, 'otel.status_description': 'down' }, (value) => value),
            },
          ],
        },
      ],
    },
  ],
  [
    'the Python console',
    {
      context: { trace_id: `0x${TRACE}`, span_id: `0x${TOOL}` },
      parent_id: `0x${ROOT}`,
      ...ISO,
      status: { status_code: 'ERROR', description: 'down' },
      attributes: SEARCH,
    },
  ],
  [
    'Phoenix',
    {
      data: [
        {
          id: 'U3Bhbjox',
          name: 'search',
          context: { trace_id: TRACE, span_id: TOOL },
          span_kind: 'TOOL',
          parent_id: ROOT,
          ...ISO,
          status_code: 'ERROR',
          status_message: 'down',
          attributes: {},
        },
      ],
      next_cursor: null,
    },
  ],
  [
    'a flat list with nested attributes',
    {
      spans: [
        {
          trace_id: TRACE,
          span_id: TOOL,
          parent_span_id: ROOT,
          ...ISO,
          ...FAILED,
          attributes: { gen_ai: { tool: { name: 'search' } } },
        },
      ],
    },
  ],
])('a span from %s joins its parent in a later batch', async (_, container) => {
  const { steps, outcome, problems } = await readRun(container, batch(span(ROOT, '0000000000000000')));
  expect({ outcome, problems }).toEqual({ outcome: 'recovered', problems: [] });
  expect(steps[1]).toMatchObject({
    id: TOOL,
    parentId: ROOT,
    kind: 'tool',
    name: 'search',
    status: 'error',
    error: 'down',
  });
  expect([steps[1].startMs, steps[1].endMs]).toEqual([expect.closeTo(START, 2), expect.closeTo(START + 5, 2)]);
});

test.each([
  ['GenAI', { ...SEARCH, 'gen_ai.tool.call.arguments': 'in', 'gen_ai.tool.call.result': 'out' }],
  [
    'OpenInference',
    { 'openinference.span.kind': 'TOOL', 'tool.name': 'search', 'input.value': 'in', 'output.value': 'out' },
  ],
  [
    'OpenLLMetry',
    {
      'traceloop.span.kind': 'tool',
      'traceloop.entity.name': 'search',
      'traceloop.entity.input': 'in',
      'traceloop.entity.output': 'out',
    },
  ],
  [
    'the AI SDK',
    {
      'ai.operationId': 'ai.toolCall',
      'ai.toolCall.name': 'search',
      'ai.toolCall.args': 'in',
      'ai.toolCall.result': 'out',
    },
  ],
  ['ADK', { ...SEARCH, 'gcp.vertex.agent.tool_call_args': 'in', 'gcp.vertex.agent.tool_response': 'out' }],
  ['any-agent', { ...SEARCH, 'gen_ai.tool.args': 'in', 'gen_ai.output': 'out' }],
])('a tool call in the dialect of %s', async (_, attributes) => {
  expect(await stepOf(attributes)).toMatchObject({
    kind: 'tool',
    name: 'search',
    input: 'in',
    output: 'out',
    result: 'valid',
  });
});

const ASKS = [{ role: 'assistant', tool_calls: [{ id: 'c1', function: { name: 'search', arguments: '{}' } }] }];

test.each([
  [
    'OpenInference',
    {
      'openinference.span.kind': 'LLM',
      'llm.model_name': 'm',
      'llm.token_count.prompt': 9,
      'llm.token_count.completion': 2,
      'llm.token_count.prompt_details.cache_read': 4,
      'llm.finish_reason': 'length',
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.content': 'Hi',
      'llm.output_messages.0.message.role': 'assistant',
      'llm.output_messages.0.message.tool_calls.0.tool_call.id': 'c1',
      'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'search',
      'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': '{}',
    },
  ],
  [
    'OpenLLMetry',
    {
      'llm.request.type': 'chat',
      'gen_ai.request.model': 'm',
      'gen_ai.usage.prompt_tokens': 9,
      'gen_ai.usage.completion_tokens': 2,
      'gen_ai.usage.cache_read_input_tokens': 4,
      'gen_ai.completion.0.finish_reason': 'length',
      'gen_ai.prompt.0.role': 'user',
      'gen_ai.prompt.0.content': 'Hi',
      'gen_ai.completion.0.role': 'assistant',
      'gen_ai.completion.0.tool_calls.0.id': 'c1',
      'gen_ai.completion.0.tool_calls.0.name': 'search',
      'gen_ai.completion.0.tool_calls.0.arguments': '{}',
    },
  ],
  [
    'the AI SDK',
    {
      'ai.operationId': 'ai.streamText.doStream',
      'ai.model.id': 'm',
      'ai.usage.inputTokens': 9,
      'ai.usage.outputTokens': 2,
      'ai.usage.cachedInputTokens': 4,
      'ai.response.finishReason': 'length',
      'ai.prompt.messages': '[{"role":"user","content":"Hi"}]',
      'ai.response.toolCalls': '[{"toolCallId":"c1","toolName":"search","input":"{}"}]',
    },
  ],
])('a model call in the dialect of %s', async (_, attributes) => {
  expect(await stepOf(attributes)).toMatchObject({
    kind: 'model',
    model: 'm',
    usage: { input: 9, output: 2, cached: 4 },
    flags: expect.arrayContaining(['outputCutOff']),
    input: [{ role: 'user', content: 'Hi' }],
    output: ASKS,
  });
});

test('system instructions come first, and indexed messages in numeric order', async () => {
  const flattened = Object.fromEntries([10, 9, 2].map((index) => [`gen_ai.prompt.${index}.content`, `no. ${index}`]));
  const { input } = await stepOf({
    'gen_ai.operation.name': 'chat',
    'gen_ai.system_instructions': 'Be brief',
    ...flattened,
  });
  expect(input).toEqual([
    { role: 'system', content: 'Be brief' },
    { content: 'no. 2' },
    { content: 'no. 9' },
    { content: 'no. 10' },
  ]);
});

test('stacked model spans are one call, and the total on the agent is not trusted', async () => {
  const used = { 'gen_ai.request.model': 'm', 'gen_ai.usage.input_tokens': 9 };
  const { totals } = await readRun(
    batch(
      span('c1', 'b1', { ...used, 'llm.request.type': 'chat' }),
      span('d1', 'b1', SEARCH),
      span('b1', 'a1', used, { name: 'call_llm' }),
      span('a1', '', { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.usage.input_tokens': 500 }),
    ),
  );
  expect(totals).toMatchObject({ modelCalls: 1, toolCalls: 1, inputTokens: 9, outputTokens: null });
});

test('a missing parent or end makes the run incomplete', async () => {
  expect((await readRun(batch(span('a1', 'f0', SEARCH)))).outcome).toBe('incomplete');
  expect((await readRun(batch(span('a1', '', SEARCH, { endTimeUnixNano: '0' })))).outcome).toBe('incomplete');
});

test('one span id in two traces makes two runs, and lines of logs are no fault', async () => {
  const lines = [
    batch(span('a1', '')),
    { resourceLogs: [{ scopeLogs: [] }] },
    batch(span('a1', '', {}, { traceId: 'ff' })),
  ];
  const { runs, problems } = await read(lines);
  expect([runs.map((run) => run.steps.length), problems]).toEqual([[1, 1], []]);
});

test('HTTP spans are plumbing, while an unknown dialect is a plain tree', async () => {
  expect(await stepOf({ 'http.method': 'GET', 'http.status_code': 404 }, { status: { code: 2 } })).toMatchObject({
    flags: ['plumbing'],
    error: 'HTTP status 404',
  });
  const plain = await stepOf({ 'span.type': 'inference' });
  expect([plain.kind, plain.flags, plain.attributes?.['span.type']]).toEqual(['other', undefined, 'inference']);
});

test('content that the exporter left out is not an empty result', async () => {
  const adk = {
    'gen_ai.tool.type': 'FunctionTool',
    'gcp.vertex.agent.tool_call_args': '{}',
    'gcp.vertex.agent.tool_response': '{}',
  };
  for (const withheld of [{}, { 'output.value': '__REDACTED__' }, adk]) {
    const { output, result } = await stepOf({ ...SEARCH, ...withheld });
    expect([output, result]).toEqual([undefined, 'unknown']);
  }
  expect((await stepOf({ ...SEARCH, 'output.value': '[]' })).result).toBe('empty');
});

test("ADK's tools fail by error.type alone, and its merged span is no call", async () => {
  expect(await stepOf({ ...SEARCH, 'error.type': 'MCP_TOOL_ERROR' })).toMatchObject({
    status: 'error',
    error: 'MCP_TOOL_ERROR',
  });
  expect((await stepOf({ ...SEARCH, 'gen_ai.tool.name': '(merged tools)' })).kind).toBe('other');
});

test('a guardrail is judged by what it says', async () => {
  const guardrail = (output: string) => stepOf({ 'openinference.span.kind': 'GUARDRAIL', 'output.value': output });
  expect(await guardrail('{"tripwire_triggered": true}')).toMatchObject({
    kind: 'validation',
    status: 'ok',
    result: 'invalid',
  });
  expect((await guardrail('{"passed": true}')).result).toBe('valid');
});

test('a retriever returns its documents', async () => {
  const step = await stepOf({
    'openinference.span.kind': 'RETRIEVER',
    'retrieval.documents.0.document.content': 'Page',
  });
  expect(step).toMatchObject({ kind: 'retrieval', output: [{ content: 'Page' }] });
});

test('a span that breaks the contract is a problem, and the rest opens', async () => {
  const broken = [
    span('', 'a1'),
    span('c1', 'a1', {}, { startTimeUnixNano: 'soon', attributes: [null, 7, { key: 1 }] }),
  ];
  const { steps, problems } = await readRun(batch(span('a1', ''), ...broken));
  expect(steps).toHaveLength(3);
  expect(JSON.stringify(problems)).toMatch(/has no id.*cannot be read/);
});
