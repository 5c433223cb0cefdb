// Attributes as each project's own instrumentation writes them.
import { describe, expect, test } from 'vitest';
import { iso, START_MS, span } from '../support/input.ts';
import { readRun } from './read.ts';

const stepOf = async (attributes: object, rest = {}) =>
  (await readRun(span('a', null, 0, 100, { attributes, ...rest }))).steps[0];
/** As Python's `json.dumps` spaces it. */
const dumps = (value: unknown) => JSON.stringify(value).replace(/":/g, '": ');

test.each([
  ['KeyboardInterrupt', 'cancelled'],
  ['GeneratorExit', 'cancelled'],
  ['pydantic_ai.exceptions.ApprovalRequired', 'paused'],
  ['TimeoutError', 'error'],
])('a span that Python ended with %s is %s', async (type, status) => {
  const step = await stepOf(
    {},
    {
      status: { code: 2, message: `${type.split('.').at(-1)}: ` },
      events: [{ name: 'exception', attributes: { 'exception.type': type, 'exception.message': '' } }],
    },
  );
  expect([step.status, step.error]).toEqual([status, status === 'error' ? type : undefined]);
});

describe('OpenLLMetry', () => {
  const tool = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'find' };
  const returning = (output: unknown) => ({ ...tool, 'gen_ai.tool.call.result': dumps({ output, kwargs: {} }) });
  const message = (content: string, status: string) => ({ lc: 1, kwargs: { content, status, tool_call_id: 'c' } });

  test("a LangChain tool's payloads come out of the callback's", async () => {
    const input = dumps({ input_str: "{'q': 1}", metadata: { langgraph_step: 3 }, inputs: { q: 1 }, kwargs: {} });
    const step = await stepOf({ ...returning(message('[]', 'success')), 'gen_ai.tool.call.arguments': input });
    expect([step.input, step.output, step.result]).toEqual([{ q: 1 }, '[]', 'empty']);
    expect(await stepOf(returning([]))).toMatchObject({ output: [], result: 'empty' });
    expect(await stepOf(returning(message('Denied', 'error')))).toMatchObject({ status: 'error', error: 'Denied' });
    const own = dumps({ output: 'x', code: 0 });
    expect((await stepOf({ ...tool, 'gen_ai.tool.call.result': own })).output).toBe(own);
  });

  test('retrievers and guards', async () => {
    const retriever = { 'gen_ai.operation.name': 'vector_db_retrieve', 'traceloop.span.kind': 'task' };
    const none = { ...retriever, 'traceloop.entity.output': dumps({ documents: [], count: 0 }) };
    expect(await stepOf(none)).toMatchObject({ kind: 'retrieval', result: 'empty' });
    const guard = (status: string) => stepOf({ 'gen_ai.operation.name': 'guard', 'gen_ai.guardrail.status': status });
    expect(await guard('FAILED')).toMatchObject({ kind: 'validation', result: 'invalid' });
    expect((await guard('PASSED')).result).toBe('valid');
  });

  test("Gemini's thinking is in the total only", async () => {
    const counts = { 'gen_ai.usage.input_tokens': 10, 'gen_ai.usage.output_tokens': 5 };
    const step = await stepOf({ ...counts, 'gen_ai.usage.total_tokens': 115, 'gen_ai.request.model': 'gemini-2.5' });
    expect(step.usage).toEqual({ input: 10, output: 105 });
  });
});

describe('OpenInference', () => {
  const kind = (name: string) => ({ 'openinference.span.kind': name });

  test('a tool named like an agent is a tool, and a handoff is none', async () => {
    expect((await stepOf({ ...kind('AGENT'), 'tool.name': 'ask_agent' })).kind).toBe('tool');
    expect((await stepOf(kind('TOOL'), { name: 'handoff to Billing' })).kind).toBe('handoff');
  });

  test('a tool message gives its content', async () => {
    const output = dumps({ type: 'tool', data: { content: '', tool_call_id: 'c', status: 'success' } });
    expect(await stepOf({ ...kind('TOOL'), 'output.value': output })).toMatchObject({ output: '', result: 'empty' });
  });

  test('an interrupt pauses, though its status is OK', async () => {
    const raising = (type: string) => ({ events: [{ name: 'exception', attributes: { 'exception.type': type } }] });
    expect((await stepOf(kind('CHAIN'), raising('langgraph.errors.GraphInterrupt'))).status).toBe('paused');
    expect((await stepOf(kind('CHAIN'), raising('ValueError'))).status).toBe('ok');
  });

  test.each([
    [125, 120],
    [105, 100],
  ])('with a total of %i, the input is %i', async (total, input) => {
    const count = { prompt: 100, completion: 5, total, prompt_details: { cache_read: 20 } };
    expect((await stepOf({ ...kind('LLM'), llm: { token_count: count } })).usage?.input).toBe(input);
  });

  test('a legacy function call is a tool call', async () => {
    const said = 'llm.output_messages.0.message';
    const call = { [`${said}.function_call_name`]: 'find', [`${said}.function_call_arguments_json`]: '{}' };
    const { output } = await stepOf({ ...kind('LLM'), ...call });
    expect(output).toMatchObject([{ tool_calls: [{ function: { name: 'find', arguments: '{}' } }] }]);
  });
});

