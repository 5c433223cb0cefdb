import type { FormatId } from '../model/run.ts';

/** The build takes these from the importers, whose code the page does not load. */
export const FORMAT_NAMES: Record<FormatId, string> = import.meta.env.FORMAT_NAMES;
