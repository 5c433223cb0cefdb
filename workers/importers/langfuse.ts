// Langfuse: a flat list of observations, in a download, an API response or a batch export.
import * as v from 'valibot';
import type { StepContent, StepKind, StepStatus } from '../../src/model/step.ts';
import { unfold } from '../read/parse.ts';
import type { SourceRecord, Wrapper } from '../read/record.ts';
import { statusOfError } from './control-flow.ts';
import { idOfPlace, MORE_PAGES, phaseOfTool, runOfFile } from './drafting.ts';
import {
  type Fields,
  fields,
  filled,
  identifier,
  isFields,
  merged,
  number,
  recorded,
  text,
  unlessEmpty,
} from './fields.ts';
import type { Importer, RecordHandler, Sink, StepDraft, Usage } from './importer.ts';
import { readUsage, stoppedAtLimit } from './model-call.ts';
import { allAttributes } from './otel/attributes.ts';
import { takePayloads } from './otel/content.ts';
import { roleOfOperation } from './otel/dialects.ts';
import { verdictIn } from './otel/draft.ts';
import { isFrameworkSpan, toolNameIn } from './otel/role.ts';
import { time } from './time.ts';

const id = v.union([v.string(), v.number()]);
const signature = v.union([
  v.object({ traceId: id, startTime: id, type: v.pipe(v.string(), v.regex(/^[A-Z]+$/)) }),
  // The head of a download whose trace has long payloads before its observations.
  v.object({ trace: v.object({ id, projectId: v.string(), timestamp: v.string() }) }),
]);

/** Reads one OpenTelemetry attribute from metadata that is nested, flattened or JSON text, without parsing it. */
function attributeReader(...names: string[]): (metadata: unknown) => unknown {
  const inText = new RegExp(`[".](?:${names.join('|')})\\\\*": ?[[\\\\"]+([^"\\\\]+)`);
  return (metadata) => {
    const { attributes } = fields(metadata);
    const encoded = text(metadata) ?? text(attributes);
    if (encoded) return inText.exec(encoded)?.[1];
    for (const name of names) {
      const value = fields(attributes)[name] ?? fields(metadata)[`attributes.${name}`] ?? fields(metadata)[name];
      if (value != null) return value;
    }
    return undefined;
  };
}

const toolNameOf = attributeReader('gen_ai.tool.name', 'ai.toolCall.name');
const callIdOf = attributeReader('gen_ai.tool.call.id', 'ai.toolCall.id');
const agentNameOf = attributeReader('gen_ai.agent.name', 'agent_name');
const graphNodeOf = attributeReader('langgraph_node');
const finishReasonOf = attributeReader('gen_ai.response.finish_reasons', 'ai.response.finishReason');

