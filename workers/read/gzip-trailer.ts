// A gzip file ends with its last part's checksum and size. Tapes and block devices add zeros after them.
import type { Tick } from '../session/context.ts';
import { bytesOf } from './blocks.ts';

const TRAILER_BYTES = 8;
/** An empty part has a trailer of zeros, and its data ends in one more. */
const MOST_OWN_ZEROS = TRAILER_BYTES + 1;
const LOOK_BACK_BYTES = 1 << 16;

interface Trailer {
  /** The file without the padding, which the inflater would take for a damaged part. */
  unpadded: Blob;
  /** A guess at the unpacked size: it is wrong for a file that is cut off, padded or of several parts. */
  statedSize: number;
  /** Whether the file ends in a trailer with this checksum, and then nothing but zeros. */
  confirms(crc: number): boolean;
}

export async function readTrailer(file: Blob, tick: Tick): Promise<Trailer> {
  const zerosFrom = await startOfFinalZeros(file, tick);
  const tailFrom = Math.max(0, zerosFrom - TRAILER_BYTES);
  const tail = new DataView((await bytesOf(file.slice(tailFrom, zerosFrom + MOST_OWN_ZEROS))).buffer);
  // Nothing tells the trailer's own zeros from the padding, so it can begin at any of these.
  const starts = Array.from({ length: tail.byteLength - TRAILER_BYTES + 1 }, (_, start) => start);
  return {
    unpadded: file.slice(0, zerosFrom + 1),
    statedSize: starts.length > 0 ? tail.getUint32(tail.byteLength - 4, true) : 0,
    confirms: (crc) => starts.some((start) => tail.getUint32(start, true) === crc),
  };
}

async function startOfFinalZeros(file: Blob, tick: Tick): Promise<number> {
  for (let end = file.size; end > 0; end -= LOOK_BACK_BYTES) {
    const start = Math.max(0, end - LOOK_BACK_BYTES);
    const last = (await bytesOf(file.slice(start, end))).findLastIndex((byte) => byte !== 0);
    if (last >= 0) return start + last + 1;
    await tick(0);
  }
  return 0;
}
