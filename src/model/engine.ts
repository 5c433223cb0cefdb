// The worker's interface. Each feature declares its own part beside its types.

import type { CompareApi } from './compare.ts';
import type { DetailsApi } from './details.ts';
import type { DiagnosisApi } from './diagnosis.ts';
import type { InteractiveApi } from './interactive.ts';
import type { Rules } from './redaction.ts';
import type { ReplayApi } from './replay.ts';
import type { ReviewApi } from './review.ts';
import type { FormatId, Problem, RunIndex, RunSummary } from './run.ts';
import type { StatisticsApi } from './statistics.ts';
import type { StepColumns, StepIndex } from './step.ts';
import type { StoryApi } from './story.ts';

export interface InputFile {
  file: Blob;
  /** The name, with its folders when a folder was dropped. */
  path: string;
}

export interface Overview {
  /** False for the first look at a file that is still being read. */
  complete: boolean;
  stepCount: number;
  files: { name: string; bytes: number; format: FormatId; packed: boolean }[];
  runs: RunSummary[];
  problems: Problem[];
  steps: StepColumns;
  /** Of the first steps, as far as they may show before the scan, so that the first rows need not wait for an answer. */
  firstTexts: StepText[];
}

export interface StepText {
  name: string;
  label: string;
  model: string;
}

export interface TaskProgress {
  id: number;
  label: string;
  fraction: number;
}

export type EngineEvent =
  | { type: 'preview'; overview: Overview }
  | { type: 'tasks'; tasks: TaskProgress[] }
  | { type: 'hits'; search: number; steps: Uint32Array; done: boolean };

/** The texts of an overview, which change with the switch and the rules while its steps do not. */
export interface Wording {
  /** The overview's, until the text is first fetched again. */
  firstTexts?: StepText[];
  fileNames: string[];
  runNames: string[];
  problems: Problem[];
  /** Null until the secret scan has ended. */
  hidden: { values: number; places: number } | null;
}

export interface Download {
  name: string;
  blob: Blob;
}

/** The name of the error that a cancelled task rejects with. */
export const CANCELLED = 'Cancelled';

export const FILE_CHANGED =
  'The file changed or vanished on disk after it was chosen, so it can no longer be read. Open it again.';

export interface CoreApi {
  /** Warms the code up on a trace that is not opened, until one is. */
  rehearse(sample: Blob): Promise<void>;
  /** Adds files to those that are open. Rejects, with a message for the user, when none of them is a trace. */
  open(files: InputFile[], format?: FormatId): Promise<Overview>;
  /** Reads the open files again as the given format, or as detected. */
  reread(format?: FormatId): Promise<Overview>;
  /** Reads what the only open file has gained. Null when it has gained no whole line. */
  grow(file: Blob): Promise<Overview | null>;
  /** Scans for secrets under these rules. */
  scan(rules: Rules): Promise<void>;
  setRedacting(redacting: boolean): void;
  cancel(task: number): void;
  wording(): Wording;
  stepTexts(steps: StepIndex[]): StepText[];
  /** Hits arrive as events. A new search ends the one before. */
  search(search: number, query: string, run: RunIndex): Promise<void>;
  redactedCopy(): Promise<Download>;
  timelineJson(): Promise<Download>;
}

export interface Engine {
  core: CoreApi;
  details: DetailsApi;
  statistics: StatisticsApi;
  review: ReviewApi;
  interactive: InteractiveApi;
  replay: ReplayApi;
  compare: CompareApi;
  diagnosis: DiagnosisApi;
  story: StoryApi;
}

export type BlobReader = (blob: Blob) => Promise<ArrayBuffer>;

/**
 * The one message that a worker gets directly. It then answers calls on `calls`, and posts events to the page.
 * `reader` leads to the page's `BlobReader`.
 */
export type WorkerStart =
  | { part: 'engine'; calls: MessagePort; reader: MessagePort; scanners: MessagePort[] }
  | { part: 'scanner'; calls: MessagePort };
