// Files that people mistake for traces, and what to open instead.
import { type Fields, fields, isFields, items, word } from './fields.ts';

const LOGFIRE_NEEDS = ['trace_id', 'span_id', 'parent_span_id', 'span_name', 'start_timestamp', 'end_timestamp'];
const LOGFIRE_MARKS = ['span_name', 'start_timestamp', 'end_timestamp', 'otel_scope_name', 'otel_status_code'];
const CHAT_ROLES = new Set(['system', 'developer', 'user', 'assistant', 'tool', 'model', 'human', 'ai']);
const CODEX_EXEC_EVENT = /^(?:thread\.started|turn\.(?:started|completed|failed)|item\.(?:started|updated|completed))$/;
const RECORD_INSTEAD = "Record a trace with your framework's tracing and open that instead.";

const has = (record: Fields, ...keys: string[]) => keys.every((key) => key in record);

function isChatMessage(value: unknown): boolean {
  const message = fields(value);
  const spoken =
    CHAT_ROLES.has(word(message.role ?? message.type)) && (has(message, 'content') || has(message, 'parts'));
  return spoken || (message.lc === 1 && word(items(message.id).at(-1)).endsWith('message'));
}

function isAnthropicMessage(value: unknown): boolean {
  const { type, content } = fields(value);
  const blocks = [type, ...items(content).map((block) => fields(block).type)];
  return has(fields(value), 'stop_reason') || blocks.some((block) => block === 'tool_use' || block === 'tool_result');
}

function untimedMessages(list: readonly unknown[]): string | undefined {
  const kind = list.some(isAnthropicMessage) ? 'Anthropic' : list.some(isChatMessage) ? 'chat' : undefined;
  return (
    kind && `This is a list of ${kind} messages. They have no times, so they cannot make a timeline. ${RECORD_INSTEAD}`
  );
}

function missingLogfireColumns(record: Fields): string | undefined {
  const listed = items(record.columns ?? fields(record.schema).fields).map((column) => fields(column).name ?? column);
  const columns = listed.length > 0 ? listed : Object.keys(record);
  const missing = LOGFIRE_NEEDS.filter((name) => !columns.includes(name));
  if (missing.length === 0 || !LOGFIRE_MARKS.some((name) => columns.includes(name))) return undefined;
  return `These Logfire rows lack the columns ${missing.join(', ')}. Run the query again with SELECT * FROM records.`;
}

const LOOKALIKES: [(record: Fields) => unknown, string][] = [
  [
    (record) => has(fields(record.langsmith), 'tracing_project'),
    'This is one run saved from the LangSmith web page, without times or child runs. Export the whole trace with "langsmith trace export --full".',
  ],
  [
    (record) => record.object === 'thread.run',
    "This is an OpenAI Assistants run without its steps. List the run's steps (threads.runs.steps.list) and save those.",
  ],
  [
    (record) => record.object === 'thread.message',
    "These are the messages of an OpenAI Assistants thread, without the run's steps. List the steps (threads.runs.steps.list) and save those.",
  ],
  [
    (record) => has(record, 'id', 'timestamp') && (has(record, 'htmlPath') || has(record, 'bookmarked')),
    'This is a list of Langfuse traces without their observations. Download one trace from its page, or export observations.',
  ],
  [
    (record) => CODEX_EXEC_EVENT.test(word(record.type)),
    'This is the output of "codex exec --json", which has no times. Open the session\'s rollout file from ~/.codex/sessions instead.',
  ],
  [
    (record) => record.resourceLogs ?? record.resource_logs ?? record.resourceMetrics ?? record.resource_metrics,
    'This OpenTelemetry file holds logs or metrics but no spans. Export the traces signal instead.',
  ],
  [
    (record) => Array.isArray(fields(record.log).entries),
    `This is a HAR file of browser requests, not an agent trace. ${RECORD_INSTEAD}`,
  ],
  [
    (record) => has(record, 'traceEvents') || has(record, 'ph', 'ts', 'pid') || has(record, 'nodes', 'samples'),
    'This is a performance profile, not an agent trace. Open it in a profile viewer such as Perfetto.',
  ],
  [
    (record) => has(record, 'jsonrpc'),
    "These are bare JSON-RPC (MCP) messages, which have no times. Record the session with AgentView's proxy and open its log.",
  ],
  [
    (record) => has(record, 'sessionId', 'uuid') && has(fields(record.message), 'parts'),
    'This looks like a Qwen Code session, which Tracefall does not read. Export its telemetry as OpenTelemetry spans instead.',
  ],
  [
    (record) => has(record, 'leafUuid') || record.type === 'file-history-snapshot',
    'This Claude Code file holds bookkeeping but no conversation. Choose a larger session file from the same folder.',
  ],
  [
    (record) =>
      record.object === 'chat.completion' || record.object === 'chat.completion.chunk' || record.object === 'response',
    `This is a model's response, without the times of the steps around it. ${RECORD_INSTEAD}`,
  ],
];

export function explainLookalike(value: unknown): string | undefined {
  if (!isFields(value)) return untimedMessages(items(value));
  return (
    LOOKALIKES.find(([matches]) => matches(value))?.[1] ??
    missingLogfireColumns(value) ??
    untimedMessages([value]) ??
    untimedMessages(items(value.messages))
  );
}
