import { Gunzip, Inflate, Unzip, UnzipInflate } from 'fflate';
import type { InputFile } from '../../src/model/engine.ts';
import { formatBytes, formatCount } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { Tick } from '../session/context.ts';
import { BlobBuilder } from './blob-builder.ts';
import { blocksOf, bytesOf } from './blocks.ts';
import { crc32 } from './crc.ts';
import { readTrailer } from './gzip-trailer.ts';
import { Refusal } from './refusal.ts';
import { DEFLATED, readDirectory, STORED, startOfData, type ZipEntry } from './zip-directory.ts';

/** A plain file: one that was given, or one that came out of an archive. */
export interface Member extends InputFile {
  gzipped: boolean;
  /** The path of the zip that it came from. */
  archive?: string;
}

export interface UnpackListener {
  onDamage(path: string, message: string): void;
  /** The beginning of the very first member, when the rest of it will take a while. */
  onHead?(head: Member): Promise<void>;
}

/** Small, so that no one push can inflate to much, and little is lost with a push that fails. */
const PUSH_BYTES = 1 << 14;
const HEAD_BYTES = 1 << 21;
/** By then the packing ratio is known well enough to foresee the size. */
const SAMPLE_BYTES = 1 << 27;
const DEEPEST_ARCHIVE = 3;
const SYSTEM_LITTER = /(?:^|\/)(?:__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|\._)|\/$/;
const DAMAGED = 'The archive is cut off or damaged. Only what could be unpacked was read.';
const UNREADABLE =
  'A member of the archive is encrypted, or packed by a method other than deflate. Unpack it yourself.';

/** Replaces each .gz and .zip, known by its content, with what it holds. */
export async function unpack(files: InputFile[], listener: UnpackListener, tick: Tick): Promise<Member[]> {
  const unpacker = new Unpacker(listener, tick);
  checkFileCount(files.length);
  for (const file of files) await unpacker.visit({ ...file, gzipped: false }, 0);
  return unpacker.members;
}

function checkFileCount(count: number): void {
  if (count <= LIMITS.files) return;
  throw new Refusal(`These are more than the limit of ${formatCount(LIMITS.files)} files. Open fewer at a time.`);
}

function checkUnpackedSize(bytes: number): void {
  if (bytes <= LIMITS.unpackedBytes) return;
  const limit = formatBytes(LIMITS.unpackedBytes);
  throw new Refusal(`This unpacks to more than the limit of ${limit}. Unpack it yourself and open the files in it.`);
}

function memberOf(zip: Member, name: string): Member {
  return { file: zip.file, path: name.replaceAll('\\', '/'), gzipped: false, archive: zip.archive ?? zip.path };
}

class Unpacker {
  readonly members: Member[] = [];
  private unpackedBytes = 0;
  private headOffered = false;

  constructor(
    private readonly listener: UnpackListener,
    private readonly tick: Tick,
  ) {}

  async visit(member: Member, depth: number): Promise<void> {
    if (SYSTEM_LITTER.test(member.path)) return;
    const [first, second, third] = await bytesOf(member.file.slice(0, 4)).catch(() => []);
    const zipped = first === 0x50 && second === 0x4b && third < 8;
    if (depth === DEEPEST_ARCHIVE || !(zipped || (first === 0x1f && second === 0x8b))) {
      return checkFileCount(this.members.push(member));
    }
    if (!zipped) return this.visit(await this.gunzip(member), depth + 1);

    const entries = (await readDirectory(member.file))?.filter(({ name }) => !SYSTEM_LITTER.test(name));
    if (!entries) {
      for (const salvaged of await this.salvage(member)) await this.visit(salvaged, depth + 1);
      return;
    }
    checkFileCount(this.members.length + entries.length);
    checkUnpackedSize(entries.reduce((sum, { size }) => sum + size, this.unpackedBytes));
    for (const entry of entries) {
      const extracted = await this.extract(member, entry);
      if (extracted) await this.visit(extracted, depth + 1);
    }
  }

