import type { Role } from './conversation.ts';
import type { StepText } from './engine.ts';
import type { RunIndex } from './run.ts';
import type { Cost, TokenCounts } from './statistics.ts';
import type { StepIndex } from './step.ts';

/** The stretch `from` up to `to` of a text or list that the worker keeps. `DetailsApi.more` gives other stretches. */
export interface Slice<Items> {
  ref: number;
  from: number;
  to: number;
  total: number;
  items: Items;
}

/** A payload, cut to what fits on a screen or two. */
export type ShownValue =
  | { type: 'text'; text: Slice<string> }
  /** A number, with all its digits; true, false or null; an empty list or object. */
  | { type: 'literal'; text: string }
  | { type: 'list' | 'fields'; entries: Slice<ShownEntry[]> };

export interface ShownEntry {
  key: string;
  value: ShownValue;
}

export type ShownPart =
  | { type: 'text' | 'reasoning'; text: Slice<string> }
  /** `step` ran it, or is NO_STEP. `value` is null when it was not recorded. */
  | { type: 'tool-call' | 'tool-result'; name: string; step: StepIndex; failed: boolean; value: ShownValue | null }
  | { type: 'image'; image: Blob }
  | { type: 'note'; text: string }
  | { type: 'other'; value: ShownValue };

export interface ShownMessage {
  role: Role;
  name: string;
  parts: Slice<ShownPart[]>;
}

export interface ShownPayload {
  value: ShownValue;
  /** Null when it holds no messages. Those before `from` were already shown in an earlier call. */
  messages: Slice<ShownMessage[]> | null;
}

export interface StepLink extends StepText {
  step: StepIndex;
  tokens: TokenCounts;
}

/** What is known of a step without reading the file. */
export interface StepFacts extends StepLink {
  id: string;
  cost: Cost;
  /** The step that this one checked, and the steps that checked this one. */
  judged: StepLink[];
  judgedBy: StepLink[];
}

/** Null stands for not recorded. */
export interface ShownContent {
  error: Slice<string> | null;
  input: ShownPayload | null;
  output: ShownPayload | null;
  attributes: ShownValue | null;
  askedBy: StepLink[];
  /** The model call before a tool, when its reply is not recorded and so cannot show that it asked. */
  follows: StepLink[];
  /** Where its first record is. */
  place: { file: string; line: number } | null;
}

export interface ShownRecord {
  file: string;
  line: number;
  value: ShownValue;
}

/** A step of a run, or with NO_STEP the run's own records. */
export interface Subject {
  run: RunIndex;
  step: StepIndex;
}

export type Copyable = 'input' | 'output' | 'error' | 'attributes' | 'records';

export interface DetailsApi {
  /** Never waits for the secret scan. */
  facts(step: StepIndex): StepFacts;
  /** A long text or list opens at the first place that holds `sought`. */
  content(subject: Subject, sought?: string): Promise<ShownContent>;
  records(step: StepIndex, unfolded: boolean, sought?: string): Promise<Slice<ShownRecord[]>>;
  /** The next stretch of a slice from `from`, ending by `end`; with `last`, the stretch that ends there. */
  more(ref: number, from: number, end: number, last: boolean): Slice<unknown>;
  /** The whole of it, redacted whatever the switch says. */
  copy(subject: Subject, what: Copyable): Promise<Blob>;
}
