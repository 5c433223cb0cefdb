import type { StepRole, Verdict } from './diagnosis.ts';
import type { Download } from './engine.ts';
import type { RunIndex } from './run.ts';
import type { StepIndex } from './step.ts';

/** Green, yellow, red, grey; and grey again for a step that has not ended. */
export type Tone = 'worked' | 'thin' | 'failed' | 'unjudged' | 'open';

export type Fact = [label: string, value: string];

/** One meaningful step, or several that are alike. */
export interface StoryCard {
  steps: StepIndex[];
  tone: Tone;
  /** The tone in words. */
  pill: string;
  title: string;
  /** What it was called with, in a few words; may be ''. */
  about: string;
  /** "tried 6 times"; '' for a single step. */
  repeats: string;
  outcome: string;
  /** When it began and how long it took; '' when unknown. */
  time: string;
  why: StepRole | null;
  /** The validators that judged it. */
  checks: StoryCard[];
  developer: Fact[];
}

export interface StorySection {
  /** '' for the plain sequence of steps. */
  heading: string;
  cards: StoryCard[];
}

export interface Story {
  name: string;
  /** Format, date and, among several runs, which one. */
  origin: string;
  verdict: Verdict;
  facts: Fact[];
  /** False when prompts and payloads were left out. */
  payloads: boolean;
  /** Null when not recorded, or left out. */
  request: string | null;
  answer: string | null;
  sections: StorySection[];
  recap: string;
}

export interface SharedStory {
  story: Story;
  /** Says how it was redacted. */
  notice: string;
  fileName: string;
}

export interface StoryApi {
  /** Waits for the secret scan. */
  story(run: RunIndex): Promise<Story>;
  /** This and the two below are redacted whatever the switch says. */
  report(run: RunIndex, payloads: boolean): Promise<SharedStory>;
  markdown(run: RunIndex): Promise<Download>;
  prompt(run: RunIndex): Promise<string>;
}
