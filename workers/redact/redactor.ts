import { transfer } from 'comlink';
import type { Finding, Rules } from '../../src/model/redaction.ts';
import type { ByteRange, Source } from '../read/source.ts';
import type { Tick } from '../session/context.ts';
import { createEchoReader, ECHO, type Needles } from './echo.ts';
import { FINDER } from './find.ts';
import { countBelow, type Hit, remembering } from './hit.ts';
import { composeCopy, type HitList, Holes } from './holes.ts';
import { type Entry, fillText, Ledger, pointedBy, TERM } from './ledger.ts';
import type { Role } from './names.ts';
import { beginPass, NO_FIELD, type Reader } from './pass.ts';
import type { PointedValue, Redaction } from './redaction.ts';
import type { Outline, PointedRange, Scan, Scanner, Scope } from './scanner.ts';
import { echoes } from './values.ts';
import { readText } from './walk.ts';

/** A stretch of a source, with what each pass found in it. */
interface Unit extends ByteRange {
  source: Source;
  scope: Scope;
  outline?: Outline;
  /** What the chunk before it ends by asking for. */
  asked: Role;
  found?: Uint32Array;
  echoed?: Uint32Array;
  /** The generation of needles that `echoed` answers. */
  echoedFor?: number;
  pointed?: Uint32Array;
  pointedFor?: string;
}

const JOBS_PER_SCANNER = 3;
const STREAM_WINDOW = 8 << 20;
/** Room for the deltas of the longest secret, so that one window holds them all. */
const STREAM_OVERLAP = 512 << 10;
let lastNeedlesId = 0;

/** Overlapping stretches that cover the chunks with streamed deltas. */
function streamWindows(chunks: Unit[]): ByteRange[] {
  const streamed = chunks.filter((chunk) => chunk.outline?.hasDeltas);
  const windows: ByteRange[] = [];
  for (let first = 0, last = -1; last < streamed.length - 1; ) {
    last++;
    while (last + 1 < streamed.length && streamed[last + 1].end - streamed[first].start <= STREAM_WINDOW) last++;
    windows.push({ start: streamed[first].start, end: streamed[last].end });
    const gap = (streamed[last + 1]?.start ?? 0) - streamed[last].end;
    const earliest = first + 1;
    first = gap > STREAM_WINDOW ? last + 1 : last;
    while (first > earliest && first <= last && streamed[last].end - streamed[first].start < STREAM_OVERLAP) first--;
  }
  return windows;
}

/** Chunks are searched side by side, so one that follows a question must be searched again. True if there is one. */
function passQuestionsOn(chunksOfSources: Unit[][]): boolean {
  let passed = false;
  for (const chunks of chunksOfSources) {
    for (const [index, chunk] of chunks.entries()) {
      const asked = chunks[index - 1]?.outline?.asked ?? 'none';
      if (asked !== chunk.asked) Object.assign(chunk, { asked, found: undefined });
      passed ||= !chunk.found;
    }
  }
  return passed;
}

class Redactor implements Redaction {
  private readonly ledger = new Ledger();
  private readonly units = new WeakMap<Source, Map<string, Unit>>();
  private settled = new Map<Source, { size: number; holes: Holes }>();
  private listed: Finding[] = [];
  private asked: Entry[] = [];
  private needles: Needles = { values: [], terms: [] };
  private needlesKey = '';
  private generation = 0;
  private isCurrent = false;
  private echoReader: Reader | undefined;
  private redactText = remembering((text) => this.redact(text));

  constructor(private readonly scanners: Scanner[]) {}

