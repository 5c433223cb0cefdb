import type { Finding, Rules } from '../../src/model/redaction.ts';
import type { ByteRange, Source } from '../read/source.ts';
import type { Tick } from '../session/context.ts';

/** A value that a JSON Pointer rule selected. It goes wherever it is in `ranges`, and by echo elsewhere. */
export interface PointedValue {
  pointer: string;
  value: string;
  source: Source;
  ranges: ByteRange[];
}

/** The secrets of all open files. One of these serves the screen and every download. */
export interface Redaction {
  /** Brings the findings up to date with the sources and rules, scanning only what it has not seen. One at a time. */
  update(sources: Source[], rules: Rules, pointed: PointedValue[], tick: Tick): Promise<void>;
  /** In order of first position. */
  findings(): Finding[];
  /** Where a finding's holes begin, in file order. */
  places(marker: string): { source: Source; offset: number }[];
  reveal(marker: string): string;
  /** Text from outside the sources' bytes, such as a name or an id. Before `update` ends, echoes are not known. */
  text(text: string): string;
  /** The scanned bytes that begin at `start`, with the same holes as the copy has there. */
  splice(source: Source, start: number, bytes: Uint8Array): Uint8Array;
  /** The source's scanned bytes with holes in them. */
  copy(source: Source, tick: Tick): Promise<Blob>;
}