  private async gunzip(packed: Member): Promise<Member> {
    const member = { ...packed, gzipped: true };
    const output = new Output();
    const { unpadded, statedSize: stated, confirms } = await readTrailer(packed.file, this.tick);
    const gunzip = new Gunzip(this.into(output));
    gunzip.onmember = () => {
      output.crc = 0;
    };
    const whole = await this.pump(unpadded, gunzip, (fraction) => {
      // The limit is known to be passed long before it is reached.
      const likely = output.size / fraction;
      if (output.size > SAMPLE_BYTES) checkUnpackedSize(Math.abs(likely - stated) < stated / 5 ? stated : likely / 3);
      return this.offerHead(member, output, fraction);
    });
    if (!whole || !confirms(output.crc)) this.listener.onDamage(packed.path, DAMAGED);
    return { ...member, file: output.blob() };
  }

  private async extract(zip: Member, entry: ZipEntry): Promise<Member | undefined> {
    const member = memberOf(zip, entry.name);
    if (entry.encrypted || (entry.method !== STORED && entry.method !== DEFLATED)) {
      return void this.listener.onDamage(member.path, UNREADABLE);
    }
    const start = await startOfData(zip.file, entry);
    const output = new Output();
    const add = this.into(output);
    const stream = entry.method === STORED ? { push: add } : new Inflate(add);
    const packed = zip.file.slice(start, start + entry.packedSize);
    const whole = await this.pump(packed, stream, (fraction) => this.offerHead(member, output, fraction));
    if (!whole || output.crc !== entry.crc) this.listener.onDamage(member.path, DAMAGED);
    return { ...member, file: output.blob() };
  }

  /** A zip that has lost its directory is read from the front, as far as it goes. */
  private async salvage(zip: Member): Promise<Member[]> {
    const found: { member: Member; output: Output }[] = [];
    const unzip = new Unzip((entry) => {
      const output = new Output();
      const add = this.into(output);
      checkFileCount(found.push({ member: memberOf(zip, entry.name), output }));
      entry.ondata = (error, chunk) => {
        if (error instanceof Refusal) throw error;
        if (!error) add(chunk);
      };
      if (entry.compression === STORED || entry.compression === DEFLATED) entry.start();
    });
    unzip.register(UnzipInflate);
    await this.pump(zip.file, unzip, () => undefined);
    this.listener.onDamage(zip.path, DAMAGED);
    return found.map(({ member, output }) => ({ ...member, file: output.blob() }));
  }

  private into(output: Output): (chunk: Uint8Array) => void {
    return (chunk) => {
      this.unpackedBytes += chunk.length;
      checkUnpackedSize(this.unpackedBytes);
      output.crc = crc32(chunk, output.crc);
      output.add(chunk);
    };
  }

  private offerHead(member: Member, output: Output, fraction: number): Promise<void> | undefined {
    if (this.headOffered || output.size < HEAD_BYTES) return undefined;
    this.headOffered = true;
    if (this.members.length > 0 || fraction > 1 / 4) return undefined;
    return this.listener.onHead?.({ ...member, file: output.blob().slice(0, HEAD_BYTES) });
  }

  /** False when the stream failed before its end. */
  private async pump(packed: Blob, stream: { push(chunk: Uint8Array, last: boolean): void }, after: Tick) {
    const push = (chunk: Uint8Array, last: boolean) => {
      try {
        stream.push(chunk, last);
        return true;
      } catch (error) {
        if (error instanceof Refusal) throw error;
        return false;
      }
    };
    let done = 0;
    for await (const block of blocksOf(packed)) {
      for (let at = 0; at < block.length; at += PUSH_BYTES) {
        const chunk = block.subarray(at, at + PUSH_BYTES);
        done += chunk.length;
        if (!push(chunk, false)) return false;
        await after(done / packed.size);
        await this.tick(done / packed.size);
      }
    }
    // A last push that finds the stream cut off gives nothing, so it carries nothing.
    return push(new Uint8Array(0), true);
  }
}

class Output extends BlobBuilder {
  crc = 0;
}
