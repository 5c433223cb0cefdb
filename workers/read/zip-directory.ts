// The directory at a zip's end. Only it tells where a stored member ends, and how much the whole unpacks to.
import { bytesOf } from './blocks.ts';

export const STORED = 0;
export const DEFLATED = 8;

export interface ZipEntry {
  name: string;
  method: number;
  encrypted: boolean;
  crc: number;
  packedSize: number;
  size: number;
  headerAt: number;
}

const END_SIGNATURE = 0x06054b50;
const END_BYTES = 22;
const ENTRY_SIGNATURE = 0x02014b50;
const ENTRY_BYTES = 46;
const HEADER_BYTES = 30;
const LONGEST_COMMENT = 0xffff;
/** In place of a figure that only the Zip64 fields hold. */
const IN_ZIP64 = 0xffffffff;
const ZIP64_FIELD = 1;

async function viewOf(blob: Blob): Promise<DataView> {
  return new DataView((await bytesOf(blob)).buffer);
}

/** Undefined when it is missing or damaged. */
export async function readDirectory(zip: Blob): Promise<ZipEntry[] | undefined> {
  const tail = await viewOf(zip.slice(-END_BYTES - LONGEST_COMMENT));
  let end = tail.byteLength - END_BYTES;
  while (end >= 0 && tail.getUint32(end, true) !== END_SIGNATURE) end--;
  if (end < 0) return undefined;
  try {
    let [length, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
    // The Zip64 end record and its locator, 76 bytes together, come just before.
    if (start === IN_ZIP64 || length === IN_ZIP64) [length, start] = [long(tail, end - 36), long(tail, end - 28)];
    const directory = await viewOf(zip.slice(start, start + length));
    const entries: ZipEntry[] = [];
    for (let at = 0; at < length; ) {
      if (directory.getUint32(at, true) !== ENTRY_SIGNATURE) return undefined;
      entries.push(entryAt(directory, at));
      at += [28, 30, 32].reduce((sum, field) => sum + directory.getUint16(at + field, true), ENTRY_BYTES);
    }
    return entries;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Past the end of the zip when the entry's header is not there. */
export async function startOfData(zip: Blob, { headerAt }: ZipEntry): Promise<number> {
  const header = await viewOf(zip.slice(headerAt, headerAt + HEADER_BYTES));
  if (header.byteLength < HEADER_BYTES) return zip.size;
  return headerAt + HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
}

function long(view: DataView, at: number): number {
  return Number(view.getBigUint64(at, true));
}

function entryAt(directory: DataView, at: number): ZipEntry {
  const nameLength = directory.getUint16(at + 28, true);
  let extra = at + ENTRY_BYTES + nameLength;
  const figures = [24, 20, 42].map((field) => directory.getUint32(at + field, true));
  if (figures.includes(IN_ZIP64)) {
    while (directory.getUint16(extra, true) !== ZIP64_FIELD) extra += 4 + directory.getUint16(extra + 2, true);
  }
  let wide = 0;
  const [size, packedSize, headerAt] = figures.map((figure) =>
    figure === IN_ZIP64 ? long(directory, extra + 4 + 8 * wide++) : figure,
  );
  return {
    name: new TextDecoder().decode(new Uint8Array(directory.buffer, at + ENTRY_BYTES, nameLength)),
    method: directory.getUint16(at + 10, true),
    encrypted: (directory.getUint16(at + 8, true) & 1) === 1,
    crc: directory.getUint32(at + 16, true),
    packedSize,
    size,
    headerAt,
  };
}
