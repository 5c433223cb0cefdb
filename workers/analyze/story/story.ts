// A run told for someone who does not read traces.
import {
  capitalised,
  formatCount,
  formatDuration,
  formatMoment,
  plural,
  shorten,
  UNKNOWN,
} from '../../../src/model/format.ts';
import { runDuration } from '../../../src/model/run.ts';
import { costLabel, formatCost, formatTokens, tokensLabel, totalTokens } from '../../../src/model/statistics.ts';
import { NO_STEP, Result } from '../../../src/model/step.ts';
import type { Fact, Story, StorySection } from '../../../src/model/story.ts';
import type { Run } from '../../assemble/trace.ts';
import { FORMAT_NAMES } from '../../importers/registry.ts';
import type { Tick, TraceView } from '../../session/context.ts';
import { isCall, stepsOf } from '../diagnosis/origin.ts';
import { verdictOf } from '../diagnosis/verdict.ts';
import { times } from '../diagnosis/words.ts';
import { spentIn } from '../statistics/usage.ts';
import { cardOf, type Telling } from './cards.ts';
import { findAnswer, findRequest } from './exchange.ts';
import { oneLine } from './gist.ts';
import { MIDDLE, outlineOf, toneOf } from './outline.ts';

const EXCHANGE_CHARACTERS = 1500;

export function originOf(view: TraceView, run: Run): string {
  const { length } = view.trace.runs;
  const place = length > 1 && `run ${formatCount(run.index + 1)} of ${formatCount(length)}`;
  return [FORMAT_NAMES[run.format], formatMoment(run.startMs), place].filter(Boolean).join(' · ');
}

export function runFacts(view: TraceView, run: Run): Fact[] {
  const { toolCalls, failedToolCalls } = run.totals;
  const { tokens, cost } = spentIn(view.trace, run);
  const facts: Fact[] = [
    ['Steps', formatCount(run.stepCount)],
    ['Duration', formatDuration(runDuration(run))],
    ['Tool calls failed', failedToolCalls ? `${formatCount(failedToolCalls)} of ${formatCount(toolCalls)}` : UNKNOWN],
    [capitalised(tokensLabel(tokens)), formatTokens(totalTokens(tokens), tokens.uncounted)],
    [capitalised(costLabel(cost)), formatCost(cost)],
  ];
  return facts.filter(([, value]) => value !== UNKNOWN);
}

async function sectionsOf(telling: Telling): Promise<StorySection[]> {
  const { folds, session } = telling.outline;
  const sections: StorySection[] = [];
  const inMiddle = folds.reduce((sum, fold) => sum + (fold.group === MIDDLE ? fold.steps.length : 0), 0);
  let group: number | undefined;
  for (const fold of folds) {
    if (fold.group !== group) {
      const plain = session ? `Activity group ${formatCount(fold.group + 1)}` : group === MIDDLE ? 'At the end' : '';
      const heading = fold.group === MIDDLE ? `In between: ${plural(inMiddle, 'step')}, grouped by kind` : plain;
      sections.push({ heading, cards: [] });
      group = fold.group;
    }
    sections[sections.length - 1].cards.push(await cardOf(telling, fold));
  }
  return sections;
}

const ENDINGS = {
  failed: 'The run ended in failure.',
  incomplete: 'The record ends before the run does.',
  recovered: 'The run still reached its end.',
  ok: 'The run reached its end.',
};

function recapOf({ view, run, outline }: Telling): string {
  const { steps } = view.trace;
  const calls = stepsOf(run, (step) => isCall(steps, step));
  const tones = calls.map((step) => toneOf(steps, step, outline.checks.get(step)));
  const partial = calls.some((step) => steps.result[step] === Result.partial);
  const thin = partial ? 'came back empty or incomplete' : 'came back empty';
  const counted = Object.entries({ failed: 'failed', thin, open: 'did not finish' })
    .map(([tone, words]) => [tones.filter((found) => found === tone).length, words] as const)
    .filter(([count]) => count > 0)
    .map(([count, words]) => `${calls.length === 1 ? 'which' : formatCount(count)} ${words}`);
  const list = new Intl.ListFormat('en-GB');
  const { modelCalls } = run.totals;
  const did = [
    modelCalls > 0 && `asked the model ${modelCalls > 2 ? plural(modelCalls, 'time') : times(modelCalls)}`,
    calls.length > 0 && `made ${plural(calls.length, 'tool call')}`,
  ].filter((part) => part !== false);
  const ofWhich = counted.length > 0 ? `, ${calls.length === 1 ? '' : 'of which '}${list.format(counted)}` : '';
  const work = did.length > 0 ? `The ${outline.session ? 'client' : 'agent'} ${list.format(did)}${ofWhich}. ` : '';
  return `${work}${ENDINGS[run.outcome]}${run.partial ? ' Part of the file could not be read.' : ''}`;
}

/** `raw` decides; all text comes from `view`. Only the steps on cards are read. */
export async function tellStory(
  raw: TraceView,
  view: TraceView,
  run: Run,
  withPayloads: boolean,
  tick: Tick,
): Promise<Story> {
  const payloads = withPayloads && view.mode !== 'structure';
  // Content waits for the secret scan, and the names that follow should too.
  await view.runContent(run);
  const verdict = await verdictOf(raw, view, run);
  const { diagnosis } = verdict;
  const outline = await outlineOf(view.trace.steps, run, diagnosis, tick);
  const telling: Telling = { raw, view, run, diagnosis, outline, payloads };
  const sections = await sectionsOf(telling);
  const told = async (find: typeof findRequest) => {
    await tick(0.9);
    const said = payloads ? await find(view, run) : null;
    return said && shorten(said.text, EXCHANGE_CHARACTERS);
  };

  const facts = runFacts(view, run);
  const blamed = sections.flatMap(({ cards }) => cards).find((card) => card.steps[0] === (diagnosis?.step ?? NO_STEP));
  if (blamed) facts.push([run.outcome === 'failed' ? 'Where it failed' : 'Where it stopped', blamed.title]);
  return {
    name: oneLine(view.runName(run), 120),
    origin: originOf(view, run),
    verdict,
    facts,
    payloads,
    request: await told(findRequest),
    answer: await told(findAnswer),
    sections,
    recap: recapOf(telling),
  };
}
