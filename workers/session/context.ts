import type { StepContent, StepIndex } from '../../src/model/step.ts';
import type { Run, Trace } from '../assemble/trace.ts';

/** The one way from a trace to text that leaves the worker. */
export interface TraceView {
  readonly trace: Trace;
  /** `structure` is Structure only: content and free text come as their type and length. */
  readonly mode: 'raw' | 'redacted' | 'structure';
  /** False while the secret scan runs: names that are not identifier-like read '…' until it ends. */
  readonly settled: boolean;
  name(step: StepIndex): string;
  /** '' when the step has none. */
  label(step: StepIndex): string;
  model(step: StepIndex): string;
  id(step: StepIndex): string;
  runName(run: Run): string;
  runId(run: Run): string;
  /** Any other text of the files, such as their names. */
  text(text: string): string;
  /** Waits for the secret scan. Reading steps in ascending order is fastest. */
  content(step: StepIndex): Promise<StepContent>;
  runContent(run: Run): Promise<StepContent>;
  /** False only when one stretch of the file holds all records of these steps, and its text fails the test. */
  mayHold(steps: StepIndex[], test: (text: string) => boolean): Promise<boolean>;
  /** The text of a step's records, as in the file. Waits for the secret scan. */
  records(step: StepIndex): Promise<{ file: string; line: number; text: string }[]>;
}

/** Await it often during long work: it reports progress, lets other calls in, and throws once cancelled. */
export type Tick = (fraction: number) => Promise<void> | undefined;

/** What each feature's part of the worker interface is built on. */
export interface Context {
  /** Unredacted and never waiting. For deciding things; none of its text may leave the worker. */
  raw(): TraceView;
  /** What the page may show now: it follows the switch. */
  screen(): TraceView;
  /** For downloads and the clipboard: redacted whatever the switch says. Waits for the secret scan. */
  share(): Promise<TraceView>;
  /** Runs long work under a label such as "Comparing runs". The page shows its progress and can cancel it. */
  task<T>(label: string, work: (tick: Tick) => Promise<T>): Promise<T>;
}
