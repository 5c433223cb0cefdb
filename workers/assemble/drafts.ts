import type { FormatId, Problem } from '../../src/model/run.ts';
import { Flag, Kind, Phase, Result, Status } from '../../src/model/step.ts';
import type { Importer, RunDraft, Sink, StepDraft } from '../importers/importer.ts';
import type { RecordPlace } from '../read/record.ts';
import { GrowingColumns, noLinks, unknowns } from './growing.ts';
import { ERROR_HEAD, judgeOutput } from './judge.ts';
import { NO_PIECE, Pieces } from './pieces.ts';
import { ProblemList } from './problems.ts';

/** A step's row while drafts arrive, which is also its serial number. An id that is only referred to has one too. */
export type Slot = number;

export interface RunState extends RunDraft {
  serial: number;
  importer: FormatId;
  lastPiece: number;
  slots: Map<string, Slot>;
}

export const Seen = {
  /** A record describes it; it is more than a name that a child gave for its parent. */
  declared: 1,
  ended: 2,
  /** The file itself gave its result. */
  judged: 4,
  /** Data next to it in the file was lost. */
  nextToLoss: 8,
} as const;

const REPEATED_ID = 'Two different steps have the same id. Both are kept; children go to the later one.';
const COPIED_STEP =
  'A step is recorded more than once, with the same id and times. It is shown once, with each record.';

/** Every draft so far, merged by id, in columns. */
export class Drafts {
  readonly table = new GrowingColumns((length) => ({
    seen: new Uint8Array(length),
    run: noLinks(length),
    parent: noLinks(length),
    judges: noLinks(length),
    lastPiece: noLinks(length),
    order: new Float64Array(length),
    startMs: unknowns(length),
    endMs: unknowns(length),
    kind: new Uint8Array(length),
    phase: new Uint8Array(length),
    status: new Uint8Array(length),
    result: new Uint8Array(length),
    flags: new Uint8Array(length),
    nameId: new Uint32Array(length),
    labelId: new Uint32Array(length),
    modelId: new Uint32Array(length),
    inputTokens: unknowns(length),
    outputTokens: unknowns(length),
    cachedTokens: unknowns(length),
    cacheWriteTokens: unknowns(length),
    reasoningTokens: unknowns(length),
    costUsd: unknowns(length),
  }));
  readonly ids: string[] = [];
  readonly errors = new Map<Slot, string>();
  readonly callIds: (string | undefined)[] = [];
  readonly strings = [''];
  readonly runs: RunState[] = [];
  readonly pieces = new Pieces();
  readonly problems = new ProblemList();
  readonly carried: { problem: Problem; listedIn: string }[] = [];
  /** For the steps that name no run: the importer whose runs they join. */
  readonly runless = new Map<Slot, FormatId>();
  /** How many drafts and problems have come, to tell what a record or a file gave. */
  readonly tally = { steps: 0, runs: 0, problems: 0, losses: 0 };
  /** The formats in which a child may start before its parent. */
  readonly earlyStarters = new Set<FormatId>();
  declaredCount = 0;
  private readonly stringIds = new Map([['', 0]]);
  private readonly runsByFormat = new Map<FormatId, Map<string, RunState>>();
  private lastSlot: Slot = -1;
  private lastSource = -1;
  private lastParent: { id: string; slots: Map<string, Slot>; slot: Slot } | undefined;

  constructor(readonly fileName: (source: number) => string) {}

  sinkFor({ format, idsAreGlobal, endsAreFinal = false, childMayStartEarly }: Importer): Sink {
    if (childMayStartEarly) this.earlyStarters.add(format);
    const globalSlots = idsAreGlobal ? new Map<string, Slot>() : undefined;
    let run: RunState | undefined;
    return {
      step: (draft, ...places) => {
        this.tally.steps++;
        const runId = draft.runId ?? (globalSlots ? undefined : '');
        if (runId !== undefined && run?.id !== runId) run = this.runOf(format, runId);
        const slot = this.merge(draft, places, globalSlots ?? (run as RunState).slots, endsAreFinal);
        if (run && runId !== undefined) this.table.columns.run[slot] = run.serial;
        else if (this.table.columns.run[slot] < 0) this.runless.set(slot, format);
      },
      run: (draft, ...places) => this.mergeRun(this.runOf(format, draft.id), draft, places),
      problem: (message, place, lost) => this.problem(message, place.source, place.line, lost),
      carry: (problem, { source }) => this.carried.push({ problem, listedIn: this.fileName(source) }),
    };
  }

