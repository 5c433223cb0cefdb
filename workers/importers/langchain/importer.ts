// LangChain, LangGraph and LangSmith. Their "run" is our step, and their trace our run.
import * as v from 'valibot';
import type { StepKind, StepStatus } from '../../../src/model/step.ts';
import type { Wrapper } from '../../read/record.ts';
import { statusOfError } from '../control-flow.ts';
import {
  contentText,
  errorText,
  type Fields,
  fields,
  identifier,
  isFields,
  items,
  number,
  text,
  word,
} from '../fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft, Usage } from '../importer.ts';
import { isCutOff, readUsage } from '../model-call.ts';
import { epochTime } from '../time.ts';
import { content } from './content.ts';
import { documentsOf, given, metadataOf, toolResultOf, withoutStack } from './records.ts';

const has = (...keys: string[]) => v.union(keys.map((key) => v.object({ [key]: v.unknown() })));
const signature = [
  v.object({ run_type: v.string() }),
  has('id', 'run_id'),
  has('start_time', 'dotted_order', 'child_runs', 'trace_id'),
];

const KINDS = new Map<string, StepKind>([
  ['llm', 'model'],
  ['chat_model', 'model'],
  ['tool', 'tool'],
  ['retriever', 'retrieval'],
]);

const PLUMBING =
  /^(?:Runnable|Channel(?:Write|Read)|Branch<|__|_write$|(?:agent|model|model_request|tools|call_model)$)/;
const MIDDLEWARE = /Middleware\b|\.(?:before|after|a?wrap)_(?:agent|model|tool)/;
/** A segment of `dotted_order` is a time, a Z and an id. */
const SEGMENT_TIME = /^\d{8}T\d+Z/;

/** The ids from the root down to the run itself, as far as `dotted_order` tells. */
function lineage(run: Fields): string[] {
  return (text(run.dotted_order)?.split('.') ?? []).map((segment) => segment.replace(SEGMENT_TIME, ''));
}

/** The microseconds in the run's own segment of `dotted_order`. */
function counterOf(run: Fields): number | undefined {
  const order = text(run.dotted_order);
  if (!order) return undefined;
  const segment = order.lastIndexOf('.') + 1;
  return number(order.slice(segment + 18, segment + 21));
}

function firstGeneration(outputs: Fields): Fields {
  const first = items(outputs.generations)[0];
  return fields(Array.isArray(first) ? first[0] : first);
}

/** The service writes 0 for "not recorded". */
function spent(value: unknown): Usage | undefined {
  const usage = readUsage(value);
  return usage?.input || usage?.output ? usage : undefined;
}

function describeModelCall(draft: StepDraft, run: Fields): void {
  const outputs = fields(run.outputs);
  const metadata = metadataOf(run);
  const generation = firstGeneration(outputs);
  const answer = fields(generation.message);
  const message = answer.lc ? fields(answer.kwargs) : answer;
  const response = fields(message.response_metadata);
  const parameters = fields(fields(run.extra).invocation_params);
  const summary = fields(outputs.llm_output ?? outputs.llmOutput);
  const costs = isFields(run.costs) ? run.costs : run;
  draft.model = text(metadata.ls_model_name ?? parameters.model ?? parameters.model_name ?? response.model_name);
  draft.model ??= text(outputs.model);
  draft.usage =
    spent(message.usage_metadata) ??
    spent(outputs.usage_metadata) ??
    spent(metadata.usage_metadata) ??
    spent(summary.token_usage ?? summary.tokenUsage ?? summary.usage) ??
    spent(outputs.usage) ??
    spent(run) ??
    spent(run.token_usage);
  draft.costUsd =
    number(costs.total_cost) || (number(costs.prompt_cost) ?? 0) + (number(costs.completion_cost) ?? 0) || undefined;
  draft.outputCutOff =
    isCutOff(response) ?? isCutOff(generation.generation_info ?? generation.generationInfo) ?? isCutOff(outputs);
}

function describeToolCall(draft: StepDraft, run: Fields): void {
  const { output, message, failed } = toolResultOf(run.outputs);
  draft.output = output;
  draft.callId = text(message?.tool_call_id ?? fields(run.extra).tool_call_id);
  if (!failed) return;
  draft.status = 'error';
  draft.error ??= contentText(output);
}

function describeStructure(draft: StepDraft, run: Fields, type: string): void {
  const name = draft.name ?? '';
  const tags = items(run.tags);
  const node = metadataOf(run).langgraph_node;
  if (MIDDLEWARE.test(name)) draft.phase = 'middleware';
  draft.plumbing =
    type === 'prompt' ||
    type === 'parser' ||
    PLUMBING.test(name) ||
    tags.includes('langsmith:hidden') ||
    // The parts of a graph node, such as its prompt and its edge conditions.
    (node !== undefined && name !== node && tags.some((tag) => word(tag).startsWith('seq:step:')));
  // A subgraph takes the name of the node that runs it, but not the node's step tag.
  const isSubgraph = name === node && !draft.plumbing && Array.isArray(run.tags) && tags.length === 0;
  if (isSubgraph || name === 'LangGraph' || name === 'AgentExecutor') {
    draft.kind = 'agent';
    draft.plumbing = false;
    if (node !== undefined) draft.phase = 'subagent';
  }
}

