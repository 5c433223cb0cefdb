import type { Download } from './engine.ts';
import { formatCount, formatDuration, plural } from './format.ts';
import { OUTCOME_WORDS, type RunIndex, type RunSummary } from './run.ts';
import type { StepIndex, StepKind } from './step.ts';

/** From top to bottom. */
export const LANES = ['Models', 'Agents', 'Tools'] as const;
export type Lane = (typeof LANES)[number];

/** The node that stands for the run itself. It makes the calls that no other step made. */
export const RUN_NODE = 0;

export interface ReplayNode {
  lane: Lane;
  kind: StepKind;
  name: string;
  /** More than one when a full lane's rarest names share this node. */
  names: number;
}

/** `invalid` is a call recorded as fine whose output reads as an error. */
export const MOVES = ['call', 'handoff', 'return', 'invalid', 'cancelled', 'failure'] as const;
export type Move = (typeof MOVES)[number];

/** One trip of the spark. It stands for `count` like moves, of which `step` made the first. */
export interface Beat {
  move: Move;
  caller: number;
  callee: number;
  step: StepIndex;
  /** The step's own name, which a shared node does not show. */
  name: string;
  count: number;
  /** Beats of one folded loop share a number above 0. */
  loop: number;
  /** A call of which the file records no end. */
  unfinished: boolean;
  /** Since the start of the run; NaN when unknown. */
  atMs: number;
}

export interface Replay {
  run: Pick<RunSummary, 'name' | 'outcome' | 'startMs' | 'endMs' | 'totals' | 'stepCount'>;
  nodes: ReplayNode[];
  beats: Beat[];
  /** For each step of the run, the beat that shows it or its nearest relative. */
  beatOfStep: Uint16Array;
  /** Into how many stretches a long run was cut and added up; 0 when it was not. */
  stretches: number;
}

export const INKS = ['bg', 'panel', 'line', 'line-strong', 'text', 'muted', 'accent', 'bad', 'warn', 'good'] as const;
export type Ink = (typeof INKS)[number] | `kind-${StepKind}`;
/** The page's colours by token, as red, green and blue. */
export type Theme = Record<Ink, number[]>;

export interface ReplayApi {
  map(run: RunIndex, foldLoops: boolean): Promise<Replay>;
  /** What each beat of that map carries; '' when it was not recorded. Waits for the secret scan. */
  previews(run: RunIndex, foldLoops: boolean): Promise<string[]>;
  gif(run: RunIndex, theme: Theme): Promise<Download>;
}

export function isOutward({ move }: Pick<Beat, 'move'>): boolean {
  return move === 'call' || move === 'handoff';
}

/** "Triage calls lookup_order", without what it carries. */
export function describeBeat({ nodes }: Replay, beat: Beat): string {
  const caller = beat.caller === RUN_NODE ? 'the run' : nodes[beat.caller].name;
  const subject = beat.caller === RUN_NODE ? 'The run' : caller;
  const { name, names, kind } = nodes[beat.callee];
  const callee = names > 1 && beat.count === 1 ? beat.name : name;
  const sentences: Record<Move, string> = {
    call: `${subject} ${kind === 'agent' ? 'starts' : 'calls'} ${callee}`,
    handoff: `${subject} hands off to ${callee}`,
    return: `${callee} ${kind === 'model' ? 'answers' : 'returns to'} ${caller}`,
    invalid: `${callee} returns an error message`,
    cancelled: `${callee} is cancelled`,
    failure: `${callee} fails`,
  };
  const times = beat.count > 1 ? `, ${formatCount(beat.count)} times${beat.loop ? ' in a loop' : ''}` : '';
  return `${sentences[beat.move]}${times}${beat.unfinished ? '; no end is recorded' : ''}`;
}

/** "Failed · 12.4 s · 6 model calls · 3 of 6 tool calls failed". */
export function describeRun({ outcome, startMs, endMs, totals }: Replay['run']): string {
  const tools = plural(totals.toolCalls, 'tool call');
  return [
    OUTCOME_WORDS[outcome],
    endMs >= startMs && formatDuration(endMs - startMs),
    totals.modelCalls > 0 && plural(totals.modelCalls, 'model call'),
    totals.toolCalls > 0 &&
      (totals.failedToolCalls ? `${formatCount(totals.failedToolCalls)} of ${tools} failed` : tools),
  ]
    .filter(Boolean)
    .join(' · ');
}
