import { type OpenOptions, openText } from './open.ts';

type Fields = Record<string, unknown>;
/** `'  tool search: 404'`: two spaces a level, kind, name and, after a colon, an error. More fields may follow. */
export type Line = string | [string, Fields];

/** Timeline JSON for steps that run one after another, 100 ms apart. Their ids are their line numbers. */
export function fromLines(lines: Line[], run: Fields = {}): string {
  const above: Fields[] = [];
  const steps = lines.map((line, index) => {
    const [text, more] = typeof line === 'string' ? [line, {}] : line;
    const [, indent, kind, name, error] = /^( *)(\w+) ([^:]+)(?:: (.*))?$/s.exec(text) ?? [];
    above.length = indent.length / 2;
    const endMs = index * 100 + 90;
    for (const outer of above) outer.endMs = endMs;
    const status = error === undefined ? 'ok' : 'error';
    const parentId = above.at(-1)?.id;
    const step = {
      id: `${index}`,
      runId: 'r',
      parentId,
      kind,
      name,
      status,
      error,
      startMs: index * 100,
      endMs,
      ...more,
    };
    above.push(step);
    return step;
  });
  return JSON.stringify({ format: 'tracefall', version: 1, runs: [{ id: 'r', name: 'Sketch', ...run, steps }] });
}

export function openLines(lines: Line[], run?: Fields, options?: OpenOptions) {
  return openText(fromLines(lines, run), options);
}

export function repeated(count: number, make: (index: number) => Line[]): Line[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat();
}