  problem(message: string, source: number, line: number, lost = false): void {
    this.tally.problems++;
    if (lost) this.tally.losses++;
    this.problems.add(message, this.fileName(source), line, lost);
    // What was lost most likely belonged to the run that was being written.
    if (lost && this.lastSource === source) this.table.columns.seen[this.lastSlot] |= Seen.nextToLoss;
  }

  findRun(format: FormatId, id: string): RunState | undefined {
    return this.runsByFormat.get(format)?.get(id);
  }

  runOf(format: FormatId, id: string): RunState {
    let run = this.findRun(format, id);
    if (!run) {
      run = { id, serial: this.runs.length, importer: format, lastPiece: NO_PIECE, slots: new Map() };
      this.runs.push(run);
      this.runsByFormat.set(format, (this.runsByFormat.get(format) ?? new Map()).set(id, run));
    }
    return run;
  }

  private mergeRun(run: RunState, draft: RunDraft, places: RecordPlace[]): void {
    this.tally.runs++;
    run.name = draft.name ?? run.name;
    run.format = draft.format ?? run.format;
    run.error = draft.error?.slice(0, ERROR_HEAD) ?? run.error;
    run.startMs = draft.startMs ?? run.startMs;
    run.endMs = draft.endMs ?? run.endMs;
    run.partial = draft.partial ?? run.partial;
    run.status = draft.status ?? run.status;
    for (const place of places) run.lastPiece = this.pieces.cite(run.lastPiece, place);
  }

  private slotOf(id: string, slots: Map<string, Slot>): Slot {
    return slots.get(id) ?? this.newSlot(id, id, slots);
  }

  /** Neighbouring records mostly share their parent, and comparing two ids is cheaper than looking one up. */
  private parentSlot(id: string, slots: Map<string, Slot>): Slot {
    if (this.lastParent?.slots !== slots || this.lastParent.id !== id)
      this.lastParent = { id, slots, slot: this.slotOf(id, slots) };
    return this.lastParent.slot;
  }

  private newSlot(id: string, shownId: string, slots: Map<string, Slot>): Slot {
    const slot = this.table.add();
    slots.set(id, slot);
    this.ids.push(shownId);
    this.callIds.push(undefined);
    return slot;
  }

  private intern(text: string): number {
    let id = this.stringIds.get(text);
    if (id === undefined) {
      id = this.strings.push(text) - 1;
      this.stringIds.set(text, id);
    }
    return id;
  }

  /** Whether a draft is a whole step, and its id already belongs to one. */
  private repeatsId(slot: Slot, draft: StepDraft): boolean {
    const { seen, endMs, nameId, flags } = this.table.columns;
    if (!(seen[slot] & Seen.ended) || Number.isNaN(endMs[slot]) || flags[slot] & Flag.inferredTime) return false;
    if (draft.name === undefined || draft.startMs === undefined || draft.endMs === undefined) return false;
    return !draft.inferredTime && draft.status !== 'pending' && nameId[slot] !== 0;
  }

  /** One that began at another time or has another name is no copy. Nor, where ends are final, is one that ended otherwise. */
  private isAnotherStep(slot: Slot, draft: StepDraft, slots: Map<string, Slot>, endsAreFinal: boolean): boolean {
    const { startMs, endMs, nameId, parent, status } = this.table.columns;
    if (Math.abs(Number(draft.startMs) - startMs[slot]) >= 1 || draft.name !== this.strings[nameId[slot]]) return true;
    if (!endsAreFinal) return false;
    const sameParent = (draft.parentId === undefined ? -1 : slots.get(draft.parentId)) === parent[slot];
    return (
      !sameParent || Math.abs(Number(draft.endMs) - endMs[slot]) >= 1 || Status[draft.status ?? 'ok'] !== status[slot]
    );
  }

