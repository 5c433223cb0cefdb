import type { Problem } from '../../src/model/run.ts';

const LISTED_LINES = 20;

/** A file that is left out, or a part of one that has no line. */
export function fileProblem(file: string, message: string): Problem {
  return { message, file, lines: [], count: 1, lost: true };
}

/** Problems, with repeats in one file folded into one. */
export class ProblemList {
  private readonly byKey = new Map<string, Problem>();

  add(message: string, file: string, line: number | undefined, lost = false): void {
    const key = `${file}\n${message}`;
    const problem = this.byKey.get(key) ?? { message, file, lines: [], count: 0, lost };
    this.byKey.set(key, problem);
    problem.count++;
    if (line && problem.lines.length < LISTED_LINES && !problem.lines.includes(line)) problem.lines.push(line);
  }

  all(): Problem[] {
    return [...this.byKey.values()].map((problem) => ({ ...problem, lines: problem.lines.toSorted((a, b) => a - b) }));
  }
}
