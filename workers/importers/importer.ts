import type { FormatId, Problem } from '../../src/model/run.ts';
import type { StepContent, StepKind, StepPhase, StepResult, StepStatus } from '../../src/model/step.ts';
import type { TimelineUsage } from '../../src/model/timeline.ts';
import type { RecordPlace, SourceRecord } from '../read/record.ts';

/** Input includes cached and cache-written tokens; output includes reasoning. Leave out what was not recorded. */
export type Usage = TimelineUsage;

/**
 * What one record says about a step. Drafts of one id merge, within a file and across files of one format: a field
 * that is given replaces the earlier value, except that a `pending` draft only fills gaps in a step that has ended.
 */
export interface StepDraft {
  id: string;
  /** May be left out only with `idsAreGlobal`: the step then joins its parent's run, or starts one of its own id. */
  runId?: string;
  parentId?: string;
  /** A model step directly around another (stacked instrumentation) is made plumbing by the assembler. */
  kind?: StepKind;
  /** A tool step is named after its tool. */
  name?: string;
  /** A title for people, where the file has one. */
  label?: string;
  phase?: StepPhase;
  /** `ok` when never given. */
  status?: StepStatus;
  /** Give it where the file judges the step. Otherwise the assembler judges tools and retrievals by `output`. */
  result?: StepResult;
  /** Judged once and not kept: what is shown comes from `content`. Leave it out when it was not recorded. */
  output?: unknown;
  /** The error's type, code and message, for the diagnosis to classify. What is shown comes from `content`. */
  error?: string;
  startMs?: number;
  endMs?: number;
  inferredTime?: boolean;
  /** Sorts siblings that start at the same time. By default they keep the order of the file. */
  order?: number;
  model?: string;
  /** On a step that is no model call this is a roll-up, counted only where the calls below it lack their own. */
  usage?: Usage;
  costUsd?: number;
  outputCutOff?: boolean;
  plumbing?: boolean;
  /** The file itself says that its parent is missing. */
  orphan?: boolean;
  /** For a validator, the id of the step that it judged. */
  judges?: string;
  /** For a tool, the id under which the model asked for it. */
  callId?: string;
  /** For a model call, how many calls it asked for. Only where a pause for approval leaves no other sign. */
  requests?: number;
  /** The record restates a step on purpose, so it is neither a copy nor another step. */
  amends?: boolean;
}

export interface RunDraft {
  id: string;
  name?: string;
  /** When the run is of another format than its importer, as with a dialect. */
  format?: FormatId;
  /** Only what the file records of the run itself. The outcome follows from this and from the steps. */
  status?: StepStatus;
  error?: string;
  startMs?: number;
  endMs?: number;
  partial?: boolean;
}

/** The places given with a draft are the records that `content` later gets for that step or run. */
export interface Sink {
  step(draft: StepDraft, ...places: RecordPlace[]): void;
  run(draft: RunDraft, ...places: RecordPlace[]): void;
  /** The message must quote nothing from the file. Equal messages fold. `lost` says that data is missing. */
  problem(message: string, place: RecordPlace, lost?: boolean): void;
  /** A problem of the trace that this file was exported from. */
  carry(problem: Problem, place: RecordPlace): void;
}

/** Returns false for a record that is not of this format. Never throws, whatever the value. */
export type RecordHandler = (record: SourceRecord) => boolean;

export interface Importer {
  /** Saved in Timeline JSON, so it never changes. */
  format: FormatId;
  /** As people know it. */
  name: string;
  /** The names of further formats that it reads, and may give a run. */
  dialects?: Record<FormatId, string>;
  /** Detection only, on the first records of a file. The value may be the head of a longer record. */
  recognises(value: unknown): boolean;
  /** Keys whose contents are records of their own. The keys that led to the first recognised record are added. */
  wrappers: readonly string[];
  /** Ids are unique across runs, so a draft need not name its run. */
  idsAreGlobal?: boolean;
  /** An ended step is written once and never amended, so a second record of its id is a copy or another step. */
  endsAreFinal?: boolean;
  /** The format allows a child to start before its parent: such a step is flagged, but is no Problem. */
  childMayStartEarly?: boolean;
  /**
   * One handler serves all files of the format, one after another (`place.source` tells them apart). There is no
   * closing call: the trace may be shown after any record, so drafts must be right so far and amended later.
   */
  begin(sink: Sink): RecordHandler;
  /**
   * The payloads of a step, from its records in the order that they were cited, each read again (redacted, or cut
   * off) with big integers as bigint. `step` is null for a run's own records. Never throws.
   */
  content(records: unknown[], step: { id: string; kind: StepKind } | null): StepContent;
}
