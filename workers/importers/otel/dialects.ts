// What each attribute dialect calls the facts of a step. One span can mix dialects: the first name that it has wins.
import type { StepKind, StepPhase } from '../../../src/model/step.ts';

type Dialect = Partial<Record<Fact, readonly string[]>>;

type Fact =
  | 'operation'
  | 'toolName'
  | 'agentName'
  | 'entityName'
  | 'title'
  | 'callId'
  | 'input'
  | 'output'
  | 'model'
  | 'agentModel'
  | 'finishReason'
  | 'inputTokens'
  | 'outputTokens'
  | 'cachedTokens'
  | 'cacheWriteTokens'
  | 'reasoningTokens'
  | 'totalTokens'
  | 'rawUsage'
  | 'responseId'
  | 'cost'
  | 'inputCost'
  | 'outputCost'
  | 'errorType'
  | 'errorDetail'
  | 'httpStatus'
  | 'transport'
  | 'mcp'
  | 'toolType'
  | 'tripped'
  | 'level'
  | 'recordType'
  | 'pendingParent'
  | 'deferral'
  | 'failureStage'
  | 'pydantic';
export type Facts = Partial<Record<Fact, unknown>>;

const OPEN_INFERENCE_KIND: Dialect = { operation: ['openinference.span.kind'] };

const GEN_AI: Dialect = {
  operation: ['gen_ai.operation.name'],
  toolName: ['gen_ai.tool.name'],
  agentName: ['gen_ai.agent.name'],
  callId: ['gen_ai.tool.call.id'],
  toolType: ['gen_ai.tool.type'],
  input: ['gen_ai.tool.call.arguments', 'gen_ai.retrieval.query.text'],
  output: ['gen_ai.tool.call.result', 'gen_ai.retrieval.documents'],
  model: ['gen_ai.response.model', 'gen_ai.request.model'],
  responseId: ['gen_ai.response.id'],
  finishReason: ['gen_ai.response.finish_reasons'],
  inputTokens: ['gen_ai.usage.input_tokens'],
  outputTokens: ['gen_ai.usage.output_tokens'],
  cachedTokens: ['gen_ai.usage.cache_read.input_tokens'],
  cacheWriteTokens: ['gen_ai.usage.cache_creation.input_tokens', 'gen_ai.usage.cache_write.input_tokens'],
  reasoningTokens: ['gen_ai.usage.reasoning.output_tokens'],
  mcp: ['mcp.method.name'],
};

const OPEN_INFERENCE: Dialect = {
  toolName: ['tool.name'],
  agentName: ['agent.name'],
  callId: ['tool.id', 'tool_call.id'],
  input: ['input.value', 'reranker.query'],
  output: ['output.value'],
  model: ['llm.response.model_name', 'llm.model_name', 'llm.request.model_name', 'embedding.model_name'],
  finishReason: ['llm.finish_reason'],
  inputTokens: ['llm.token_count.prompt'],
  outputTokens: ['llm.token_count.completion'],
  cachedTokens: ['llm.token_count.prompt_details.cache_read'],
  cacheWriteTokens: ['llm.token_count.prompt_details.cache_write'],
  reasoningTokens: ['llm.token_count.completion_details.reasoning'],
  totalTokens: ['llm.token_count.total'],
  cost: ['llm.cost.total'],
  inputCost: ['llm.cost.prompt'],
  outputCost: ['llm.cost.completion'],
};

const OPEN_LLMETRY: Dialect = {
  operation: ['traceloop.span.kind', 'llm.request.type'],
  entityName: ['traceloop.entity.name'],
  input: ['traceloop.entity.input', 'gen_ai.guardrail.input'],
  output: ['traceloop.entity.output'],
  finishReason: ['gen_ai.completion.0.finish_reason', 'llm.response.stop_reason'],
  inputTokens: ['gen_ai.usage.prompt_tokens'],
  outputTokens: ['gen_ai.usage.completion_tokens'],
  cachedTokens: ['gen_ai.usage.cache_read_input_tokens'],
  cacheWriteTokens: ['gen_ai.usage.cache_creation_input_tokens'],
  reasoningTokens: ['gen_ai.usage.reasoning_tokens', 'llm.usage.reasoning_tokens'],
  totalTokens: ['gen_ai.usage.total_tokens', 'llm.usage.total_tokens'],
  tripped: ['gen_ai.guardrail.status'],
};

const AI_SDK: Dialect = {
  operation: ['ai.operationId'],
  toolName: ['ai.toolCall.name'],
  agentName: ['ai.telemetry.functionId'],
  callId: ['ai.toolCall.id'],
  input: ['ai.toolCall.args', 'ai.toolCall.input'],
  output: ['ai.toolCall.result', 'ai.toolCall.output'],
  model: ['ai.response.model', 'ai.model.id'],
  finishReason: ['ai.response.finishReason'],
  inputTokens: ['ai.usage.inputTokens', 'ai.usage.promptTokens'],
  outputTokens: ['ai.usage.outputTokens', 'ai.usage.completionTokens'],
  cachedTokens: ['ai.usage.inputTokenDetails.cacheReadTokens', 'ai.usage.cachedInputTokens'],
  cacheWriteTokens: ['ai.usage.inputTokenDetails.cacheWriteTokens'],
  reasoningTokens: ['ai.usage.outputTokenDetails.reasoningTokens', 'ai.usage.reasoningTokens'],
};

