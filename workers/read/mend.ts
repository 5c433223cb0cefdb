// A line that was cut off in the middle of a character must not make the whole file count as another encoding.

import { BlobBuilder } from './blob-builder.ts';
import { CR, LF, unfinishedCharacter } from './bytes.ts';
import { Source } from './source.ts';

const QUESTION_MARK = 63;

/** The bytes with question marks for each piece of a character before a line break. */
export function mendLines(bytes: Uint8Array): Uint8Array {
  const mended = bytes.slice();
  for (let at = 1; at < mended.length; at++) {
    if ((mended[at] !== LF && mended[at] !== CR) || mended[at - 1] < 0x80) continue;
    mended.fill(QUESTION_MARK, at - unfinishedCharacter(mended.subarray(0, at)), at);
  }
  return mended;
}

export async function mendSource(source: Source): Promise<Source> {
  const output = new BlobBuilder();
  for (let at = 0; at < source.size; ) {
    const block = await source.read(at, Math.min(at + (1 << 21), source.size));
    const whole = block.subarray(0, block.length - unfinishedCharacter(block) || block.length);
    output.add(mendLines(whole));
    at += whole.length;
  }
  return new Source(source.name, output.blob());
}
