// Tracefall's own Timeline JSON. Outcomes, totals and diagnoses in the file are worked out again from the steps.
import * as v from 'valibot';
import { KINDS, PHASES, RESULTS, STATUSES } from '../../src/model/step.ts';
import { TIMELINE_VERSION } from '../../src/model/timeline.ts';
import type { RecordPlace, SourceRecord, Wrapper } from '../read/record.ts';
import { Refusal } from '../read/refusal.ts';
import { idOfPlace } from './drafting.ts';
import { errorText, type Fields, fields, identifier, isFields, items, number, oneOf, text } from './fields.ts';
import type { Importer, RunDraft, StepDraft } from './importer.ts';

const signature = v.object({ format: v.literal('tracefall') });
const ERROR_BEFORE_HINT = 500;

/** A later version may mean something else by the same fields, so it is refused and not half read. */
function isDocument(value: unknown): boolean {
  if (!v.is(signature, value)) return false;
  const version = number(fields(value).version) ?? TIMELINE_VERSION;
  if (version <= TIMELINE_VERSION) return true;
  throw new Refusal(
    `This Timeline JSON is version ${version}, and this Tracefall reads up to version ${TIMELINE_VERSION}. ` +
      'Open it in a newer Tracefall, or ask for the redacted copy of the original file.',
  );
}

/** The assembler keeps only the head of an error, and the hint has to be within it. */
function errorToClassify({ error, errorHint }: Fields): string | undefined {
  const hint = text(errorHint);
  return hint ? `${errorText(error)?.slice(0, ERROR_BEFORE_HINT) ?? ''}\n${hint}` : errorText(error);
}

function draftStep(step: Fields, id: string): StepDraft {
  const flags = items(step.flags);
  const usage = fields(step.usage);
  return {
    id,
    runId: identifier(step.runId),
    parentId: identifier(step.parentId),
    orphan: flags.includes('orphan'),
    kind: oneOf(KINDS, step.kind),
    name: text(step.name),
    label: text(step.label),
    phase: oneOf(PHASES, step.phase),
    status: oneOf(STATUSES, step.status),
    result: oneOf(RESULTS, step.result),
    output: step.output,
    error: errorToClassify(step),
    startMs: number(step.startMs),
    endMs: number(step.endMs),
    inferredTime: flags.includes('inferredTime'),
    model: text(step.model),
    usage: isFields(step.usage)
      ? {
          input: number(usage.input),
          output: number(usage.output),
          cached: number(usage.cached),
          cacheWrite: number(usage.cacheWrite),
          cacheWriteHour: number(usage.cacheWriteHour),
          reasoning: number(usage.reasoning),
        }
      : undefined,
    costUsd: number(step.costUsd),
    outputCutOff: flags.includes('outputCutOff'),
    plumbing: flags.includes('plumbing'),
    judges: identifier(step.judges),
    callId: identifier(step.callId),
  };
}

function draftRun(run: Fields, id: string): RunDraft {
  return {
    id,
    name: text(run.name),
    format: text(run.source),
    status: oneOf(STATUSES, run.status),
    error: errorToClassify(run),
    startMs: number(run.startMs),
    endMs: number(run.endMs),
    partial: run.partial === true,
  };
}

export const timelineImporter: Importer = {
  format: 'tracefall',
  name: 'Timeline JSON',
  recognises: isDocument,
  wrappers: ['runs', 'steps', 'problems'],

  begin(sink) {
    /** Steps that do not name their run wait for its record, which follows them. */
    const waiting = new Map<Wrapper | null, [StepDraft, RecordPlace][]>();

    const addStep = (draft: StepDraft, place: RecordPlace) => {
      if (draft.result !== 'invalid' || draft.error) return sink.step(draft, place);
      // An output that reads as an error is noted for the diagnosis only while the step has no result.
      sink.step({ ...draft, result: undefined }, place);
      sink.step(draft);
    };

    const readStep = ({ value, place, wrapper }: SourceRecord) => {
      const id = identifier(fields(value).id);
      if (id === undefined) return false;
      const draft = draftStep(fields(value), id);
      if (draft.runId !== undefined) addStep(draft, place);
      else if (waiting.has(wrapper)) waiting.get(wrapper)?.push([draft, place]);
      else waiting.set(wrapper, [[draft, place]]);
      return true;
    };

    const readRun = ({ value, place, asWrapper }: SourceRecord) => {
      if (!isFields(value)) return false;
      const runId = identifier(value.id) ?? idOfPlace(place);
      for (const [draft, at] of waiting.get(asWrapper) ?? []) addStep({ ...draft, runId }, at);
      waiting.delete(asWrapper);
      sink.run(draftRun(value, runId), place);
      return true;
    };

    const readProblem = ({ value, place }: SourceRecord) => {
      const { message, file, line, lines, count, lost } = fields(value);
      if (typeof message !== 'string') return false;
      const numbers = items(lines ?? [line]).flatMap((item) => number(item) ?? []);
      sink.carry(
        { message, file: text(file) ?? '', lines: numbers, count: number(count) ?? 1, lost: lost === true },
        place,
      );
      return true;
    };

    return (record) => {
      if (record.key === 'steps') return readStep(record);
      if (record.key === 'runs') return readRun(record);
      return record.key === 'problems' ? readProblem(record) : isDocument(record.value);
    };
  },

  content(records) {
    const { input, output, error, attributes } = fields(records.at(-1));
    return {
      input,
      output,
      error: error === '' ? error : errorText(error),
      attributes: isFields(attributes) ? attributes : undefined,
    };
  },
};
