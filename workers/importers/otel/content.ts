import type { StepContent, StepKind } from '../../../src/model/step.ts';
import { type Fields, fields, isFields } from '../fields.ts';
import { type Attributes, allAttributes, factsOf, take } from './attributes.ts';
import { eventOf, spanOf } from './containers.ts';
import { namesOf } from './dialects.ts';
import { draftOf, isWithheld } from './draft.ts';
import { anyAgentOutput, takeDocuments, takeMessages } from './messages.ts';
import { recordTypeOf } from './role.ts';
import { toolArguments, toolResult } from './tool-payloads.ts';

const INPUT_NAMES = namesOf('input');
const OUTPUT_NAMES = namesOf('output');

/** Vendors that keep payloads in span events: Strands for tools, Monocle for everything. */
function loggedPayload(events: Fields[], ...names: string[]): unknown {
  const event = events.find((candidate) => names.some((name) => name === candidate['event.name']));
  return event && (event.content ?? event.message ?? event.input ?? event.response);
}

export function takePayloads(attributes: Attributes, events: Fields[], kind: StepKind | undefined): StepContent {
  const messages = kind === 'tool' ? undefined : takeMessages(attributes, events);
  const input =
    messages?.input ??
    toolArguments(take(attributes, ...INPUT_NAMES)) ??
    loggedPayload(events, 'gen_ai.tool.message', 'data.input');
  let output =
    messages?.output ?? takeDocuments(attributes) ?? (kind === 'model' ? anyAgentOutput(attributes) : undefined);
  if (output === undefined) output = take(attributes, ...OUTPUT_NAMES);
  if (output === undefined) output = loggedPayload(events, 'gen_ai.choice', 'data.output');
  return { input, output: kind === 'tool' ? toolResult(output).output : output };
}

function addResource(attributes: Attributes, holder: Fields): void {
  const processes = [holder.process, ...Object.values(fields(holder.processes))].filter(isFields);
  const services = processes.map((process) => process.serviceName).filter((name) => typeof name === 'string');
  const service = services.join(', ') || holder.service_name;
  if (service) attributes.set('service.name', service);
  const sources = [fields(holder.resource).attributes, holder.otel_resource_attributes];
  for (const source of [...sources, ...processes.map((process) => process.tags)]) {
    for (const [name, value] of allAttributes(source)) if (!attributes.has(name)) attributes.set(name, value);
  }
}

export function runContent(records: unknown[]): StepContent {
  const attributes: Attributes = new Map();
  for (const record of records) addResource(attributes, fields(record));
  return attributes.size > 0 ? { attributes: Object.fromEntries(attributes) } : {};
}

export function spanContent(records: unknown[], kind: StepKind): StepContent {
  const spans = records.map(fields).flatMap((record) => {
    const span = spanOf(record);
    return span ? { record, span, facts: factsOf(span.attributes) } : [];
  });
  const ended = spans.filter(({ span, facts }) => recordTypeOf(span, facts) !== 'pending_span');
  const last = ended.at(-1) ?? spans.at(-1);
  if (!last) return {};
  const { record, span, facts } = last;
  const attributes = allAttributes(span.attributes);
  const events = span.events
    .map(eventOf)
    .map((event): Fields => ({ 'event.name': event.name, ...Object.fromEntries(event.attributes) }));

  const { input, output } = takePayloads(attributes, events, kind);
  attributes.delete('logfire.json_schema');
  if (span.name !== undefined) attributes.set('span.name', span.name);
  if (events.length > 0) attributes.set('span.events', events);
  addResource(attributes, record);
  return {
    input: isWithheld(input, facts) ? undefined : input,
    output: isWithheld(output, facts) ? undefined : output,
    error: draftOf(span, facts, '', '').error,
    attributes: Object.fromEntries(attributes),
  };
}
