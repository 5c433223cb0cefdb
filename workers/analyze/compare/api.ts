import type { CompareApi, Comparison, DiffSection } from '../../../src/model/compare.ts';
import { NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import { runOf, type Trace } from '../../assemble/trace.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { comparableText, FIELDS } from './comparable.ts';
import { compareRuns } from './compare-runs.ts';
import { diffText, plainLines } from './diff-text.ts';
import { hasComparablePayloads } from './items.ts';

export function createCompareApi(context: Context): CompareApi {
  const latest = new WeakMap<Trace, { pair: string; comparison: Promise<Comparison> }>();
  return {
    align(before, after) {
      const raw = context.raw();
      const { trace } = raw;
      const pair = `${before} ${after}`;
      const known = latest.get(trace);
      if (known?.pair === pair) return known.comparison;
      const comparison = context.task('Comparing runs', (tick) =>
        compareRuns(raw, trace.runs[before], trace.runs[after], tick),
      );
      latest.set(trace, { pair, comparison });
      comparison.catch(() => latest.delete(trace));
      return comparison;
    },
    diff: (before, after) => diffSteps(context.screen(), before, after),
  };
}

async function diffSteps(view: TraceView, before: StepIndex, after: StepIndex): Promise<DiffSection[]> {
  const { steps } = view.trace;
  const isPair = before !== NO_STEP && after !== NO_STEP;
  const acrossFormats = isPair && runOf(view.trace, before).format !== runOf(view.trace, after).format;
  const kind = steps.kind[Math.max(before, after)];
  const contents = await Promise.all([before, after].map((step) => (step === NO_STEP ? {} : view.content(step))));

  return FIELDS.flatMap((field): DiffSection[] => {
    const [a, b] = contents.map((content) => comparableText(content, field, kind, acrossFormats));
    if (a !== undefined && b !== undefined) {
      const caveat = hasComparablePayloads(kind, acrossFormats) ? '' : 'not compared across formats';
      const alike = view.mode === 'structure' ? 'same shape; the content is hidden' : 'same';
      return [{ field, note: a === b ? alike : caveat, lines: diffText(a, b) }];
    }
    const text = a ?? b;
    if (text === undefined) return field === 'error' ? [] : [{ field, note: 'not recorded', lines: [] }];
    const [side, mark] = a === undefined ? (['B', 'added'] as const) : (['A', 'removed'] as const);
    const counts = !isPair || (field !== 'input' && steps.status[before] !== steps.status[after]);
    return [
      {
        field,
        note: counts ? '' : `recorded only in ${side}`,
        lines: plainLines(text.split('\n'), counts ? mark : 'same'),
      },
    ];
  });
}
