import { computed, effect, signal } from '@preact/signals';
import type { TimeScale, Zoom } from '../model/time-scale.ts';
import { scaleOf } from './run-facts.ts';
import { engine, selectedStep } from './trace.ts';
import { shown } from './waterfall.ts';

const WHOLE: Zoom = { from: 0, to: 1 };
const NARROWEST_MS = 0.05;
const MARGIN = 0.1;

export const zoom = signal<Zoom>(WHOLE);
export const isZoomed = computed(() => zoom.value.to - zoom.value.from < 1);
export const timeScale = computed(() => shown.value && scaleOf(shown.value.steps, shown.value.run));

// Another run starts unzoomed. When the same run grows, a zoomed view stays on its times.
let before: { remote: unknown; serial: number | undefined; scale: TimeScale | null } | undefined;
effect(() => {
  const [old, scale] = [before, timeScale.value];
  before = { remote: engine.value, serial: shown.value?.run.serial, scale };
  const { from, to } = zoom.peek();
  const grew = old && old.remote === before.remote && old.serial === before.serial;
  const moved = (at: number) => (grew && scale && old.scale ? scale.place(old.scale.timeAt(at)) : Number.NaN);
  zoom.value = to - from < 1 && moved(from) < moved(to) ? { from: moved(from), to: moved(to) } : WHOLE;
});

function narrowest(): number {
  const busy = timeScale.value?.stretches.filter(({ idle }) => !idle) ?? [];
  const busyMs = busy.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0);
  return Math.min(1, NARROWEST_MS / busyMs || 1);
}

export function zoomTo(from: number, to: number): void {
  const width = Math.min(1, Math.max(narrowest(), to - from));
  const left = Math.max(0, Math.min(1 - width, (from + to - width) / 2));
  if (!Number.isNaN(left)) zoom.value = { from: left, to: left + width };
}

/** `anchor` is the point that stays put, from 0 at the left edge of the view to 1 at its right. */
export function zoomBy(factor: number, anchor = selectedAnchor()): void {
  const { from, to } = zoom.value;
  const width = Math.max(narrowest(), (to - from) / factor);
  const left = from + anchor * (to - from - width);
  zoomTo(left, left + width);
}

export function panBy(views: number): void {
  const { from, to } = zoom.value;
  zoomTo(from + views * (to - from), to + views * (to - from));
}

export function resetZoom(): void {
  zoom.value = WHOLE;
}

export function zoomToSelected(): void {
  const [from, to] = selectedSpan();
  zoomTo(from - (to - from) * MARGIN, to + (to - from) * MARGIN);
}

function selectedSpan(): [number, number] {
  const [scale, steps, step] = [timeScale.value, shown.value?.steps, selectedStep.value];
  if (!scale || !steps) return [0, 1];
  return [scale.place(steps.startMs[step]), Number.isNaN(steps.endMs[step]) ? 1 : scale.place(steps.endMs[step])];
}

function selectedAnchor(): number {
  const { from, to } = zoom.value;
  const anchor = (selectedSpan()[0] - from) / (to - from);
  return anchor >= 0 && anchor <= 1 ? anchor : 0.5;
}