  private merge(draft: StepDraft, places: RecordPlace[], slots: Map<string, Slot>, endsAreFinal: boolean): Slot {
    let slot = this.slotOf(draft.id, slots);
    if (places.length > 0 && this.repeatsId(slot, draft)) {
      const another = this.isAnotherStep(slot, draft, slots, endsAreFinal);
      if (another) slot = this.newSlot(draft.id, `${draft.id}${REPEAT_SUFFIX}${this.table.count}`, slots);
      this.lastParent = undefined;
      if (another || endsAreFinal) this.problem(another ? REPEATED_ID : COPIED_STEP, places[0].source, places[0].line);
    }
    const parent = draft.parentId === undefined ? -1 : this.parentSlot(draft.parentId, slots);
    const judges = draft.judges === undefined ? -1 : this.slotOf(draft.judges, slots);
    const c = this.table.columns;
    if (!(c.seen[slot] & Seen.declared)) {
      c.seen[slot] |= Seen.declared;
      c.order[slot] = this.declaredCount++;
    }
    for (const place of places) {
      c.lastPiece[slot] = this.pieces.cite(c.lastPiece[slot], place);
      this.lastSlot = slot;
      this.lastSource = place.source;
    }

    const replaces = !(draft.status === 'pending' && c.seen[slot] & Seen.ended);
    if (parent >= 0 && (replaces || c.parent[slot] < 0)) c.parent[slot] = parent;
    if (draft.kind && (replaces || !c.kind[slot])) c.kind[slot] = Kind[draft.kind];
    if (draft.name && (replaces || !c.nameId[slot])) c.nameId[slot] = this.intern(draft.name);
    if (draft.label && (replaces || !c.labelId[slot])) c.labelId[slot] = this.intern(draft.label);
    if (draft.model && (replaces || !c.modelId[slot])) c.modelId[slot] = this.intern(draft.model);
    if (draft.startMs !== undefined && (replaces || Number.isNaN(c.startMs[slot]))) c.startMs[slot] = draft.startMs;
    if (draft.callId) this.callIds[slot] = draft.callId;
    if (draft.phase) c.phase[slot] = Phase[draft.phase];
    if (draft.order !== undefined) c.order[slot] = draft.order;
    if (judges >= 0) c.judges[slot] = judges;
    if (replaces) this.mergeEnding(slot, draft);
    return slot;
  }

  /** What is known only once a step has ended, and a late copy of its start must not undo. */
  private mergeEnding(slot: Slot, draft: StepDraft): void {
    const c = this.table.columns;
    if (draft.status) {
      c.status[slot] = Status[draft.status];
      if (draft.status !== 'pending') c.seen[slot] |= Seen.ended;
    }
    if (draft.endMs !== undefined) c.endMs[slot] = draft.endMs;
    if (draft.costUsd !== undefined) c.costUsd[slot] = draft.costUsd;
    if (draft.error) this.errors.set(slot, draft.error.slice(0, ERROR_HEAD));
    c.flags[slot] = withFlag(c.flags[slot], Flag.plumbing, draft.plumbing);
    c.flags[slot] = withFlag(c.flags[slot], Flag.orphan, draft.orphan);
    c.flags[slot] = withFlag(c.flags[slot], Flag.inferredTime, draft.inferredTime);
    c.flags[slot] = withFlag(c.flags[slot], Flag.outputCutOff, draft.outputCutOff);

    const { usage } = draft;
    if (usage) {
      if (usage.input !== undefined) c.inputTokens[slot] = usage.input;
      if (usage.output !== undefined) c.outputTokens[slot] = usage.output;
      if (usage.cached !== undefined) c.cachedTokens[slot] = usage.cached;
      if (usage.cacheWrite !== undefined) c.cacheWriteTokens[slot] = usage.cacheWrite;
      if (usage.reasoning !== undefined) c.reasoningTokens[slot] = usage.reasoning;
    }

    if (draft.result) {
      c.result[slot] = Result[draft.result];
      c.seen[slot] |= Seen.judged;
    } else if (draft.output !== undefined && !(c.seen[slot] & Seen.judged)) {
      const { result, error } = judgeOutput(draft.output);
      c.result[slot] = Result[result];
      if (error && !this.errors.has(slot)) this.errors.set(slot, error);
    }
  }
}

/** Joins a repeated id to the number that makes it unique. */
export const REPEAT_SUFFIX = '~repeat-';

function withFlag(flags: number, flag: number, on: boolean | undefined): number {
  if (on === undefined) return flags;
  return on ? flags | flag : flags & ~flag;
}