function statusOf(run: Fields, error: string | undefined, ended: boolean): StepStatus {
  const raised = error && statusOfError(error);
  if (raised && raised !== 'error') return raised;
  const status = word(run.status);
  if (status === 'interrupted') return 'paused';
  if (error || status === 'error') return 'error';
  return ended || status === 'success' ? 'ok' : 'pending';
}

function begin(sink: Sink): RecordHandler {
  /** What a patch needs to know of its post. */
  const posted = new Map<string, { kind?: StepKind; startMs?: number }>();
  /** Nested runs that do not name their parent, which follows them. */
  const nested = new Map<Wrapper, string[]>();

  return ({ value: run, place, key, wrapper, asWrapper }) => {
    if (!isFields(run)) return false;
    const type = word(run.run_type);
    const isPatch = key === 'patch' || word(run.operation) === 'patch';
    if (!type && !isPatch && !run.dotted_order && !(run.start_time && (run.id || run.run_id))) {
      return !!asWrapper || Array.isArray(run.post ?? run.patch ?? run.runs ?? run.items);
    }
    const id = identifier(run.id ?? run.run_id) ?? lineage(run).at(-1);
    if (!id) {
      sink.problem('A run has no id, so it was left out.', place, true);
      return true;
    }
    const ancestors = items(run.parent_run_ids);
    const parentId = identifier(given(run.parent_run_id) ?? ancestors.at(-1)) ?? lineage(run).at(-2);
    const post = posted.get(id);
    const kind = type ? (KINDS.get(type) ?? (type === 'chain' ? undefined : 'other')) : post?.kind;
    const startMs = epochTime(run.start_time) ?? post?.startMs;
    const endMs = epochTime(run.end_time);
    const error = errorText(given(run.error));
    const status = statusOf(run, error, given(run.end_time) !== undefined);
    const draft: StepDraft = {
      id,
      runId: identifier(given(run.trace_id) ?? ancestors[0]) ?? lineage(run)[0],
      parentId,
      kind: type ? kind : undefined,
      name: text(run.name),
      status,
      error: error && status === 'error' ? withoutStack(error) : undefined,
      startMs,
      // JavaScript keeps a counter in the microseconds of the start.
      endMs: startMs && endMs && endMs < startMs && startMs - endMs < 1 ? startMs : endMs,
      order: number(run.execution_order) ?? counterOf(run),
      amends: isPatch,
    };
    if (status === 'pending') posted.set(id, { kind: kind ?? 'other', startMs });
    else if (post) posted.delete(id);
    if (!isPatch && !type) sink.problem('A run has no run_type.', place);
    if ((given(run.start_time) && startMs === undefined) || (given(run.end_time) && endMs === undefined)) {
      sink.problem('A run has an unreadable start_time or end_time.', place);
    }

    const isNested = key === 'child_runs' && wrapper !== null;
    const isRoot = type !== '' && !parentId && !isNested && (draft.runId ?? id) === id;
    // A patch that comes before its post may be of any kind.
    const isUnknown = !type && !post;
    if (kind === 'model' || (isUnknown && (fields(run.outputs).generations || fields(run.outputs).choices))) {
      describeModelCall(draft, run);
    } else if (kind === 'retrieval' || (isUnknown && fields(run.outputs).documents)) {
      draft.output = documentsOf(run.outputs);
    } else if (kind === 'tool' || isUnknown) describeToolCall(draft, run);
    else if (isRoot) draft.kind = kind ?? 'agent';
    else if (type && !post) describeStructure(draft, run, type);
    sink.step(draft, place);
    if (isRoot) sink.run({ id, name: draft.name });

    if (isNested && !parentId) {
      const siblings = nested.get(wrapper);
      if (siblings) siblings.push(id);
      else nested.set(wrapper, [id]);
    }
    if (asWrapper) {
      for (const child of nested.get(asWrapper) ?? []) sink.step({ id: child, parentId: id });
      nested.delete(asWrapper);
    }
    return true;
  };
}

export const langchainImporter: Importer = {
  format: 'langchain',
  name: 'LangChain / LangSmith',
  recognises: (value) => signature.every((part) => v.is(part, value)),
  wrappers: ['child_runs', 'runs', 'post', 'patch', 'items'],
  idsAreGlobal: true,
  begin,
  content,
};
