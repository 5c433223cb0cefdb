import { expect } from 'vitest';
import type { Timeline } from '../../../src/model/timeline.ts';
import { openFiles, timelineOf } from '../support/open.ts';

export const START = Date.UTC(2026, 0, 1);
export const at = (second: number) => new Date(START + second * 1000).toISOString();

/** Opens each list of records as a JSON Lines file. */
export async function read(...files: unknown[][]): Promise<Timeline> {
  const inputs = files.map((records, index) => ({
    file: new Blob(records.map((record) => `${JSON.stringify(record)}\n`)),
    path: `${index}.jsonl`,
  }));
  return timelineOf(await openFiles(inputs));
}

/** The only run that the records make. */
export async function readRun(...records: unknown[]) {
  const { runs, problems } = await read(records);
  expect(runs).toHaveLength(1);
  const step = (id: unknown) => runs[0].steps.find((each) => each.id === id);
  return { ...runs[0], step, problems: problems.map(({ message }) => message) };
}
