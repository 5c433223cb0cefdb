import type { CompareApi, DiffSection } from '../../../src/model/compare.ts';
import { NO_STEP, type StepIndex } from '../../../src/model/step.ts';
import { runOf, type Trace } from '../../assemble/trace.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { comparableText, FIELDS } from './comparable.ts';
import { type Compared, compareRuns } from './compare-runs.ts';
import { diffText, plainLines } from './diff-text.ts';
import { hasComparablePayloads } from './items.ts';
import type { Setting } from './volatile.ts';

export function createCompareApi(context: Context): CompareApi {
  const latest = new WeakMap<Trace, { pair: string; compared: Promise<Compared> }>();
  return {
    async align(before, after) {
      const raw = context.raw();
      const { trace } = raw;
      const pair = `${before} ${after}`;
      let known = latest.get(trace);
      if (known?.pair !== pair) {
        const compared = context.task('Comparing runs', (tick) =>
          compareRuns(raw, trace.runs[before], trace.runs[after], tick),
        );
        known = { pair, compared };
        latest.set(trace, known);
        compared.catch(() => latest.get(trace)?.compared === compared && latest.delete(trace));
      }
      return (await known.compared).comparison;
    },
    async diff(before, after) {
      const view = context.screen();
      // The rows were marked under this setting, and the diff has to agree with them.
      const compared = await latest.get(view.trace)?.compared;
      return diffSteps(view, before, after, compared?.setting ?? { runs: [], freshIds: new Set() });
    },
  };
}

async function diffSteps(
  view: TraceView,
  before: StepIndex,
  after: StepIndex,
  setting: Setting,
): Promise<DiffSection[]> {
  const { steps } = view.trace;
  const isPair = before !== NO_STEP && after !== NO_STEP;
  const acrossFormats = isPair && runOf(view.trace, before).format !== runOf(view.trace, after).format;
  const kind = steps.kind[Math.max(before, after)];
  const contents = await Promise.all([before, after].map((step) => (step === NO_STEP ? {} : view.content(step))));

  return FIELDS.flatMap((field): DiffSection[] => {
    const [a, b] = contents.map((content) => comparableText(content, field, kind, acrossFormats, setting));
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
