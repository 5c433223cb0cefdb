// Choices that every importer makes in the same way.

import type { StepPhase } from '../../src/model/step.ts';
import type { RecordPlace } from '../read/record.ts';

export const MORE_PAGES = 'This is one page of a longer list. Open the other pages with it.';

/** Stands in for an id that a record lacks. A line number would not do: one line can hold every record. */
export function idOfPlace(place: RecordPlace): string {
  return `at-${place.source}-${(place.cells?.[1] ?? place).ranges[0]}`;
}

/** The run for those records of a file that name none. */
export function runOfFile(place: RecordPlace): string {
  return `file-${place.source + 1}`;
}

/** Clients name a server's tools `mcp__server__tool`. */
export function phaseOfTool(name: string | undefined): StepPhase | undefined {
  return name?.startsWith('mcp__') ? 'mcp' : undefined;
}
