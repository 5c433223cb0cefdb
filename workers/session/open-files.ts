import { formatBytes } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { kept } from '../../src/model/maps.ts';
import type { FormatId, Problem } from '../../src/model/run.ts';
import { COPIED_STEP, Drafts } from '../assemble/drafts.ts';
import { fileProblem } from '../assemble/problems.ts';
import { type Detection, detect, detectAnother } from '../importers/detect.ts';
import type { Importer, RecordHandler } from '../importers/importer.ts';
import { CUT_TOO_EARLY, FLUSH_FIRST } from '../importers/refusals.ts';
import { createRouter } from '../importers/route.ts';
import { bytesOf } from '../read/blocks.ts';
import { CR, LF, NOT_UTF8, unfinishedCharacter } from '../read/bytes.ts';
import { transposing } from '../read/columns.ts';
import { mendSource } from '../read/mend.ts';
import { RecordReader } from '../read/reader.ts';
import { Refusal } from '../read/refusal.ts';
import { Source } from '../read/source.ts';
import type { Member } from '../read/unpack.ts';
import type { Tick } from './context.ts';
import { payloadsDiffer } from './twins.ts';

export interface OpenFile extends Detection, Pick<Member, 'gzipped' | 'archive'> {
  source: Source;
  /** Further formats, found while reading. Null when the user chose the format. */
  others: Detection[] | null;
  mended?: boolean;
  /** Set while the reader stands where more of the file could follow. */
  reader?: RecordReader;
}

/** Enough of a followed file's end to tell that it grew rather than was written anew. */
const OVERLAP_BYTES = 4096;
/** How many doubtful records of a file are tried as other formats. */
const SECOND_LOOKS = 2000;

/** The files that are open, and the drafts that were read from them. */
export class OpenFiles {
  files: OpenFile[] = [];
  /** Files that are no trace, and damage to archives. */
  readonly refused: Problem[] = [];
  /** Records that share a step's id, name and times, but not its payload. */
  private readonly distinct = new Set<string>();
  drafts = this.freshDrafts();
  private handlers = new Map<Importer, RecordHandler>();
  private snapshotBytes = 0;

  /** Rejects with the first file's refusal when none of them opens, leaving what was open as it was. */
  async add(members: Member[], format: FormatId | undefined, tick: Tick, growing = false): Promise<void> {
    const before = this.files;
    const refusals: Problem[] = [];
    const refuse = (file: string, { message }: Refusal) => refusals.push(fileProblem(file, message));

    this.snapshotBytes = before.reduce((sum, { source }) => sum + source.size, 0);
    let added: OpenFile[] = [];
    for (const member of members) {
      try {
        const source = await this.sourceOf(member);
        const { gzipped, archive } = member;
        added.push({ source, ...(await detect(source, format)), others: format ? null : [], gzipped, archive });
      } catch (error) {
        refuse(member.path, asRefusal(error));
      }
      await tick(0);
    }

    try {
      // Drafts cannot be taken back, so a file that is refused halfway means reading the others again.
      for (let from = before.length; ; from = 0) {
        this.files = [...before, ...added];
        const failures = await this.read(from, tick, growing);
        if (failures.size === 0) break;
        for (const [file, refusal] of failures) {
          if (before.includes(file)) throw refusal;
          if (refusal.message === NOT_UTF8 && !file.mended && file.source.size <= LIMITS.snapshotBytes) {
            Object.assign(file, { source: await mendSource(file.source), mended: true });
            failures.delete(file);
          } else refuse(file.source.name, refusal);
        }
        added = added.filter((file) => !failures.has(file));
      }
    } catch (error) {
      await this.restore(before);
      throw error;
    }

    if (added.length > 0) return void this.refused.push(...refusals);
    if (refusals.length === 0) throw new Refusal('There are no files in this. Choose a trace file.');
    const lead = refusals.length > 1 ? `None of the ${refusals.length} files is a trace. The first: ` : '';
    throw new Refusal(lead + refusals[0].message);
  }

  /** Calls `show` while the beginning of a file is the only one open. Nothing may have been open before. */
  async peek(head: Member, format: FormatId | undefined, show: () => void): Promise<void> {
    try {
      await this.add([head], format, () => undefined, true);
      show();
    } catch (error) {
      // The whole file will tell.
      asRefusal(error);
    }
    await this.restore([]);
  }

  async reread(format: FormatId | undefined, tick: Tick): Promise<void> {
    const before = this.files;
    const detections = await Promise.all(before.map(({ source }) => detect(source, format)));
    this.files = before.map((file, index) => ({ ...file, ...detections[index], others: format ? null : [] }));
    try {
      const [refusal] = (await this.read(0, tick)).values();
      if (refusal) throw refusal;
    } catch (error) {
      await this.restore(before);
      throw error;
    }
  }