describe('Phoenix and Jaeger', () => {
  test.each([
    [START_MS, START_MS + 100],
    [iso(0), iso(100)],
  ])('a row of the data frame, starting at %s', async (start_time, end_time) => {
    const run = await readRun({
      name: 'chat',
      span_kind: 'LLM',
      start_time,
      end_time,
      'context.span_id': 'a1',
      'context.trace_id': 'b1',
      'attributes.output.value': null,
      'attributes.llm.token_count.prompt': 7,
      'attributes.llm.input_messages': [{ 'message.role': 'user', 'message.content': 'Hi' }],
    });
    expect(run).toMatchObject({ startMs: START_MS, endMs: START_MS + 100, totals: { inputTokens: 7 }, problems: [] });
    expect([run.steps[0].input, run.steps[0].output]).toEqual([[{ role: 'user', content: 'Hi' }], undefined]);
  });

  test('nested attributes', async () => {
    const llm = { output_messages: [{ message: { role: 'assistant', content: 'Hi' } }] };
    const chat = await stepOf({ llm, input: { value: 'Hello' } }, { span_kind: 'LLM' });
    expect(chat).toMatchObject({ input: 'Hello', output: [{ role: 'assistant', content: 'Hi' }] });
    const found = await stepOf({ retrieval: { documents: [{ document: { id: 'd' } }] } }, { span_kind: 'RETRIEVER' });
    expect(found.output).toEqual([{ id: 'd' }]);
  });

  test("Jaeger's version 3 API wraps OTLP in a result", async () => {
    const spans = [
      { traceId: 'b1', spanId: 'a1', name: 'x', startTimeUnixNano: '1000000', endTimeUnixNano: '2000000' },
    ];
    expect(await readRun({ result: { resourceSpans: [{ scopeSpans: [{ spans }] }] } })).toMatchObject({
      steps: [{ name: 'x' }],
      problems: [],
    });
  });
});

describe('Logfire', () => {
  const titled = (name: string, title: string, attributes = {}) =>
    stepOf({ 'logfire.msg': title, ...attributes }, { name });
  const chat = { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-4o', request_data: '{}' };
  const tokens = { 'gen_ai.usage.input_tokens': 10, 'gen_ai.usage.output_tokens': 5 };
  const name = 'Chat Completion with {request_data[model]!r}';

  test('cached and reasoning tokens come from the raw usage', async () => {
    const details = { prompt_tokens_details: { cached_tokens: 4 }, completion_tokens_details: { reasoning_tokens: 2 } };
    const step = await stepOf(
      { ...chat, ...tokens, 'gen_ai.usage.raw': dumps({ prompt_tokens: 10, ...details }) },
      { name },
    );
    expect(step).toMatchObject({ kind: 'model', usage: { input: 10, output: 5, cached: 4, reasoning: 2 } });
  });

  test('a streamed call is one call, with its time and tokens', async () => {
    const log = { 'logfire.span_type': 'log', 'logfire.msg': "streaming response from 'gpt-4o' took 2.00s" };
    const run = await readRun(
      span('a', null, 0, 100, { name, attributes: chat }),
      span('b', null, 2100, 2100, { attributes: { ...chat, ...tokens, ...log } }),
    );
    expect(run.totals).toMatchObject({ modelCalls: 1, inputTokens: 10 });
    expect(run.step('b')).toMatchObject({ kind: 'model', startMs: START_MS + 100 });
    expect(await stepOf(chat, { name, status_code: 'ERROR' })).toMatchObject({ kind: 'model', status: 'error' });
  });

  test("the Agents SDK's spans", async () => {
    expect(await titled('Agent run: {name!r}', "Agent run: 'Shop'")).toMatchObject({ kind: 'agent', name: 'Shop' });
    const found = await titled('Function: {name}', 'Function: find', { input: '{"q":1}', output: '[]' });
    expect(found).toMatchObject({ kind: 'tool', name: 'find', input: '{"q":1}', result: 'empty' });
    const error = dumps({ message: 'Error running tool', data: { error: '401' } });
    const failure = { error, 'logfire.level_num': 17 };
    const failed = await titled('Function: {name}', 'Function: find failed: Error running tool', failure);
    expect(failed).toMatchObject({ name: 'find', status: 'error', error: 'Error running tool: 401' });
    const guardrail = await titled('Guardrail {name!r} {triggered=}', "Guardrail 'rude' triggered=True");
    expect(guardrail).toMatchObject({ kind: 'validation', name: 'rude', result: 'invalid' });
  });

  test('a Responses answer is the output', async () => {
    const events = ['user', 'assistant'].map((role) => ({
      'event.name': `gen_ai.${role}.message`,
      role,
      content: role,
    }));
    const step = await stepOf({ ...chat, events: dumps(events) });
    expect(step).toMatchObject({ input: [{ content: 'user' }], output: [{ content: 'assistant' }] });
  });
});