const PYDANTIC_AI: Dialect = {
  title: ['logfire.msg'],
  agentName: ['agent_name'],
  agentModel: ['model_name'],
  input: ['tool_arguments', 'request_data'],
  output: ['tool_response', 'final_result', 'response_data'],
  inputTokens: ['gen_ai.aggregated_usage.input_tokens'],
  outputTokens: ['gen_ai.aggregated_usage.output_tokens'],
  cachedTokens: ['gen_ai.usage.details.cache_read_tokens', 'gen_ai.usage.details.cached_tokens'],
  cacheWriteTokens: ['gen_ai.usage.details.cache_write_tokens'],
  reasoningTokens: ['gen_ai.usage.details.reasoning_tokens', 'gen_ai.usage.details.thoughts_tokens'],
  rawUsage: ['gen_ai.usage.raw'],
  cost: ['operation.cost'],
  level: ['logfire.level_num'],
  recordType: ['logfire.span_type'],
  pendingParent: ['logfire.pending_parent_id'],
  deferral: ['pydantic_ai.tool.deferral.name'],
  failureStage: ['pydantic_ai.tool.failure_stage'],
  pydantic: ['pydantic_ai.all_messages', 'all_messages_events', 'model_request_parameters'],
};

/** Google ADK, any-agent, and the Langfuse and LangSmith SDKs. */
const VENDORS: Dialect = {
  operation: ['langfuse.observation.type', 'langsmith.span.kind'],
  input: ['gcp.vertex.agent.tool_call_args', 'gen_ai.tool.args', 'langfuse.observation.input', 'gen_ai.prompt'],
  output: ['gcp.vertex.agent.tool_response', 'gen_ai.output', 'langfuse.observation.output', 'gen_ai.completion'],
  model: ['langfuse.observation.model.name'],
  cost: ['gen_ai.usage.cost'],
  inputCost: ['gen_ai.usage.input_cost'],
  outputCost: ['gen_ai.usage.output_cost'],
  tripped: ['gen_ai.guardrail.triggered', 'guardrail.triggered'],
};

const GENERAL: Dialect = {
  input: ['input'],
  output: ['output'],
  errorType: ['error.type'],
  errorDetail: ['error'],
  httpStatus: ['http.response.status_code', 'http.status_code'],
  transport: [
    'http.request.method',
    'http.method',
    'asgi.event.type',
    'rpc.system',
    'messaging.system',
    'db.system',
    'db.system.name',
  ],
};

const DIALECTS = [OPEN_INFERENCE_KIND, GEN_AI, AI_SDK, PYDANTIC_AI, OPEN_INFERENCE, OPEN_LLMETRY, VENDORS, GENERAL];

export const FACTS = [...new Set(DIALECTS.flatMap(Object.keys))] as Fact[];

export function namesOf(fact: Fact): string[] {
  return DIALECTS.flatMap((dialect) => dialect[fact] ?? []);
}

export interface Role {
  kind: StepKind;
  phase?: StepPhase;
  /** It only holds other spans. */
  group?: boolean;
  /** Its tokens are no part of the conversation's. */
  embedding?: boolean;
}

const OPERATIONS: [Role, string][] = [
  [{ kind: 'model' }, 'chat generate_content text_completion completion call_llm llm generation'],
  [{ kind: 'tool' }, 'execute_tool tool ai.toolcall'],
  [{ kind: 'agent' }, 'invoke_agent invoke_workflow agent workflow'],
  [{ kind: 'agent' }, 'ai.generatetext ai.streamtext ai.generateobject ai.streamobject'],
  [{ kind: 'retrieval' }, 'retrieval retriever reranker rerank ai.rerank vector_db_retrieve'],
  [{ kind: 'validation' }, 'guardrail guard evaluator'],
  [{ kind: 'handoff' }, 'handoff agent_handoff'],
  [{ kind: 'other' }, 'task create_agent'],
  [{ kind: 'other', group: true }, 'agent_step chain prompt execute_event_loop_cycle'],
  [{ kind: 'other', embedding: true }, 'embedding embeddings ai.embed ai.embedmany'],
  [{ kind: 'other', embedding: true }, 'ai.embed.doembed ai.embedmany.doembed'],
  [{ kind: 'retrieval', phase: 'memory' }, 'search_memory'],
  [{ kind: 'other', phase: 'memory' }, 'create_memory update_memory upsert_memory delete_memory'],
];
const ROLES = new Map(OPERATIONS.flatMap(([role, words]) => words.split(' ').map((word) => [word, role] as const)));

/** Undefined for a word that says nothing about agents, such as `UNKNOWN` or `INTERNAL`. */
export function roleOfOperation(operation: unknown): Role | undefined {
  if (typeof operation !== 'string') return undefined;
  const role = ROLES.get(operation) ?? ROLES.get(operation.toLowerCase());
  return role ?? (/\.do(?:Generate|Stream)$/.test(operation) ? ROLES.get('chat') : undefined);
}
