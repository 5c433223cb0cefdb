import { Gunzip, Unzip, UnzipInflate } from 'fflate';
import type { InputFile } from '../../src/model/engine.ts';
import { formatBytes, formatCount } from '../../src/model/format.ts';
import { LIMITS } from '../../src/model/limits.ts';
import type { Tick } from '../session/context.ts';
import { Refusal } from './refusal.ts';
import { bytesOf, Source } from './source.ts';

/** A plain file: one that was given, or one that came out of an archive. */
export interface Member extends InputFile {
  gzipped: boolean;
  /** The path of the zip that it came from. */
  archive?: string;
}

export type OnDamage = (path: string, message: string) => void;

/** Small, so that no one push can inflate to much: deflate's best ratio is about a thousand. */
const PUSH_BYTES = 1 << 16;
const BLOB_PART_BYTES = 1 << 23;
const DEEPEST_ARCHIVE = 3;
const SYSTEM_LITTER = /(?:^|\/)(?:__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|\._)|\/$/;
const DAMAGED = 'The archive is cut off or damaged. What could be unpacked was read.';

/** Replaces each .gz and .zip, known by its content, with what it holds. */
export async function unpack(files: InputFile[], onDamage: OnDamage, tick: Tick): Promise<Member[]> {
  const members: Member[] = [];
  let unpackedBytes = 0;
  const count = (bytes: number) => {
    unpackedBytes += bytes;
    if (unpackedBytes <= LIMITS.unpackedBytes) return;
    const limit = formatBytes(LIMITS.unpackedBytes);
    throw new Refusal(`This unpacks to more than the limit of ${limit}. Unpack it yourself and open the files in it.`);
  };
  const visit = async (member: Member, depth: number): Promise<void> => {
    if (SYSTEM_LITTER.test(member.path)) return;
    const [first, second, third] = await bytesOf(member.file.slice(0, 4)).catch(() => []);
    const zipped = first === 0x50 && second === 0x4b && third < 8;
    if (depth === DEEPEST_ARCHIVE || !(zipped || (first === 0x1f && second === 0x8b))) {
      checkFileCount(members.push(member));
      return;
    }
    const inner = await inflate(member, zipped, count, onDamage, tick);
    if (inner.length === 0) members.push(member);
    for (const each of inner) await visit(each, depth + 1);
  };
  checkFileCount(files.length);
  for (const file of files) await visit({ ...file, gzipped: false }, 0);
  return members;
}

function checkFileCount(count: number): void {
  if (count <= LIMITS.files) return;
  throw new Refusal(`These are more than the limit of ${formatCount(LIMITS.files)} files. Open fewer at a time.`);
}

async function inflate(
  packed: Member,
  zipped: boolean,
  count: (bytes: number) => void,
  onDamage: OnDamage,
  tick: Tick,
) {
  const found: { member: Omit<Member, 'file'>; bytes: BlobBuilder }[] = [];
  const begin = (member: Omit<Member, 'file'>) => {
    const bytes = new BlobBuilder();
    checkFileCount(found.push({ member, bytes }));
    return (chunk: Uint8Array) => {
      count(chunk.length);
      bytes.add(chunk);
    };
  };
  const unzip = new Unzip((entry) => {
    const add = begin({ path: entry.name, gzipped: false, archive: packed.archive ?? packed.path });
    entry.ondata = (error, chunk) => {
      if (error instanceof Refusal) throw error;
      if (error) onDamage(entry.name, 'This member is damaged, encrypted or packed by a method other than deflate.');
      else add(chunk);
    };
    try {
      entry.start();
    } catch (error) {
      // An unknown method has been reported through `ondata`.
      if (error instanceof Refusal) throw error;
    }
  });
  unzip.register(UnzipInflate);
  const stream = zipped ? unzip : new Gunzip(begin({ ...packed, gzipped: true }));

  const source = new Source(packed.path, packed.file);
  let done = 0;
  for await (const block of source.stream()) {
    for (let at = 0; at < block.length; at += PUSH_BYTES) {
      const chunk = block.subarray(at, at + PUSH_BYTES);
      done += chunk.length;
      try {
        stream.push(chunk, done === source.size);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        onDamage(packed.path, DAMAGED);
        return found.map(({ member, bytes }) => ({ ...member, file: bytes.blob() }));
      }
      await tick(done / source.size);
    }
  }
  return found.map(({ member, bytes }) => ({ ...member, file: bytes.blob() }));
}

/** Hands bytes over to the browser's blob store as they come, so that they do not pile up here. */
export class BlobBuilder {
  private readonly parts: Blob[] = [];
  private waiting: Uint8Array<ArrayBuffer>[] = [];
  private waitingBytes = 0;

  add(chunk: Uint8Array): void {
    this.waiting.push(chunk as Uint8Array<ArrayBuffer>);
    this.waitingBytes += chunk.length;
    if (this.waitingBytes < BLOB_PART_BYTES) return;
    this.parts.push(new Blob(this.waiting));
    this.waiting = [];
    this.waitingBytes = 0;
  }

  blob(type = ''): Blob {
    return new Blob([...this.parts, ...this.waiting], { type });
  }
}
