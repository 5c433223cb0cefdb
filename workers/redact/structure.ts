// Structure only. It is an allow-list: whatever is not named here comes out as its type and length.

import { plural } from '../../src/model/format.ts';
import { isFields } from '../../src/model/json.ts';
import { Kind, type StepContent, type StepIndex } from '../../src/model/step.ts';
import type { TraceView } from '../session/context.ts';

/** One word of code. `@` only before a version, as in `claude-opus-4@20250514`, so that no address passes. */
const IDENTIFIER = /^[A-Za-z_][\w.:/-]{0,99}(?:@\d{1,8})?$/;
/** Agents are often declared with a title, such as "Customer Support Agent". */
const AGENT_TITLE = /^(?:[A-Za-z]{1,20} ){1,2}(?:agent|assistant|bot)$/i;
const SHAPE = /^\[(?:number|boolean|(?:text|list|object), [\d,]{1,13} (?:character|item|field)s?)\]$/;
const NAMED_KINDS: number[] = [Kind.tool, Kind.retrieval, Kind.model, Kind.agent];

/** Whether a value only stands for one that was left out, so that two equal ones prove nothing. */
export function isShape(value: unknown): boolean {
  return typeof value === 'string' && SHAPE.test(value);
}

function textShape(text: string): string {
  return text === '' || isShape(text) ? text : `[text, ${plural(text.length, 'character')}]`;
}

function shapeOf(value: unknown): string | null | undefined {
  if (value === undefined || value === null) return value;
  if (typeof value === 'string') return textShape(value);
  if (Array.isArray(value)) return `[list, ${plural(value.length, 'item')}]`;
  if (isFields(value)) return `[object, ${plural(Object.keys(value).length, 'field')}]`;
  return typeof value === 'boolean' ? '[boolean]' : '[number]';
}

function contentShape({ input, output, error, attributes }: StepContent): StepContent {
  return {
    input: shapeOf(input),
    output: shapeOf(output),
    error: error && textShape(error),
    attributes: attributes && { omitted: isShape(attributes.omitted) ? attributes.omitted : shapeOf(attributes) },
  };
}

/** It wraps the redacted view, so a secret or one of the user's terms goes even from a name that is kept. */
export function structureOnly(redacted: TraceView): TraceView {
  const { trace } = redacted;
  // During the scan there is no text yet to measure.
  const hide = (text: string) => (redacted.settled ? textShape(text) : text && '…');
  const identifier = (text: string) => (IDENTIFIER.test(text) ? text : hide(text));
  const name = (step: StepIndex) => {
    const text = redacted.name(step);
    const kind = trace.steps.kind[step];
    if (kind === Kind.agent && AGENT_TITLE.test(text)) return text;
    if (kind === Kind.model && !IDENTIFIER.test(text)) return identifier(redacted.model(step) || text);
    return NAMED_KINDS.includes(kind) ? identifier(text) : hide(text);
  };
  return {
    trace,
    mode: 'structure',
    get settled() {
      return redacted.settled;
    },
    name,
    label: (step) => hide(redacted.label(step)),
    model: (step) => identifier(redacted.model(step)),
    id: (step) => `step-${step + 1}`,
    runName: (run) => hide(redacted.runName(run)),
    runId: (run) => `run-${run.index + 1}`,
    text: (text) => hide(redacted.text(text)),
    content: async (step) => contentShape(await redacted.content(step)),
    runContent: async (run) => contentShape(await redacted.runContent(run)),
    mayHold: async () => true,
    records: async (step) =>
      (await redacted.records(step)).map(({ file, line, text }) => ({ file: hide(file), line, text: hide(text) })),
  };
}
