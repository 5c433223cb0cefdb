// Chooses the steps that a story tells and folds those that repeat. It reads no content.

import type { Diagnosis } from '../../../src/model/diagnosis.ts';
import { addTo } from '../../../src/model/maps.ts';
import {
  Flag,
  isFailure,
  isFailureOrigin,
  Kind,
  NO_STEP,
  Phase,
  Result,
  Status,
  type StepIndex,
} from '../../../src/model/step.ts';
import type { Tone } from '../../../src/model/story.ts';
import type { Run, StepTable } from '../../assemble/trace.ts';
import type { Tick } from '../../session/context.ts';
import { isCall, stepsOf } from '../diagnosis/origin.ts';
import { isModelCall } from '../statistics/calls.ts';

/** The steps of one card. */
export interface Fold {
  steps: StepIndex[];
  tone: Tone;
  /** Equal for folds that may become one. */
  key: string;
  /** A session's burst of activity, from 0; or MIDDLE. */
  group: number;
}

export interface Outline {
  folds: Fold[];
  /** Validators by the step that they judged. */
  checks: Map<StepIndex, StepIndex[]>;
  /** An MCP session: calls to a server, with no model in sight. */
  session: boolean;
  /** The last model call of a run that came to an end, or NO_STEP. */
  answerStep: StepIndex;
}

/** The group of what lies between a long run's first and last cards. */
export const MIDDLE = -1;
/** The key of the fold that takes in whatever has no room. */
export const REST = 'rest';
const CAUSE = 'cause';

const SESSION_GAP_MS = 2000;
const LONGEST_CYCLE = 4;
const MOST_CARDS = 26;
const END_CARDS = 5;
const MIDDLE_CARDS = 10;
const STEPS_PER_TICK = 4096;

export function toneOf(steps: StepTable, step: StepIndex, checks: StepIndex[] = []): Tone {
  const status = steps.status[step];
  const result = steps.result[step];
  const rejected = checks.some((check) => steps.result[check] === Result.invalid);
  if (status === Status.error || result === Result.invalid || rejected) return 'failed';
  if (status !== Status.ok) return 'open';
  if (result === Result.empty || result === Result.partial || steps.flags[step] & Flag.outputCutOff) return 'thin';
  const passed = checks.some((check) => steps.result[check] === Result.valid);
  return result === Result.valid || passed || steps.kind[step] === Kind.handoff ? 'worked' : 'unjudged';
}

function findChecks(steps: StepTable, all: StepIndex[]): Outline['checks'] {
  const checks: Outline['checks'] = new Map();
  for (const step of all) {
    const judged = steps.judges[step];
    if (steps.kind[step] !== Kind.validation || judged === NO_STEP || steps.kind[judged] === Kind.validation) continue;
    addTo(checks, judged, step);
  }
  return checks;
}

async function chooseSteps(
  steps: StepTable,
  all: StepIndex[],
  checks: Outline['checks'],
  diagnosis: Diagnosis | null,
  tick: Tick,
) {
  const blamed = new Set([...(diagnosis?.attempts ?? []), ...(diagnosis?.contributing ?? []).map(({ step }) => step)]);
  const nested = new Set([...checks.values()].flat());
  const first = all[0];
  // The nearest agent or tool around each step.
  const owner = new Int32Array(all.length);
  const insideTool = new Uint8Array(all.length);
  const lastReply = new Map<StepIndex, StepIndex>();
  const asksForTools = new Set<StepIndex>();
  const owns = (step: StepIndex) => steps.kind[step] === Kind.agent || steps.kind[step] === Kind.tool;
  for (const step of all) {
    if (step % STEPS_PER_TICK === 0) await tick((0.3 * (step - first)) / all.length);
    const parent = steps.parent[step];
    const around = parent === NO_STEP || owns(parent) ? parent : owner[parent - first];
    owner[step - first] = around;
    insideTool[step - first] = Number(
      around !== NO_STEP && (steps.kind[around] === Kind.tool || insideTool[around - first] === 1),
    );
    if (isModelCall(steps, step)) lastReply.set(around, step).set(NO_STEP, step);
    else if (steps.kind[step] === Kind.tool || steps.kind[step] === Kind.handoff) {
      asksForTools.add(lastReply.get(around) ?? lastReply.get(NO_STEP) ?? NO_STEP);
    }
  }

  const tells = (step: StepIndex): boolean => {
    if (nested.has(step)) return false;
    if (blamed.has(step) || checks.has(step)) return true;
    if (isFailureOrigin(steps, step) && !diagnosis?.evidence.includes(step)) return true;
    if (steps.flags[step] & Flag.plumbing) return false;
    // What happens in a tool's own model call or subagent is told as that tool's result.
    const told = insideTool[step - first] === 1;
    switch (steps.kind[step]) {
      case Kind.model:
        return toneOf(steps, step) === 'thin' || !(asksForTools.has(step) || told);
      case Kind.agent:
        return steps.phase[step] === Phase.subagent && !told;
      case Kind.other:
        return !isFailure(steps, step) && (steps.phase[step] === Phase.mcp || steps.phase[step] === Phase.memory);
      default:
        return true;
    }
  };
  const chosen = all.filter(tells);
  await tick(0.4);
  if (chosen.some((step) => steps.kind[step] !== Kind.other && steps.kind[step] !== Kind.agent)) return chosen;
  // A plain span tree says nothing of kinds: its leaves are the work.
  return all.filter((step) => tells(step) || (steps.size[step] === 1 && !(steps.flags[step] & Flag.plumbing)));
}

