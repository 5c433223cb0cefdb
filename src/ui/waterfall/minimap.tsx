import { computed } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { isFailureOrigin, KINDS } from '../../model/step.ts';
import { shown } from '../../state/waterfall.ts';
import { isZoomed, resetZoom, timeScale, zoom, zoomBy, zoomTo } from '../../state/zoom.ts';
import { wheelZoom } from './gestures.ts';

const COLUMNS = 500;
const BANDS = 9;
const DRAG_PX = 3;

/** The whole run on a small grid, as one SVG path for each kind and one for the failures. */
const paths = computed(() => {
  const byKind = KINDS.map(() => '');
  const scale = timeScale.value;
  if (!shown.value || !scale) return { byKind, failures: '' };
  const { run, steps } = shown.value;
  const cells = new Uint8Array(COLUMNS * BANDS);
  const failed = new Set<number>();
  const column = (ms: number) => Math.min(COLUMNS - 1, Math.floor(scale.place(ms) * COLUMNS));
  for (let index = 0; index < run.stepCount; index++) {
    const step = run.firstStep + index;
    if (Number.isNaN(steps.startMs[step])) continue;
    const fails = isFailureOrigin(steps, step);
    if (steps.size[step] > 1 && !fails) continue;
    const from = column(steps.startMs[step]);
    const to = Number.isNaN(steps.endMs[step]) ? from : column(steps.endMs[step]);
    if (fails) failed.add(Math.max(2, Math.min(COLUMNS - 3, to)));
    const base = Math.floor((index / run.stepCount) * BANDS) * COLUMNS;
    if (steps.size[step] === 1 && !(cells[base + from] && cells[base + to]))
      cells.fill(steps.kind[step] + 1, base + from, base + to + 1);
  }
  for (let cell = 0; cell < cells.length; ) {
    let end = cell + 1;
    while (end % COLUMNS > 0 && cells[end] === cells[cell]) end++;
    if (cells[cell]) byKind[cells[cell] - 1] += `M${cell % COLUMNS} ${Math.floor(cell / COLUMNS) + 1}h${end - cell}`;
    cell = end;
  }
  return { byKind, failures: [...failed].map((x) => `M${x + 0.5} 0v${BANDS + 1}m-2 ${-BANDS - 1}h4l-2 2z`).join('') };
});

/** A pointer's shortcut: everything that it does, the zoom keys and "next failure" do too. */
export function Minimap() {
  const { from, to } = zoom.value;
  // Drawn after the rows are painted: on a million steps, doing both at once would hold the page too long.
  const [{ byKind, failures }, setDrawn] = useState<typeof paths.value>({ byKind: [], failures: '' });
  useEffect(() => setDrawn(paths.value), [shown.value]);
  const placeOf = (event: MouseEvent, map: Element) =>
    (event.clientX - map.getBoundingClientRect().left) / map.clientWidth;
  const onPointerDown = (down: PointerEvent) => {
    const map = down.currentTarget as HTMLElement;
    const start = placeOf(down, map);
    const zoomed = isZoomed.value;
    const grip = start >= from && start <= to ? start : (from + to) / 2;
    const moveWindow = (at: number) => zoomTo(from + at - grip, to + at - grip);
    if (zoomed) moveWindow(start);
    map.setPointerCapture(down.pointerId);
    map.onpointermove = (move) => {
      const at = placeOf(move, map);
      if (zoomed) moveWindow(at);
      else if (Math.abs(move.clientX - down.clientX) > DRAG_PX) zoomTo(Math.min(start, at), Math.max(start, at));
    };
    map.onlostpointercapture = () => {
      map.onpointermove = null;
    };
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    zoomBy(wheelZoom(event), 0.5);
  };
  return (
    <div
      class="minimap"
      aria-hidden="true"
      title="Drag to zoom in or to move the view"
      onPointerDown={onPointerDown}
      onWheel={onWheel}
      onDblClick={resetZoom}
    >
      <svg viewBox={`0 0 ${COLUMNS} ${BANDS + 1}`} preserveAspectRatio="none" aria-hidden="true">
        {byKind.map((d, kind) => d && <path key={kind} d={d} stroke={`var(--kind-${KINDS[kind]})`} />)}
        {failures && <path class="minimap-failures" d={failures} />}
      </svg>
      {isZoomed.value && (
        <span class="minimap-window" style={{ left: `${from * 100}%`, width: `${(to - from) * 100}%` }} />
      )}
    </div>
  );
}