/** Older integrations record tools and agents as plain spans. */
function kindOfSpan({ name, metadata, output }: Fields): StepKind {
  if (text(name)?.startsWith('running output function')) return 'other';
  if (toolNameOf(metadata) !== undefined || name === 'ai.toolCall' || toolNameIn(text(name)) !== text(name)) {
    return 'tool';
  }
  if (/ run$|^invoke_agent /.test(text(name) ?? '') && agentNameOf(metadata) !== undefined) return 'agent';
  // A LangChain tool returns a tool message, where the graph node around it returns a list of them.
  const isToolMessage = isFields(output)
    ? output.type === 'tool' && output.tool_call_id != null
    : /^\{"content": ?/.test(text(output) ?? '') && /"tool_call_id": ?"/.test(String(output).slice(-300));
  return isToolMessage ? 'tool' : 'other';
}

/** Each key is a share of its own: `input` leaves out `input_cached_tokens`, and `total` may count some twice. */
function usageOf(observation: Fields): Usage | undefined {
  const usage: Usage = {};
  const add = (share: keyof Usage, count: number) => {
    usage[share] = (usage[share] ?? 0) + count;
  };
  const details = fields(unfold(observation.usageDetails));
  // A provider's own usage, passed on as it was, counts in the provider's way.
  if ('prompt_tokens' in details || 'completion_tokens' in details) return readUsage(details);
  for (const key in details) {
    const count = number(details[key]);
    if (count === undefined) continue;
    if (/^(?:input|cache_(?:read|creation)_input_tokens$)/.test(key)) {
      add('input', count);
      if (key.includes('cache')) add(/creation|write/.test(key) ? 'cacheWrite' : 'cached', count);
    } else if (key.startsWith('output')) {
      add('output', count);
      if (key.includes('reasoning')) add('reasoning', count);
    }
  }
  if (usage.input !== undefined || usage.output !== undefined) return usage;
  // The older fields are filled with zeros when nothing was recorded.
  const older = fields(observation.usage);
  const input = number(older.input ?? observation.inputUsage ?? observation.promptTokens);
  const output = number(older.output ?? observation.outputUsage ?? observation.completionTokens);
  return (input || output) && (older.unit ?? 'TOKENS') === 'TOKENS' ? { input, output } : undefined;
}

function costOf({ costDetails, totalCost, calculatedTotalCost }: Fields): number | undefined {
  // The totals are 0 for a model with no known price.
  return number(fields(unfold(costDetails)).total) ?? (number(totalCost) || number(calculatedTotalCost) || undefined);
}

function errorOf({ level, statusMessage }: Fields): string | undefined {
  return level === 'ERROR' ? text(statusMessage) : undefined;
}

function draftOf(observation: Fields, id: string, runId: string): StepDraft {
  const { type, metadata, level } = observation;
  const role = roleOfOperation(type);
  const kind = type === 'SPAN' ? kindOfSpan(observation) : (role?.kind ?? 'other');
  const given = identifier(observation.name);
  const name = kind === 'tool' ? (text(toolNameOf(metadata)) ?? toolNameIn(given)) : given;
  const startMs = time(observation.startTime);
  const endMs = time(observation.endTime) ?? (type === 'EVENT' ? startMs : undefined);
  const output = filled(observation.output);
  const parentId = identifier(observation.parentObservationId);
  // SDKs before version 3 let a caller record a result and never end the observation.
  const isOpen = filled(observation.endTime) === undefined && type !== 'EVENT' && output === undefined;
  const ranTo: StepStatus = isOpen ? 'pending' : 'ok';
  const status = level === 'ERROR' ? statusOfError(errorOf(observation)) : ranTo;
  const isStructure = role?.group || level === 'DEBUG' || isFrameworkSpan(name);
  return {
    id,
    runId,
    parentId,
    kind,
    name: (kind === 'agent' ? text(agentNameOf(metadata)) : undefined) ?? name ?? text(type)?.toLowerCase(),
    phase: phaseOfTool(name),
    status,
    result: kind === 'validation' ? verdictIn(output) : undefined,
    output,
    error: status === 'error' ? errorOf(observation) : undefined,
    startMs,
    endMs,
    model: text(observation.model) ?? text(observation.providedModelName),
    usage: role?.embedding ? undefined : usageOf(observation),
    costUsd: costOf(observation),
    outputCutOff: kind === 'model' ? stoppedAtLimit(finishReasonOf(metadata)) : undefined,
    plumbing: kind === 'other' && Boolean(isStructure || graphNodeOf(metadata)),
    callId: kind === 'tool' ? text(callIdOf(metadata)) : undefined,
  };
}

function begin(sink: Sink): RecordHandler {
  const runNames = new Map<string, string | undefined>();
  const listedIn = new Map<string, Wrapper | null>();

  /** A download lists its observations twice, once under `trace`. */
  function isCopy(key: string, wrapper: Wrapper | null): boolean {
    const first = listedIn.get(key);
    if (first === undefined) listedIn.set(key, wrapper);
    return first !== undefined && first !== wrapper;
  }

  function readObservation(observation: Fields, { place, key, wrapper, damaged }: SourceRecord): void {
    const id = identifier(observation.id);
    const traceId = identifier(observation.traceId);
    if (damaged && (id === undefined || traceId === undefined)) return;
    if (id === undefined) sink.problem('An observation has no id, so nothing can be shown below it.', place);
    if (traceId === undefined) sink.problem('An observation has no trace id. Such ones are shown as one run.', place);
    const runId = traceId ?? runOfFile(place);
    const draft = draftOf(observation, id ?? idOfPlace(place), runId);
    const badEnd = draft.endMs === undefined && filled(observation.endTime) !== undefined;
    if (!damaged && (draft.startMs === undefined || badEnd)) {
      sink.problem('An observation has a missing or unreadable time.', place);
    }
    if (key === 'observations' && isCopy(`${runId} ${draft.id}`, wrapper)) {
      const described = unlessEmpty(fields(unfold(observation.metadata)));
      if ((observation.input ?? observation.output) == null && !described) return;
      // The fuller copy may name the step better.
      draft.amends = true;
    }
    sink.step(draft, place);
    const name = text(observation.traceName) ?? runNames.get(runId);
    if (name !== runNames.get(runId)) sink.run({ id: runId, name });
    runNames.set(runId, name);
  }

  return (record) => {
    const { value, place, asWrapper, key } = record;
    if (!isFields(value)) return false;
    if (value.startTime !== undefined || (value.traceId !== undefined && value.type !== undefined)) {
      readObservation(value, record);
      return true;
    }
    const traceId = value.timestamp === undefined ? undefined : identifier(value.id);
    // The trace comes before or after its observations. One that has none in the file makes no run.
    if (traceId !== undefined && value.traceId === undefined && (runNames.has(traceId) || key === 'trace')) {
      sink.run({ id: traceId, name: text(value.name) }, place);
      return true;
    }
    const { totalPages, cursor } = fields(value.meta);
    if ((number(totalPages) ?? 0) > 1 || cursor) {
      sink.problem(MORE_PAGES, place);
    }
    return asWrapper !== null || 'observations' in value || 'data' in value;
  };
}

function membersKeptBy(read: (value: unknown) => unknown, members: Fields): Fields {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => read(value) !== undefined));
}

function content(records: unknown[], step: { kind: StepKind } | null): StepContent {
  // The copy under `trace` may lack the payloads, so each field comes from the last record that has it.
  const observation = merged(records.map((record) => membersKeptBy(filled, fields(record))));
  const metadata = unfold(observation.metadata);
  const attributes = membersKeptBy(
    unlessEmpty,
    recorded(observation, 'input', 'output', 'metadata', 'observations', 'latency'),
  );
  if (isFields(metadata) ? unlessEmpty(metadata) : metadata) attributes.metadata = metadata;
  const error = errorOf(attributes);
  // What Langfuse did not map from an OpenTelemetry span is still among its attributes.
  const unmapped = takePayloads(allAttributes(fields(metadata).attributes), [], step?.kind);
  return {
    input: observation.input ?? unmapped.input,
    output: observation.output ?? unmapped.output,
    error: statusOfError(error) === 'error' ? error : undefined,
    attributes,
  };
}

export const langfuseImporter: Importer = {
  format: 'langfuse',
  name: 'Langfuse',
  recognises: (value) => v.is(signature, value),
  wrappers: ['trace', 'observations', 'data'],
  childMayStartEarly: true,
  begin,
  content,
};
