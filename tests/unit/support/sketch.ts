// Runs written as small trees, and turned into Timeline JSON.
import type { StepKind, StepStatus } from '../../../src/model/step.ts';

export interface Sketch {
  kind: StepKind;
  name: string;
  status?: StepStatus;
  input?: unknown;
  output?: unknown;
  error?: string;
  model?: string;
  usage?: { input: number; output: number };
  flags?: string[];
  /** By default steps follow one another, 100 ms apart. */
  startMs?: number | null;
  endMs?: number | null;
  children?: Sketch[];
}

type More = Partial<Sketch>;

export const agent = (name: string, children: Sketch[], more?: More): Sketch => ({
  kind: 'agent',
  name,
  children,
  ...more,
});
export const model = (more?: More): Sketch => ({ kind: 'model', name: 'chat', model: 'gpt-4o', ...more });
export const tool = (name: string, input?: unknown, more?: More): Sketch => ({ kind: 'tool', name, input, ...more });
export const fails = (error: string): More => ({ status: 'error', error });
export const repeat = (times: number, round: (index: number) => Sketch[]): Sketch[] =>
  Array.from({ length: times }, (_, index) => round(index)).flat();

/** One run for each list of roots, in this order. */
export function timeline(runs: Sketch[][], prefix = 'run'): string {
  let clock = 0;
  const written = runs.map((roots, index) => {
    const runId = `${prefix}-${index + 1}`;
    const steps: object[] = [];
    const write = ({ children = [], ...fields }: Sketch, parentId: string | null) => {
      clock += 100;
      const step = { id: `${runId}-${steps.length}`, runId, parentId, status: 'ok', startMs: clock, endMs: 0 };
      steps.push(step);
      for (const child of children) write(child, step.id);
      clock += 100;
      Object.assign(step, { endMs: clock }, fields);
    };
    for (const root of roots) write(root, null);
    return { id: runId, name: 'Refund request', steps };
  });
  return JSON.stringify({ format: 'tracefall', version: 1, runs: written });
}
