import type { FormatId, Problem } from '../../src/model/run.ts';
import { Flag, Kind, Phase, Result, Status, type StepKind } from '../../src/model/step.ts';
import type { Importer, RunDraft, Sink, StepDraft } from '../importers/importer.ts';
import { FORMAT_NAMES } from '../importers/registry.ts';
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
  hasRequests?: boolean;
}

/** A record that seems a copy of earlier ones. Only their payloads can tell, and those are not kept. */
export interface Twin {
  key: string;
  importer: Importer;
  step: { id: string; kind: StepKind };
  earlier: RecordPlace[];
  later: RecordPlace;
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
export const COPIED_STEP =
  'A step is recorded more than once, with the same id and times. It is shown once; Raw record has each copy.';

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
    requests: new Uint32Array(length),
    nameId: new Uint32Array(length),
    labelId: new Uint32Array(length),
    modelId: new Uint32Array(length),
    inputTokens: unknowns(length),
    outputTokens: unknowns(length),
    cachedTokens: unknowns(length),
    cacheWriteTokens: unknowns(length),
    cacheWriteHourTokens: unknowns(length),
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
  readonly twins: Twin[] = [];
  declaredCount = 0;
  private readonly lastCopies = new Map<Slot, RecordPlace>();
  private readonly stringIds = new Map([['', 0]]);
  private readonly runsByFormat = new Map<FormatId, Map<string, RunState>>();
  /** Steps whose id has gone to a later one, should a copy of them follow. */
  private readonly displaced = new Map<string, Slot>();
  private lastSlot: Slot = -1;
  private lastSource = -1;
  private lastParent: { id: string; slots: Map<string, Slot>; slot: Slot } | undefined;

  constructor(
    readonly fileName: (source: number) => string,
    /** The keys of twins that an earlier reading found to be steps of their own. */
    private readonly distinct: ReadonlySet<string>,
  ) {}

  sinkFor(importer: Importer): Sink {
    const { format, idsAreGlobal, childMayStartEarly } = importer;
    if (childMayStartEarly) this.earlyStarters.add(format);
    const globalSlots = idsAreGlobal ? new Map<string, Slot>() : undefined;
    let run: RunState | undefined;
    return {
      step: (draft, ...places) => {
        this.tally.steps++;
        const runId = draft.runId ?? (globalSlots ? undefined : '');
        if (runId !== undefined && run?.id !== runId) run = this.runOf(format, runId);
        const slot = this.merge(draft, places, globalSlots ?? (run as RunState).slots, importer);
        if (run && draft.requests) run.hasRequests = true;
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
    // A file may name any format, and the name is shown unredacted.
    if (draft.format && Object.hasOwn(FORMAT_NAMES, draft.format)) run.format = draft.format;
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

  /** Whether a draft begins a step, or is a whole one, though its id already belongs to such a step. */
  private repeatsId(slot: Slot, draft: StepDraft, place: RecordPlace): boolean {
    const { seen, startMs, endMs, nameId, flags } = this.table.columns;
    if (nameId[slot] === 0 || flags[slot] & Flag.inferredTime || draft.inferredTime || draft.amends) return false;
    if (draft.name === undefined) return false;
    // With no times at all, only its place after the first one's end tells a second call.
    if (draft.startMs === undefined)
      return draft.status === 'pending' && !!draft.callId && this.endedUntimed(slot, place);
    if (draft.status === 'pending') return !Number.isNaN(startMs[slot]);
    return (seen[slot] & Seen.ended) > 0 && !Number.isNaN(endMs[slot]) && draft.endMs !== undefined;
  }

  private endedUntimed(slot: Slot, { source }: RecordPlace): boolean {
    const { seen, startMs, lastPiece } = this.table.columns;
    const isOneFile = () => this.pieces.places(lastPiece[slot]).every((place) => place.source === source);
    return (seen[slot] & Seen.ended) > 0 && Number.isNaN(startMs[slot]) && isOneFile();
  }

  /** One that began at another time or has another name is no copy. Nor, where ends are final, is one that ended otherwise. */
  private isAnotherStep(slot: Slot, draft: StepDraft, slots: Map<string, Slot>, { endsAreFinal }: Importer): boolean {
    const c = this.table.columns;
    const differs = (given: number | undefined, known: number) => Math.abs(Number(given) - known) >= 1;
    if (draft.startMs === undefined || differs(draft.startMs, c.startMs[slot])) return true;
    // A step may be renamed when it ends.
    if (draft.status === 'pending') return false;
    if (draft.name !== this.strings[c.nameId[slot]]) return true;
    if (!endsAreFinal) return false;
    return (
      (draft.parentId === undefined ? -1 : slots.get(draft.parentId)) !== c.parent[slot] ||
      Status[draft.status ?? 'ok'] !== c.status[slot] ||
      differs(draft.endMs, c.endMs[slot]) ||
      differs(draft.usage?.input, c.inputTokens[slot]) ||
      differs(draft.usage?.output, c.outputTokens[slot])
    );
  }

  /** The slot for a draft whose id is taken by `holder`: that step's, an earlier one's of this id, or a new one. */
  private slotOfRepeat(
    holder: Slot,
    draft: StepDraft,
    place: RecordPlace,
    slots: Map<string, Slot>,
    importer: Importer,
  ) {
    const keyAt = (startMs?: number) => `${importer.format} ${draft.runId} ${draft.id} ${startMs}`;
    const key = `${place.source} ${(place.cells?.[1] ?? place).ranges[0]} ${draft.id}`;
    const copied = [holder, this.displaced.get(keyAt(draft.startMs))].find(
      (slot) => slot !== undefined && !this.distinct.has(key) && !this.isAnotherStep(slot, draft, slots, importer),
    );
    if (copied === undefined) this.problem(REPEATED_ID, place.source, place.line);
    else if (draft.status !== 'pending' || (draft.callId && !importer.endsAreFinal)) {
      const lastCopy = this.lastCopies.get(copied);
      const earlier = lastCopy ? [lastCopy] : this.pieces.places(this.table.columns.lastPiece[copied]);
      this.lastCopies.set(copied, place);
      this.twins.push({ key, importer, step: { id: draft.id, kind: draft.kind ?? 'other' }, earlier, later: place });
    }
    if (copied === holder) return holder;
    this.displaced.set(keyAt(this.table.columns.startMs[holder]), holder);
    this.lastParent = undefined;
    const slot = copied ?? this.newSlot(draft.id, `${draft.id}${REPEAT_SUFFIX}${this.table.count}`, slots);
    slots.set(draft.id, slot);
    return slot;
  }

  private merge(draft: StepDraft, places: RecordPlace[], slots: Map<string, Slot>, importer: Importer): Slot {
    let slot = this.slotOf(draft.id, slots);
    if (places.length > 0 && this.repeatsId(slot, draft, places[0]))
      slot = this.slotOfRepeat(slot, draft, places[0], slots, importer);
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
    if (draft.requests) c.requests[slot] = draft.requests;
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
      if (usage.cacheWriteHour !== undefined) c.cacheWriteHourTokens[slot] = usage.cacheWriteHour;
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
