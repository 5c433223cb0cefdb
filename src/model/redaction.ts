import type { StepIndex } from './step.ts';

/** `[REDACTED:email-2]`: group 1 is the finding's marker. */
export const MARKER = /\[REDACTED:([a-z0-9-]+)\]/g;

/** What the user can switch on and off. */
export const CATEGORIES = [
  'credential',
  'doubtful',
  'email',
  'phone',
  'card',
  'iban',
  'ssn',
  'ip',
  'user-name',
  'memory',
  'embedded',
  'custom',
] as const;
export type Category = (typeof CATEGORIES)[number];

/** One distinct value that the scan found. It holds nothing of the value itself. */
export interface Finding {
  /** Kind and number, as in `stripe-key-1`. Stable while the files stay open. */
  marker: string;
  category: Category;
  /** Why it was hidden, in words that quote nothing of the value. */
  reason: string;
  /** Places in all open files. */
  count: number;
  /** False when the user kept it or switched its category off. */
  hidden: boolean;
}

export interface FindingPlace {
  file: string;
  line: number;
  /** NO_STEP when the place is in no step's record. */
  step: StepIndex;
}

export interface Rules {
  categoriesOff: Category[];
  /** Markers of findings to leave in. They mean something only for the open files. */
  kept: string[];
  /** Text to hide wherever it occurs. */
  terms: string[];
  /** JSON Pointers relative to a step, such as `/input/customer/email`; `*` matches any one key or index. */
  pointers: string[];
  structureOnly: boolean;
}

export const DEFAULT_RULES: Rules = { categoriesOff: [], kept: [], terms: [], pointers: [], structureOnly: false };