  /** Reads the whole lines that the only open file has gained. False when there are none. */
  async grow(latest: Blob, tick: Tick): Promise<boolean> {
    const [file] = this.files;
    const { source } = file;
    const overlap = await source.read(Math.max(0, source.size - OVERLAP_BYTES), source.size);
    // The writer can get in between the look at the file and this read; the next look will do.
    const tail = await bytesOf(latest.slice(source.size - overlap.length)).catch(() => null);
    if (!tail) return false;
    if (overlap.some((byte, at) => byte !== tail[at])) {
      throw new Refusal('The file was written anew rather than added to, so it cannot be followed. Open it again.');
    }
    const gained = tail.subarray(overlap.length, Math.max(tail.lastIndexOf(LF), tail.lastIndexOf(CR)) + 1);
    if (gained.length === 0) return false;

    source.append(gained);
    if (file.reader) {
      source.cuts.pop();
      file.reader.push(gained, true);
      source.cuts.push(source.size);
      if (!(await this.settleTwins(tick))) return true;
    }
    // It was opened in the middle of a record, which was then read as cut off, or a seeming copy was none.
    const [refusal] = (await this.read(0, tick, true)).values();
    if (refusal) throw refusal;
    return true;
  }

  private async sourceOf({ file, path }: Member): Promise<Source> {
    if (file.size > LIMITS.fileBytes) {
      throw new Refusal(`The file is over the limit of ${formatBytes(LIMITS.fileBytes)}. Split it at a line end.`);
    }
    const whole = file.slice(0, file.size - unfinishedCharacter(await bytesOf(file.slice(-3))));
    const snapshot = this.snapshotBytes + file.size <= LIMITS.snapshotBytes;
    if (snapshot) this.snapshotBytes += file.size;
    return new Source(path, whole, snapshot);
  }

  private freshDrafts(): Drafts {
    return new Drafts((source) => this.files[source].source.name, this.distinct);
  }

  private async restore(files: OpenFile[]): Promise<void> {
    this.files = files;
    this.distinct.clear();
    await this.read(0, () => undefined);
  }

  /** Reads the files from index `from` on, into fresh drafts when that is 0. Returns those that are refused. */
  private async read(from: number, tick: Tick, growing = false): Promise<Map<OpenFile, Refusal>> {
    if (from === 0) {
      this.drafts = this.freshDrafts();
      this.handlers = new Map();
    }
    const formatCount = () => this.files.reduce((sum, { others }) => sum + (others?.length ?? 0), 0);
    const formatsBefore = formatCount();
    const failures = new Map<OpenFile, Refusal>();
    const total = this.files.slice(from).reduce((sum, { source }) => sum + source.size, 0);
    const { tally } = this.drafts;
    let done = 0;
    for (let index = from; index < this.files.length; index++) {
      const file = this.files[index];
      try {
        const { steps, runs, losses } = tally;
        const reader = this.readerOf(file, index);
        for await (const block of file.source.stream()) {
          reader.push(block, growing);
          done += block.length;
          await tick(done / total);
        }
        file.reader = growing || reader.finish() ? reader : undefined;
        file.source.cuts.push(file.source.size);
        if (tally.steps === steps && tally.runs === runs) throw new Refusal(whyNoSteps(file, tally.losses > losses));
      } catch (error) {
        failures.set(file, asRefusal(error));
      }
    }
    const again = formatCount() > formatsBefore || (failures.size === 0 && (await this.settleTwins(tick)));
    return again ? this.read(0, tick, growing) : failures;
  }

  /** True when a seeming copy is a step of its own, so that the files must be read again. */
  private async settleTwins(tick: Tick): Promise<boolean> {
    const known = this.distinct.size;
    const sources = this.files.map(({ source }) => source);
    for (const twin of this.drafts.twins.splice(0)) {
      const { source, line } = twin.later;
      const differs = await payloadsDiffer(twin, sources);
      // Another file's version of a step is more likely another export of it, shortened or redacted.
      if (differs && twin.earlier.at(-1)?.source === source) this.distinct.add(twin.key);
      else if (differs || twin.importer.endsAreFinal) this.drafts.problem(COPIED_STEP, source, line);
      await tick(1);
    }
    return this.distinct.size > known;
  }

  private readerOf(file: OpenFile, index: number): RecordReader {
    const { drafts, handlers } = this;
    const { source, others } = file;
    const formats = [file, ...(others ?? [])];
    const wrappers = [...new Set(formats.flatMap((format) => format.wrappers))];
    const foreign = `A record that is not in the ${file.importer.name} format was skipped.`;
    let looks = 0;
    const onRecord = createRouter({
      formats,
      tally: drafts.tally,
      handlerOf: (importer) => kept(handlers, importer, () => importer.begin(drafts.sinkFor(importer))),
      onForeign: (line) => drafts.problem(foreign, index, line),
      onDoubt(value) {
        const another = others && looks++ < SECOND_LOOKS ? detectAnother(value, [file, ...others]) : undefined;
        if (another) others?.push(another);
      },
    });
    source.cuts = [0];
    return new RecordReader({
      source: index,
      wrappers,
      onRecord: wrappers.includes('columns') ? transposing(onRecord) : onRecord,
      onProblem: (message, line, lost) => drafts.problem(message, index, line, lost),
      onCut: (offset) => source.cuts.push(offset),
    });
  }
}

/** Any other error is thrown on. */
function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

function whyNoSteps({ importer, others }: OpenFile, damaged: boolean): string {
  const { name } = importer;
  if (!others)
    return `No record in the file can be read as ${name}. Let Tracefall detect the format, or choose another.`;
  return damaged ? CUT_TOO_EARLY : `The file is in the ${name} format, but holds no steps. ${FLUSH_FIRST}`;
}
