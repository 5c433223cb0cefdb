import { formatBytes } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { FORMAT_NAMES, type FormatId, type Problem } from '../../src/model/run.ts';
import { Drafts } from '../assemble/drafts.ts';
import { type Detection, detect } from '../importers/detect.ts';
import type { Importer, RecordHandler } from '../importers/importer.ts';
import { CR, LF, unfinishedCharacter } from '../read/bytes.ts';
import { transposing } from '../read/columns.ts';
import { RecordReader } from '../read/reader.ts';
import type { SourceRecord } from '../read/record.ts';
import { Refusal } from '../read/refusal.ts';
import { bytesOf, Source } from '../read/source.ts';
import type { Member } from '../read/unpack.ts';
import type { Tick } from './context.ts';

export interface OpenFile extends Detection, Pick<Member, 'gzipped' | 'archive'> {
  source: Source;
  /** Set while the reader stands where more of the file could follow. */
  reader?: RecordReader;
}

/** Enough of a followed file's end to tell that it grew rather than was written anew. */
const OVERLAP_BYTES = 4096;

/** The files that are open, and the drafts that were read from them. */
export class OpenFiles {
  files: OpenFile[] = [];
  /** Files that are no trace, and damage to archives. */
  readonly refused: Problem[] = [];
  drafts = this.freshDrafts();
  private handlers = new Map<Importer, RecordHandler>();
  private snapshotBytes = 0;

  /** Rejects with the first file's refusal when none of them opens, leaving what was open as it was. */
  async add(members: Member[], format: FormatId | undefined, tick: Tick): Promise<void> {
    const before = this.files;
    const refusals: Problem[] = [];
    const refuse = (file: string, error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      refusals.push({ message: error.message, file, lines: [], count: 1, lost: true });
    };

    let added: OpenFile[] = [];
    for (const member of members) {
      try {
        const source = await this.sourceOf(member);
        added.push({ source, ...(await detect(source, format)), gzipped: member.gzipped, archive: member.archive });
      } catch (error) {
        refuse(member.path, error);
      }
      await tick(0);
    }

    // Drafts cannot be taken back, so a file that is refused halfway means reading the others again.
    for (let from = before.length; ; from = 0) {
      this.files = [...before, ...added];
      const failure = await this.read(from, tick);
      if (!failure) break;
      const isRefusal = failure.error instanceof Refusal && added.includes(failure.file);
      added = isRefusal ? added.filter((file) => file !== failure.file) : [];
      if (!isRefusal) await this.restore(before);
      refuse(failure.file.source.name, failure.error);
    }

    if (added.length > 0) return void this.refused.push(...refusals);
    if (refusals.length === 0) throw new Refusal('There are no files in this. Choose a trace file.');
    const lead = refusals.length > 1 ? `None of the ${refusals.length} files is a trace. The first: ` : '';
    throw new Refusal(lead + refusals[0].message);
  }

  async reread(format: FormatId | undefined, tick: Tick): Promise<void> {
    const before = this.files;
    const detections = await Promise.all(before.map(({ source }) => detect(source, format)));
    this.files = before.map((file, index) => ({ ...file, ...detections[index] }));
    const failure = await this.read(0, tick);
    if (!failure) return;
    await this.restore(before);
    throw failure.error;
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

    await source.detach();
    source.append(new Blob([gained]));
    if (file.reader) {
      source.cuts.pop();
      file.reader.push(gained, true);
      source.cuts.push(source.size);
      return true;
    }
    // It was opened in the middle of a record, which was then read as cut off.
    const failure = await this.read(0, tick, true);
    if (failure) throw failure.error;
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
    return new Drafts((source) => this.files[source].source.name);
  }

  private async restore(files: OpenFile[]): Promise<void> {
    this.files = files;
    await this.read(0, () => undefined);
  }

  /** Reads the files from index `from` on, into fresh drafts when that is 0. Returns what stopped it, if anything. */
  private async read(from: number, tick: Tick, growing = false): Promise<{ file: OpenFile; error: unknown } | null> {
    if (from === 0) {
      this.drafts = this.freshDrafts();
      this.handlers = new Map();
    }
    const total = this.files.slice(from).reduce((sum, { source }) => sum + source.size, 0);
    let done = 0;
    for (let index = from; index < this.files.length; index++) {
      const file = this.files[index];
      try {
        const { reader, understoodAny } = this.readerOf(file, index);
        for await (const block of file.source.stream()) {
          reader.push(block, growing);
          done += block.length;
          await tick(done / total);
        }
        file.reader = growing || reader.finish() ? reader : undefined;
        file.source.cuts.push(file.source.size);
        if (understoodAny()) continue;
        const name = FORMAT_NAMES[file.importer.format];
        throw new Refusal(
          `No record in the file can be read as ${name}. Let Tracefall detect the format, or choose another.`,
        );
      } catch (error) {
        return { file, error };
      }
    }
    return null;
  }

  private readerOf({ source, importer, wrappers }: OpenFile, index: number) {
    const { drafts } = this;
    const handle = this.handlers.get(importer) ?? importer.begin(drafts.sinkFor(importer));
    this.handlers.set(importer, handle);
    const foreign = `A record that is not in the ${FORMAT_NAMES[importer.format]} format was skipped.`;
    let understood = false;
    const onRecord = (record: SourceRecord) => {
      if (handle(record)) understood = true;
      else if (!record.asWrapper && !record.damaged) drafts.problem(foreign, index, record.place.line);
    };
    source.cuts = [0];
    const reader = new RecordReader({
      source: index,
      wrappers,
      onRecord: wrappers.includes('columns') ? transposing(onRecord) : onRecord,
      onProblem: (message, line, lost) => drafts.problem(message, index, line, lost),
      onCut: (offset) => source.cuts.push(offset),
    });
    return { reader, understoodAny: () => understood };
  }
}
