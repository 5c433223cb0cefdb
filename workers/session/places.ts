// Between steps and places in the files.
import { kept } from '../../src/model/maps.ts';
import { NO_STEP, type StepIndex } from '../../src/model/step.ts';
import type { Trace } from '../assemble/trace.ts';
import { countLines } from '../read/bytes.ts';
import type { ByteRange, Source } from '../read/source.ts';

export function rangesOf(
  { steps, pieces }: Trace,
  sources: Source[],
  step: StepIndex,
): { source: Source; ranges: ByteRange[] }[] {
  return pieces
    .places(steps.lastPiece[step])
    .flatMap((place) => place.cells ?? [place])
    .map(({ source, ranges }) => ({
      source: sources[source],
      ranges: ranges.flatMap((start, index) => (index % 2 ? [] : [{ start, end: ranges[index + 1] }])),
    }));
}

/** The step whose records hold this byte, or NO_STEP. */
export function stepAt({ steps, pieces }: Trace, source: number, offset: number): StepIndex {
  for (let step = 0; step < steps.count; step++) if (pieces.covers(steps.lastPiece[step], source, offset)) return step;
  return NO_STEP;
}

const linesPerChunk = new WeakMap<Source, number[]>();

export async function lineAt(source: Source, offset: number): Promise<number> {
  const linesIn = async (start: number, end: number) => countLines(await source.read(start, end), 0, end - start);
  const counts = kept(linesPerChunk, source, () => []);
  let line = 1;
  for (const [index, { start, end }] of source.chunks.entries()) {
    if (offset < end) return line + (await linesIn(start, offset));
    counts[index] ??= await linesIn(start, end);
    line += counts[index];
  }
  return line;
}
