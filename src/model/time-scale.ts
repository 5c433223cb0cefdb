// Places a run's times on a line from 0 to 1, with long idle gaps squeezed.
import type { RunSummary } from './run.ts';
import type { StepColumns } from './step.ts';

/** A stretch of time and where it lies on the line. */
export interface Stretch {
  startMs: number;
  endMs: number;
  from: number;
  to: number;
  idle: boolean;
}

export interface TimeScale {
  /** They join up and cover the line. */
  stretches: Stretch[];
  startMs: number;
  place(ms: number): number;
  timeAt(place: number): number;
}

/** The part of the line that is in view. */
export interface Zoom {
  from: number;
  to: number;
}

const SHORTEST_GAP_MS = 60_000;
const MOST_GAPS = 12;
const GAP_WIDTH = 0.035;
const BUCKETS = 8192;

export function timeScaleOf(steps: StepColumns, run: RunSummary): TimeScale {
  const { startMs } = run;
  let endMs = run.endMs;
  if (Number.isNaN(endMs)) {
    endMs = startMs;
    for (const ms of steps.startMs.subarray(run.firstStep, run.firstStep + run.stepCount)) if (ms > endMs) endMs = ms;
  }
  if (endMs === startMs) endMs++;

  const gaps = idleGaps(steps, run, endMs);
  const busyMs = endMs - startMs - gaps.reduce((sum, [from, to]) => sum + to - from, 0);
  const stretches: Stretch[] = [];
  const add = (untilMs: number, idle: boolean) => {
    const { endMs: fromMs, to: from } = stretches.at(-1) ?? { endMs: startMs, to: 0 };
    const share = busyMs > 0 ? (untilMs - fromMs) / busyMs : 1 / (gaps.length + 1);
    stretches.push({
      startMs: fromMs,
      endMs: untilMs,
      from,
      to: from + (idle ? GAP_WIDTH : share * (1 - gaps.length * GAP_WIDTH)),
      idle,
    });
  };
  for (const [from, to] of gaps) {
    add(from, false);
    add(to, true);
  }
  add(endMs, false);

  const place = (ms: number) => {
    let index = 0;
    while (index < stretches.length - 1 && ms > stretches[index].endMs) index++;
    const stretch = stretches[index];
    return (
      stretch.from + ((ms - stretch.startMs) / (stretch.endMs - stretch.startMs || 1)) * (stretch.to - stretch.from)
    );
  };
  const timeAt = (at: number) => {
    const stretch = stretches.find(({ to }) => at <= to) ?? stretches[stretches.length - 1];
    return (
      stretch.startMs + ((at - stretch.from) / (stretch.to - stretch.from || 1)) * (stretch.endMs - stretch.startMs)
    );
  };
  return { stretches, startMs, place, timeAt };
}

/** Times in which no leaf step ran and no step began or ended, where they would crowd out the rest. */
function idleGaps(steps: StepColumns, run: RunSummary, endMs: number): [number, number][] {
  const totalMs = endMs - run.startMs;
  if (!(totalMs > SHORTEST_GAP_MS)) return [];
  // Bucketing finds every gap wider than a bucket without sorting the steps.
  const earliest = new Float64Array(BUCKETS + 1).fill(Number.POSITIVE_INFINITY);
  const latest = new Float64Array(BUCKETS + 1).fill(Number.NEGATIVE_INFINITY);
  const busy = (fromMs: number, toMs: number) => {
    if (Number.isNaN(fromMs)) return;
    const bucket = Math.floor(((fromMs - run.startMs) / totalMs) * BUCKETS);
    if (fromMs < earliest[bucket]) earliest[bucket] = fromMs;
    if (toMs > latest[bucket]) latest[bucket] = toMs;
  };
  for (let step = run.firstStep; step < run.firstStep + run.stepCount; step++) {
    const from = steps.startMs[step];
    const to = steps.endMs[step];
    busy(from, steps.size[step] === 1 && to > from ? to : from);
    busy(to, to);
  }
  busy(endMs, endMs);

  const gaps: [number, number][] = [];
  let busyUntil = run.startMs;
  for (let bucket = 0; bucket <= BUCKETS; bucket++) {
    if (!Number.isFinite(earliest[bucket])) continue;
    if (earliest[bucket] - busyUntil > SHORTEST_GAP_MS) gaps.push([busyUntil, earliest[bucket]]);
    busyUntil = Math.max(busyUntil, latest[bucket]);
  }
  const length = ([from, to]: [number, number]) => to - from;
  const longest = gaps.sort((a, b) => length(b) - length(a)).slice(0, MOST_GAPS);
  const restMs = totalMs - longest.reduce((sum, gap) => sum + length(gap), 0);
  return longest.filter((gap) => length(gap) > restMs / 4).sort((a, b) => a[0] - b[0]);
}

const ROUND_STEPS_MS = [1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 9e5, 18e5, 36e5, 72e5, 216e5, 432e5, 864e5];

/** Round times since the run's start that are in view, about `count` of them, and the step between them. */
export function ticksOf(scale: TimeScale, zoom: Zoom, count: number): { ms: number; at: number; stepMs: number }[] {
  const ticks = [];
  for (const { startMs, endMs, from, to, idle } of scale.stretches) {
    if (idle || to <= zoom.from || from >= zoom.to || !(endMs > startMs)) continue;
    const msPerUnit = (endMs - startMs) / (to - from);
    const stepMs = roundStep((msPerUnit * (zoom.to - zoom.from)) / count);
    const offset = (at: number) => startMs - scale.startMs + (at - from) * msPerUnit;
    const [firstMs, lastMs] = [offset(Math.max(from, zoom.from)), offset(Math.min(to, zoom.to))];
    for (let index = Math.ceil(firstMs / stepMs); index * stepMs < lastMs; index++) {
      ticks.push({ ms: index * stepMs, at: from + (index * stepMs - offset(from)) / msPerUnit, stepMs });
    }
  }
  return ticks;
}

function roundStep(leastMs: number): number {
  const clockStep = leastMs > 5000 ? ROUND_STEPS_MS.find((step) => step >= leastMs) : undefined;
  const unit = leastMs > 5000 ? 864e5 : 1;
  const power = unit * 10 ** Math.floor(Math.log10(leastMs / unit));
  return clockStep ?? power * ([1, 2, 5].find((factor) => factor * power >= leastMs) ?? 10);
}

/** "250 ms", "1.5 s", "2:30", "1:02:30.250": as exact as the step between ticks needs. */
export function formatTick(ms: number, stepMs: number): string {
  const decimals = (unitMs: number) => Math.min(6, Math.max(0, Math.ceil(-Math.log10(stepMs / unitMs) - 1e-9)));
  if (ms === 0) return '0';
  if (ms < 1000) return `${Number(ms.toFixed(decimals(1)))} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(decimals(1000)))} s`;
  const seconds = ((ms % 60_000) / 1000).toFixed(decimals(1000)).replace(/^\d(?!\d)/, '0$&');
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes}:${seconds}`
    : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds}`;
}
