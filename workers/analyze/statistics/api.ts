import { shorten } from '../../../src/model/format.ts';
import { asText } from '../../../src/model/json.ts';
import { kept } from '../../../src/model/maps.ts';
import type { Duplicates, Grouping, Scope, SlowCalls, Sorting, StatisticsApi } from '../../../src/model/statistics.ts';
import {
  durationOf,
  isFailure,
  KIND_WORDS,
  KINDS,
  PHASE_WORDS,
  PHASES,
  type StepIndex,
} from '../../../src/model/step.ts';
import type { Trace } from '../../assemble/trace.ts';
import { unfold } from '../../read/parse.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { isModelCall, isToolLike, type Stretch, stepsWhere } from './calls.ts';
import { type DuplicateSets, findDuplicates } from './duplicates.ts';
import { GROUP_KEYS, type Group, groupsIn, UNNAMED_MODEL, UNSPLIT } from './groups.ts';
import { spentIn, usageIn } from './usage.ts';

const SLOWEST_SHOWN = 8;
const INPUT_SHOWN = 160;

function stretchOf({ runs, steps }: Trace, scope: Scope): Stretch {
  if (scope === null) return { first: 0, end: steps.count };
  return { first: runs[scope].firstStep, end: runs[scope].firstStep + runs[scope].stepCount };
}

function nameOf(view: TraceView, grouping: Grouping, { key, sample }: Group): string {
  if (grouping === 'phase') return PHASE_WORDS[PHASES[key]];
  if (grouping === 'kind') return KINDS[key] === 'other' ? 'Other' : KIND_WORDS[KINDS[key]];
  if (grouping === 'tool' || grouping === 'agent') return view.name(sample);
  if (key === UNSPLIT) return 'Not split by model';
  return key === UNNAMED_MODEL ? 'Model not recorded' : view.model(sample);
}

/** Unknown figures come last in either direction. */
function sorted(groups: Group[], { by, descending }: Sorting, name: (group: Group) => string): Group[] {
  const sign = descending ? -1 : 1;
  if (by === 'name') {
    const { compare } = new Intl.Collator('en', { numeric: true });
    const named = groups.map((group) => ({ group, name: name(group) }));
    return named.sort((a, b) => sign * compare(a.name, b.name)).map(({ group }) => group);
  }
  const unknown = (group: Group) => Number(Number.isNaN(group[by]));
  return groups.toSorted((a, b) => unknown(a) - unknown(b) || sign * (a[by] - b[by]) || b.calls - a.calls);
}

/** NaN for a step that only holds other steps. */
function callTime({ steps }: Trace, step: StepIndex): number {
  return isToolLike(steps, step) || isModelCall(steps, step) ? durationOf(steps, step) : Number.NaN;
}

function slowCalls(view: TraceView, { first, end }: Stretch, thresholdMs: number): SlowCalls {
  const slowest: { step: StepIndex; ms: number }[] = [];
  let count = 0;
  for (let step = first; step < end; step++) {
    const ms = callTime(view.trace, step);
    if (ms > thresholdMs) count++;
    if (!(ms > (slowest[SLOWEST_SHOWN - 1]?.ms ?? 0))) continue;
    slowest.splice(slowest.findLastIndex((call) => call.ms >= ms) + 1, 0, { step, ms });
    slowest.length = Math.min(slowest.length, SLOWEST_SHOWN);
  }
  const name = (step: StepIndex) => (isModelCall(view.trace.steps, step) && view.model(step)) || view.name(step);
  return { count, slowest: slowest.map((call) => ({ ...call, name: name(call.step) })) };
}

interface Figures {
  groups: Map<Grouping, Group[]>;
  duplicates?: Promise<DuplicateSets>;
}

export function createStatisticsApi(context: Context): StatisticsApi {
  const known = new WeakMap<Trace, Map<Scope, Figures>>();
  const figuresFor = (trace: Trace, scope: Scope): Figures => {
    const scopes = kept(known, trace, () => new Map());
    return kept(scopes, scope, () => ({ groups: new Map() }));
  };

  // Compared unredacted: Structure only would make all inputs of one shape alike.
  const duplicateSets = (scope: Scope): Promise<DuplicateSets> => {
    const view = context.raw();
    const figures = figuresFor(view.trace, scope);
    const runs = scope === null ? view.trace.runs : [view.trace.runs[scope]];
    figures.duplicates ??= context
      .task('Looking for duplicate calls', (tick) => findDuplicates(view, runs, tick))
      .catch((error) => {
        figures.duplicates = undefined;
        throw error;
      });
    return figures.duplicates;
  };

  return {
    spent(run) {
      const { trace } = context.raw();
      return spentIn(trace, trace.runs[run]);
    },

    table(scope, grouping, sorting, limit) {
      const view = context.screen();
      const groups = kept(figuresFor(view.trace, scope).groups, grouping, () =>
        groupsIn(view.trace, stretchOf(view.trace, scope), grouping),
      );
      const name = (group: Group) => nameOf(view, grouping, group);
      return {
        rows: sorted(groups, sorting, name)
          .slice(0, limit)
          .map((group) => ({ ...group, name: name(group) })),
        count: groups.length,
        largestTotalMs: groups.reduce((largest, group) => Math.max(largest, group.totalMs || 0), 0),
      };
    },

    usage(scope) {
      const { trace } = context.raw();
      return usageIn(trace, stretchOf(trace, scope));
    },

    slowCalls(scope, thresholdMs) {
      const view = context.screen();
      return slowCalls(view, stretchOf(view.trace, scope), thresholdMs);
    },

    async duplicates(scope, limit) {
      const view = context.screen();
      const { sets, withoutInput } = await duplicateSets(scope);
      const groups: Duplicates['groups'] = [];
      for (const [step, ...repeats] of sets.slice(0, limit)) {
        const times = repeats.map((repeat) => durationOf(view.trace.steps, repeat)).filter((ms) => ms >= 0);
        groups.push({
          step,
          input: shorten(asText(unfold((await view.content(step)).input)), INPUT_SHOWN),
          name: view.name(step),
          calls: repeats.length + 1,
          repeatMs: times.length > 0 ? times.reduce((sum, ms) => sum + ms) : Number.NaN,
        });
      }
      const repeats = sets.reduce((sum, set) => sum + set.length - 1, 0);
      return { repeats, groupCount: sets.length, withoutInput, groups };
    },

    async steps(scope, choice) {
      const { trace } = context.raw();
      const stretch = stretchOf(trace, scope);
      if ('slowerThanMs' in choice) return stepsWhere(stretch, (step) => callTime(trace, step) > choice.slowerThanMs);
      if ('duplicatesOf' in choice) {
        return Uint32Array.from(
          (await duplicateSets(scope)).sets.find(([first]) => first === choice.duplicatesOf) ?? [],
        );
      }
      const keyOf = GROUP_KEYS[choice.grouping];
      return stepsWhere(
        stretch,
        (step) => keyOf(trace.steps, step) === choice.key && (!choice.failedOnly || isFailure(trace.steps, step)),
      );
    },
  };
}
