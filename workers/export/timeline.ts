import { stringifyJson } from '../../src/model/json.ts';
import { Flag, KINDS, NO_STEP, PHASES, RESULTS, STATUSES, type StepIndex } from '../../src/model/step.ts';
import {
  TIMELINE_VERSION,
  type Timeline,
  type TimelineProblem,
  type TimelineRun,
  type TimelineStep,
  type TimelineUsage,
} from '../../src/model/timeline.ts';
import { isRejection } from '../analyze/diagnosis/classify.ts';
import { diagnose } from '../analyze/diagnosis/diagnose.ts';
import type { Run, StepTable } from '../assemble/trace.ts';
import { BlobBuilder } from '../read/blob-builder.ts';
import { bufferOf } from '../read/blocks.ts';
import type { Tick, TraceView } from '../session/context.ts';
import { errorHint, stepHint } from './timeline-hints.ts';

const FLAG_NAMES = Object.keys(Flag) as (keyof typeof Flag)[];
const REDACTION_WORDS = { raw: 'none', redacted: 'redacted', structure: 'structure-only' } as const;

const orNull = (value: number) => (Number.isNaN(value) ? null : value);
const recorded = (value: number) => (Number.isNaN(value) ? undefined : value);

function usageOf(steps: StepTable, step: StepIndex): TimelineUsage | undefined {
  const usage = {
    input: recorded(steps.inputTokens[step]),
    output: recorded(steps.outputTokens[step]),
    cached: recorded(steps.cachedTokens[step]),
    cacheWrite: recorded(steps.cacheWriteTokens[step]),
    cacheWriteHour: recorded(steps.cacheWriteHourTokens[step]),
    reasoning: recorded(steps.reasoningTokens[step]),
  };
  return Object.values(usage).some((count) => count !== undefined) ? usage : undefined;
}

async function describeStep(view: TraceView, raw: TraceView, step: StepIndex, runId: string): Promise<TimelineStep> {
  const { steps } = view.trace;
  const { input, output, error, attributes } = await view.content(step);
  const callId = steps.callId[step];
  return {
    id: view.id(step),
    runId,
    parentId: steps.parent[step] === NO_STEP ? null : view.id(steps.parent[step]),
    kind: KINDS[steps.kind[step]],
    name: view.name(step),
    label: view.label(step) || undefined,
    phase: steps.phase[step] ? PHASES[steps.phase[step]] : undefined,
    status: STATUSES[steps.status[step]],
    result: RESULTS[steps.result[step]],
    startMs: orNull(steps.startMs[step]),
    endMs: orNull(steps.endMs[step]),
    model: view.model(step) || undefined,
    usage: usageOf(steps, step),
    costUsd: recorded(steps.costUsd[step]),
    flags: steps.flags[step] ? FLAG_NAMES.filter((flag) => steps.flags[step] & Flag[flag]) : undefined,
    judges: steps.judges[step] === NO_STEP ? undefined : view.id(steps.judges[step]),
    callId: callId && view.mode !== 'structure' ? view.text(callId) : undefined,
    input,
    output,
    error,
    errorHint: steps.error[step] || isRejection(view.trace, step) ? await stepHint(view, raw, step, error) : undefined,
    attributes,
  };
}

async function describeRun(view: TraceView, raw: TraceView, run: Run, id: string): Promise<Omit<TimelineRun, 'steps'>> {
  const diagnosis = await diagnose(raw, run);
  const { input, output, error, attributes } = await view.runContent(run);
  return {
    id,
    name: view.runName(run),
    source: run.format,
    outcome: run.outcome,
    status: run.status,
    partial: run.partial,
    startMs: orNull(run.startMs),
    endMs: orNull(run.endMs),
    totals: run.totals,
    diagnosis: diagnosis && {
      cause: diagnosis.cause,
      stepId: diagnosis.step === NO_STEP ? null : view.id(diagnosis.step),
      evidence: diagnosis.evidence.map((step) => view.id(step)),
    },
    input,
    output,
    error,
    errorHint: errorHint(run.error, error),
    attributes,
  };
}

function describeProblems(view: TraceView): TimelineProblem[] {
  return view.trace.problems.map(({ message, file, lines, count, lost, carried }) => ({
    message: carried ? view.text(message) : message,
    file: view.text(file),
    line: lines[0] ?? null,
    lines,
    count,
    lost,
  }));
}

/** Runs of different formats may share an id, and would merge on reopening. */
function distinctRunIds(view: TraceView): string[] {
  const taken = new Set<string>();
  return view.trace.runs.map((run) => {
    let id = view.runId(run);
    while (taken.has(id)) id += `~${run.index + 1}`;
    taken.add(id);
    return id;
  });
}

/** An object's JSON, left open at the start of one more member, a list. */
function openList(head: object, key: string): string {
  return `${stringifyJson(head).slice(0, -1)},"${key}":[`;
}

/** One step a line. All text comes from `view`; `raw` only decides the diagnosis. */
export async function writeTimeline(view: TraceView, raw: TraceView, tick: Tick): Promise<Blob> {
  const { steps, runs } = view.trace;
  const head: Omit<Timeline, 'runs' | 'problems'> = {
    format: 'tracefall',
    version: TIMELINE_VERSION,
    redaction: REDACTION_WORDS[view.mode],
  };
  const runIds = distinctRunIds(view);
  const output = new BlobBuilder();
  const encoder = new TextEncoder();
  const write = (text: string) => output.add(encoder.encode(text));
  write(openList(head, 'runs'));
  for (const run of runs) {
    const runId = runIds[run.index];
    write(`${run.index ? ',' : ''}\n${openList(await describeRun(view, raw, run, runId), 'steps')}`);
    for (let step = run.firstStep; step < run.firstStep + run.stepCount; step++) {
      write(`${step > run.firstStep ? ',' : ''}\n${stringifyJson(await describeStep(view, raw, step, runId))}`);
      await tick(step / steps.count);
    }
    write('\n]}');
  }
  write(`\n],"problems":${stringifyJson(describeProblems(view))}}\n`);
  const blob = output.blob('application/json');
  // A browser that runs out of room for a blob says so only when it is read.
  await bufferOf(blob.slice(-1)).catch(() => {
    throw new Error('The browser could not hold the Timeline JSON. Free some disk space, or open fewer runs.');
  });
  return blob;
}
