import type { FileSpec } from './generate/cache.ts';
import { CONTAINERS, FORMATS } from './generate/trace.ts';
import { HUGE, LARGE, type MEASURES, SMALL } from './measures.ts';

export type Case = { measure: keyof typeof MEASURES; spec: FileSpec; isDefault: boolean };

const USUAL = 'openai-agents';
const TWENTY_MEGABYTES = 18_200;

const OTHER_SHAPES: FileSpec[] = [
  { format: USUAL, steps: 600, shape: 'histories' },
  { format: USUAL, steps: LARGE, shape: 'small-runs' },
  { format: 'langchain-nested', steps: LARGE, container: 'document' },
  { format: USUAL, steps: LARGE, shape: 'non-latin' },
  { format: USUAL, steps: LARGE, shape: 'secrets' },
  { format: USUAL, steps: LARGE, gzip: true },
];

function* allCases(): Generator<Case> {
  for (const format of FORMATS) {
    for (const container of CONTAINERS) {
      const isLines = container === 'lines';
      const isUsual = isLines && format === USUAL;
      const large = { format, container, steps: LARGE };
      yield { measure: 'open', spec: { ...large, steps: SMALL }, isDefault: isUsual };
      yield { measure: 'open', spec: large, isDefault: isLines };
      yield { measure: 'redact', spec: large, isDefault: isUsual };
      yield { measure: 'search', spec: large, isDefault: isUsual };
      yield { measure: 'scale', spec: { ...large, steps: HUGE }, isDefault: false };
    }
  }
  for (const spec of OTHER_SHAPES) {
    for (const measure of ['open', 'redact', 'search'] as const) yield { measure, spec, isDefault: false };
  }
  for (const steps of [SMALL, LARGE]) {
    const isDefault = steps === SMALL;
    yield { measure: 'speedscope', spec: { format: USUAL, steps }, isDefault };
    // Two runs, so that Compare has something to compare.
    yield { measure: 'views', spec: { format: USUAL, steps, runs: 2 }, isDefault };
    yield { measure: 'exports', spec: { format: USUAL, steps }, isDefault };
  }
  for (const steps of [SMALL, LARGE, HUGE]) {
    yield { measure: 'interact', spec: { format: USUAL, steps }, isDefault: steps === LARGE };
  }
  yield { measure: 'secretlint', spec: { format: USUAL, steps: TWENTY_MEGABYTES }, isDefault: false };
}

/** The words that describe a case, each kind of word in its own position. */
export const wordsOf = ({ measure, spec }: Case): string[] => [
  measure,
  spec.format,
  String(spec.steps),
  spec.container ?? 'lines',
  spec.gzip ? 'gzip' : (spec.shape ?? 'plain'),
];

/** Words of one kind are alternatives and different kinds must all match: `open,otlp,codex` opens both formats. */
export function selectCases(words: string[], full: boolean): Case[] {
  const cases = [...allCases()];
  if (words.length === 0) return cases.filter(({ isDefault }) => full || isDefault);

  const known = new Map(cases.flatMap((each) => wordsOf(each).map((word, position) => [word, position] as const)));
  const unknown = words.find((word) => !known.has(word));
  if (unknown !== undefined) throw new Error(`No case has "${unknown}". Choose from: ${[...known.keys()].join(', ')}`);
  const allowsHuge = full || words.includes('scale') || words.includes(String(HUGE));
  return cases.filter((each) => {
    const own = wordsOf(each);
    const matches = words.every((word) => words.includes(own[known.get(word) ?? 0] ?? ''));
    return matches && (allowsHuge || each.spec.steps < HUGE);
  });
}