  async update(sources: Source[], rules: Rules, pointed: PointedValue[], tick: Tick): Promise<void> {
    this.isCurrent = false;
    const chunks = sources.map((source) => source.chunks.map((chunk) => this.unitAt(source, chunk, 'records')));
    await this.find(chunks.flat(), (fraction) => tick(fraction * 0.55));
    while (passQuestionsOn(chunks)) await this.find(chunks.flat(), () => tick(0.55));
    const windows = sources.map((source, index) =>
      streamWindows(chunks[index]).map((range) => this.unitAt(source, range, 'streams')),
    );
    await this.find(windows.flat(), (fraction) => tick(0.55 + fraction * 0.05));

    const terms = [...new Set(rules.terms.map((term) => term.trim()).filter(Boolean))];
    // The scan reads a string that is wholly in quotes as JSON, and sees what is inside them.
    const selected = pointed
      .map((each) => ({ ...each, value: each.value.replace(/^"([^"\\\n]+)"$/, '$1') }))
      .filter(({ value }) => value !== '');
    this.setNeedles(terms, selected);
    await this.echo([...chunks.flat(), ...windows.flat()], (fraction) => tick(0.6 + fraction * 0.35));
    await this.point(sources, chunks, selected, () => tick(0.95));

    for (const entry of this.asked) entry.asked = undefined;
    const ruleOfPointer = remembering(pointedBy);
    this.asked = [
      ...selected.map(({ value, pointer }) =>
        Object.assign(this.ledger.enter(value), { asked: ruleOfPointer(pointer) }),
      ),
      ...terms.map((term) => Object.assign(this.ledger.enter(term), { asked: TERM })),
    ];
    this.ledger.choose(rules);
    const settled: typeof this.settled = new Map();
    for (const [index, source] of sources.entries()) {
      const holes = new Holes(this.ledger);
      for (const chunk of chunks[index]) {
        const around = windows[index].filter(({ start, end }) => start < chunk.end && end > chunk.start);
        holes.settle([chunk, ...around].flatMap(hitListsOf), chunk.start, chunk.end);
        await tick(0.97);
      }
      settled.set(source, { size: chunks[index].at(-1)?.end ?? 0, holes });
      this.units.set(
        source,
        new Map([...chunks[index], ...windows[index]].map((unit) => [keyOf(unit, unit.scope), unit])),
      );
    }
    this.settled = settled;
    this.listed = this.list();
    this.isCurrent = true;
    this.redactText = remembering((text) => this.redact(text));
    for (const source of sources) this.text(source.name);
  }

  findings(): Finding[] {
    return [...this.listed];
  }

  places(marker: string): { source: Source; offset: number }[] {
    const wanted = this.ledger.marked(marker)?.index;
    const places: { source: Source; offset: number }[] = [];
    for (const [source, { holes }] of this.settled) {
      holes.eachPlace((entry, offset) => entry === wanted && places.push({ source, offset }));
    }
    return places;
  }

  reveal(marker: string): string {
    return this.ledger.marked(marker)?.value ?? '';
  }

  text(text: string): string {
    return text.length > 200 ? this.redact(text) : this.redactText(text);
  }

  splice(source: Source, start: number, bytes: Uint8Array): Uint8Array {
    const { size, holes } = this.settledOf(source);
    return holes.splice(start, start + bytes.length > size ? bytes.subarray(0, Math.max(0, size - start)) : bytes);
  }

  async copy(source: Source, tick: Tick): Promise<Blob> {
    const { size, holes } = this.settledOf(source);
    return composeCopy(source, size, holes, tick);
  }

  private settledOf(source: Source): { size: number; holes: Holes } {
    const settled = this.settled.get(source);
    if (!settled) throw new Error('This file has not been scanned for secrets yet.');
    return settled;
  }

  private unitAt(source: Source, range: ByteRange, scope: Scope): Unit {
    const units = this.units.get(source) ?? new Map<string, Unit>();
    const unit = units.get(keyOf(range, scope)) ?? { ...range, source, scope, asked: 'none' };
    this.units.set(source, units.set(keyOf(range, scope), unit));
    return unit;
  }

  /** Several jobs a scanner, so that it reads the next chunk while it works. Nothing is left running on a throw. */
  private async spread(
    units: Unit[],
    tick: Tick,
    work: (scanner: Scanner, unit: Unit, bytes: Uint8Array) => Promise<Scan>,
  ): Promise<void> {
    let next = 0;
    let done = 0;
    const drain = async (scanner: Scanner) => {
      let room: ArrayBufferLike = new ArrayBuffer(0);
      try {
        while (next < units.length) {
          const unit = units[next++];
          const size = unit.end - unit.start;
          if (size > room.byteLength) room = new ArrayBuffer(size + (size >> 3));
          const bytes = await unit.source.readInto(new Uint8Array(room, 0, size), unit.start);
          room = (await work(scanner, unit, transfer(bytes, [room]))).bytes.buffer;
          await tick(++done / units.length);
        }
      } finally {
        next = units.length;
      }
    };
    const lanes = Array.from({ length: JOBS_PER_SCANNER }, () => this.scanners).flat();
    for (const result of await Promise.allSettled(lanes.map(drain)))
      if (result.status === 'rejected') throw result.reason;
  }

  private find(units: Unit[], tick: Tick): Promise<void> {
    return this.spread(
      units.filter((unit) => !unit.found),
      tick,
      async (scanner, unit, bytes) => {
        const scan = await scanner.find(bytes, unit.scope, unit.asked);
        unit.outline = scan.outline;
        unit.found = this.ledger.record(scan, true);
        return scan;
      },
    );
  }

  private setNeedles(terms: string[], pointed: PointedValue[]): void {
    const selected = [...new Set(pointed.map(({ value }) => value))].filter(echoes);
    const key = JSON.stringify([this.ledger.echoing.length, terms, selected]);
    if (key === this.needlesKey) return;
    this.needlesKey = key;
    this.needles = { values: this.ledger.echoing.concat(selected), terms };
    this.echoReader = undefined;
    this.generation++;
  }

  private async echo(units: Unit[], tick: Tick): Promise<void> {
    const { needles, generation, scanners } = this;
    const stale = units.filter((unit) => unit.echoedFor !== generation);
    if (needles.values.length + needles.terms.length === 0) {
      for (const unit of stale) unit.echoed = undefined;
    } else if (stale.length > 0) {
      const id = ++lastNeedlesId;
      try {
        await Promise.all(scanners.slice(0, stale.length).map((scanner) => scanner.learn(id, needles)));
        await this.spread(stale, tick, async (scanner, unit, bytes) => {
          const scan = await scanner.echo(bytes, unit.scope, id, unit.outline as Outline);
          unit.echoed = this.ledger.record(scan, false);
          unit.echoedFor = generation;
          return scan;
        });
      } finally {
        await Promise.all(scanners.map((scanner) => scanner.forget(id)));
      }
    }
  }

  private async point(sources: Source[], chunks: Unit[][], pointed: PointedValue[], tick: Tick): Promise<void> {
    const chunksOf = new Map(sources.map((source, index) => [source, chunks[index]]));
    const wanted = new Map<Unit, Map<string, PointedRange>>();
    for (const { source, ranges, value } of pointed) {
      const units = chunksOf.get(source) ?? [];
      for (const range of ranges) {
        for (let index = countBelow(source.cuts, range.start + 1) - 1; units[index]?.start < range.end; index++) {
          const unit = units[index];
          const start = Math.max(range.start, unit.start) - unit.start;
          const end = Math.min(range.end, unit.end) - unit.start;
          const inUnit = wanted.get(unit) ?? new Map<string, PointedRange>();
          wanted.set(unit, inUnit);
          if (!inUnit.get(`${start} ${end}`)?.values.push(value))
            inUnit.set(`${start} ${end}`, { start, end, values: [value] });
        }
      }
    }
    const rangesOf = (unit: Unit) => [...(wanted.get(unit)?.values() ?? [])];
    const stale = chunks.flat().filter((unit) => JSON.stringify(rangesOf(unit)) !== (unit.pointedFor ?? '[]'));
    await this.spread(stale, tick, async (scanner, unit, bytes) => {
      const ranges = rangesOf(unit);
      const scan = await scanner.point(bytes, ranges);
      unit.pointed = this.ledger.record(scan, false);
      unit.pointedFor = JSON.stringify(ranges);
      return scan;
    });
  }

  private list(): Finding[] {
    const { entries } = this.ledger;
    const counts = new Uint32Array(entries.length);
    const firsts = new Float64Array(entries.length);
    const placed: number[] = [];
    let base = 0;
    for (const { holes, size } of this.settled.values()) {
      holes.eachPlace((entry, offset) => {
        if (counts[entry]++ > 0) return;
        firsts[entry] = base + offset;
        placed.push(entry);
      });
      base += size;
    }
    return placed
      .sort((a, b) => firsts[a] - firsts[b])
      .flatMap((index) => this.describe(entries[index], counts[index]));
  }

  private describe(entry: Entry, count: number): Finding[] {
    const rule = this.ledger.ruleOf(entry);
    const { marker } = entry;
    return rule
      ? [{ marker, category: rule.category, reason: rule.reason, count, hidden: this.ledger.hides(rule, marker) }]
      : [];
  }

  private redact(text: string): string {
    const hits: Hit[] = [];
    readText(text, NO_FIELD, beginPass(FINDER), 0, hits);
    if (this.generation > 0) {
      this.echoReader ??= createEchoReader(this.needles);
      readText(text, NO_FIELD, beginPass(this.echoReader), 0, hits);
    }
    const whole = this.ledger.lookUp(text);
    if (whole?.asked && text.length > 2) hits.push({ start: 0, end: text.length, value: text, rule: ECHO, fill: 0 });
    let out = '';
    let reached = 0;
    for (const hit of hits.sort((a, b) => a.start - b.start || b.end - a.end || b.rule.rank - a.rule.rank)) {
      const fill = hit.end > reached ? this.fillFor(hit) : undefined;
      if (fill === undefined) continue;
      out += text.slice(reached, Math.max(reached, hit.start)) + fill;
      reached = hit.end;
    }
    return out + text.slice(reached);
  }

  /** None when the value stays. Until the scan has ended, a value with no number yet gets just its kind. */
  private fillFor(hit: Hit): string | undefined {
    const { ledger } = this;
    let entry = ledger.lookUp(hit.value);
    // Out of their fields, ids look random or like card numbers. The scan saw them in place and let them stay.
    if (
      !entry?.found &&
      !entry?.asked &&
      (hit.rule === ECHO || hit.rule.category === 'doubtful' || /^\d+$/.test(hit.value))
    )
      return undefined;
    if (this.isCurrent) entry = ledger.enter(hit.value, entry?.found || hit.rule === ECHO ? undefined : hit.rule);
    const rule = entry ? ledger.ruleOf(entry) : hit.rule;
    if (!rule) return undefined;
    if (entry && this.isCurrent && entry.marker === '') {
      ledger.mark(entry, rule);
      this.listed.push(...this.describe(entry, 1));
    }
    const marker = entry?.marker || rule.kind;
    return ledger.hides(rule, marker) ? fillText(rule, marker, hit.fill) : undefined;
  }
}

const keyOf = ({ start, end }: ByteRange, scope: Scope) => `${scope} ${start} ${end}`;

function hitListsOf({ start, found, echoed, pointed }: Unit): HitList[] {
  return [found, echoed, pointed].flatMap((hits) => (hits ? [{ base: start, hits }] : []));
}

export function createRedaction(scanners: Scanner[]): Redaction {
  return new Redactor(scanners);
}
