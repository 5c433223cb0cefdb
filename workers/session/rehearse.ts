import { assemble } from '../assemble/assemble.ts';
import { OpenFiles } from './open-files.ts';
import { pause } from './tasks.ts';

/** Enough for the browser to have optimised the reader. */
const ROUNDS = 60;

/**
 * Reads a sample over and over and throws the result away, so that the code is compiled by the time that a person has
 * chosen a file. It ends within a millisecond or two of `isWanted` turning false.
 */
export async function rehearse(sample: Blob, isWanted: () => boolean): Promise<void> {
  const files = new OpenFiles();
  const ignore = () => undefined;
  await files.add([{ file: sample, path: '', gzipped: false }], undefined, ignore);
  for (let round = 0; round < ROUNDS && isWanted(); round++) {
    await files.reread(undefined, ignore);
    assemble(files.drafts);
    await pause();
  }
}