/** An agent's failure comes after all that it did, so it is told at its end. */
export function isEnding(steps: StepTable, step: StepIndex): boolean {
  return !isCall(steps, step) && steps.size[step] > 1 && steps.status[step] === Status.error;
}

/** Tree order mixes up branches that ran side by side. */
function inTimeOrder(steps: StepTable, chosen: StepIndex[]): StepIndex[] {
  const timed = chosen.every((step) => !Number.isNaN(steps.startMs[step]));
  const moment = timed
    ? (step: StepIndex) => (isEnding(steps, step) ? steps.endMs[step] || Number.MAX_VALUE : steps.startMs[step])
    : (step: StepIndex) => (isEnding(steps, step) ? step + steps.size[step] - 0.5 : step);
  return chosen.sort((one, other) => moment(one) - moment(other));
}

function absorb(fold: Fold, other: Fold): void {
  for (const step of other.steps) fold.steps.push(step);
}

/** Folds a step that repeats at once, and a cycle of a few steps that comes round three times or more. */
function foldRepeats(singles: Fold[]): Fold[] {
  const folds: Fold[] = [];
  const same = (one: number, other: number) =>
    singles[one].key === singles[other]?.key && singles[one].group === singles[other].group;
  for (let at = 0; at < singles.length; ) {
    let period = 1;
    let length = 1;
    for (let tried = 1; tried <= LONGEST_CYCLE && length === 1; tried++) {
      let matched = 0;
      while (same(at + matched, at + matched + tried)) matched++;
      if (matched >= (tried === 1 ? 1 : 2 * tried)) [period, length] = [tried, matched + tried];
    }
    for (let offset = 0; offset < length; offset++) {
      if (offset < period) folds.push(singles[at + offset]);
      else absorb(singles[at + (offset % period)], singles[at + offset]);
    }
    at += length;
  }
  return folds;
}

/** One card for each kind of step; of many kinds, the cause, failures and the most frequent. */
function foldMiddle(middle: Fold[]): Fold[] {
  const byKey = new Map<string, Fold>();
  for (const fold of middle) {
    const first = byKey.get(fold.key);
    if (first) absorb(first, fold);
    else byKey.set(fold.key, { ...fold, group: MIDDLE });
  }
  const kinds = [...byKey.values()];
  if (kinds.length <= MIDDLE_CARDS + 1) return kinds;
  const weight = (fold: Fold) => (fold.key === CAUSE ? 2 : Number(fold.tone === 'failed'));
  const ranked = kinds.toSorted((one, other) => weight(other) - weight(one) || other.steps.length - one.steps.length);
  const kept = new Set(ranked.slice(0, MIDDLE_CARDS));
  const rest = ranked.slice(MIDDLE_CARDS).flatMap((fold) => fold.steps);
  return [...kinds.filter((fold) => kept.has(fold)), { steps: rest, tone: 'unjudged', key: REST, group: MIDDLE }];
}

export async function outlineOf(steps: StepTable, run: Run, diagnosis: Diagnosis | null, tick: Tick): Promise<Outline> {
  const all = stepsOf(run);
  const checks = findChecks(steps, all);
  const attempts = new Set(diagnosis?.attempts);

  const chosen = inTimeOrder(steps, await chooseSteps(steps, all, checks, diagnosis, tick));
  const session = run.totals.modelCalls === 0 && chosen.every((step) => steps.phase[step] === Phase.mcp);
  const lastReply = run.outcome === 'incomplete' ? undefined : all.findLast((step) => isModelCall(steps, step));
  const answerStep = lastReply ?? NO_STEP;

  const singles: Fold[] = [];
  let cause: Fold | undefined;
  let group = 0;
  let busyUntilMs = Number.NaN;
  for (const [index, step] of chosen.entries()) {
    if (index % STEPS_PER_TICK === 0) await tick(0.5 + (0.3 * index) / chosen.length);
    if (session && steps.startMs[step] - busyUntilMs > SESSION_GAP_MS) group++;
    const endMs = Number.isNaN(steps.endMs[step]) ? steps.startMs[step] : steps.endMs[step];
    if (!(endMs <= busyUntilMs)) busyUntilMs = endMs;
    const tone = toneOf(steps, step, checks.get(step));
    if (!attempts.has(step)) {
      const key = `${steps.kind[step]} ${steps.nameId[step]} ${steps.status[step]} ${tone} ${step === answerStep}`;
      singles.push({ steps: [step], tone, key, group });
    } else if (cause) cause.steps.push(step);
    else {
      cause = { steps: [step], tone: diagnosis?.cause === 'cut-off' ? tone : 'failed', key: CAUSE, group };
      singles.push(cause);
    }
  }

  const folds = foldRepeats(singles);
  await tick(0.85);
  if (folds.length <= MOST_CARDS) return { folds, checks, session, answerStep };
  const middle = foldMiddle(folds.slice(END_CARDS, -END_CARDS));
  return { folds: [...folds.slice(0, END_CARDS), ...middle, ...folds.slice(-END_CARDS)], checks, session, answerStep };
}
