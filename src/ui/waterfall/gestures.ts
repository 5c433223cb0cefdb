import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { panBy, zoomBy } from '../../state/zoom.ts';

const ZOOM_PER_PX = 1.006;
const LARGEST_NOTCH_PX = 60;
const LINE_PX = 16;
const DRAG_PX = 4;

export function wheelZoom({ deltaY, deltaMode }: WheelEvent): number {
  const px = deltaMode === 0 ? deltaY : deltaY * LINE_PX;
  return ZOOM_PER_PX ** -Math.max(-LARGEST_NOTCH_PX, Math.min(LARGEST_NOTCH_PX, px));
}

/** Wheel, pinch and drag over the bars. A plain wheel still scrolls the rows, except over the axis. */
export function useGestures(area: RefObject<HTMLElement | null>, axis: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const [element, ruler] = [area.current, axis.current];
    if (!element || !ruler) return;
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    const fraction = (clientX: number) => (clientX - ruler.getBoundingClientRect().left) / ruler.clientWidth;
    const overBars = ({ clientX }: MouseEvent) => fraction(clientX) >= 0 && fraction(clientX) <= 1;
    const pointers = new Map<number, number>();
    let draggedPx = 0;

    const onWheel = (event: WheelEvent) => {
      if (!overBars(event)) return;
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) panBy(sideways / ruler.clientWidth);
      else if (event.ctrlKey || event.metaKey || ruler.contains(event.target as Node))
        zoomBy(wheelZoom(event), fraction(event.clientX));
      else return;
      event.preventDefault();
    };
    const onMove = ({ pointerId, clientX }: PointerEvent) => {
      const before = pointers.get(pointerId);
      if (before === undefined) return;
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      pointers.set(pointerId, clientX);
      draggedPx += Math.abs(clientX - before);
      if (other === undefined) panBy((before - clientX) / ruler.clientWidth);
      else
        zoomBy(
          Math.max(LINE_PX, Math.abs(clientX - other)) / Math.max(LINE_PX, Math.abs(before - other)),
          fraction(other),
        );
    };
    const onDown = (event: PointerEvent) => {
      draggedPx = 0;
      const onSplitter = (event.target as Element).matches('.splitter');
      if (event.button === 0 && overBars(event) && !onSplitter) pointers.set(event.pointerId, event.clientX);
    };
    // The end of a drag is no click on the row beneath it.
    const onClick = (event: MouseEvent) => draggedPx > DRAG_PX && event.detail > 0 && event.stopPropagation();
    const onEnd = ({ pointerId }: PointerEvent) => pointers.delete(pointerId);

    element.addEventListener('wheel', onWheel, options);
    element.addEventListener('pointerdown', onDown, options);
    element.addEventListener('click', onClick, { ...options, capture: true });
    addEventListener('pointermove', onMove, options);
    addEventListener('pointerup', onEnd, options);
    addEventListener('pointercancel', onEnd, options);
    return () => listening.abort();
  }, []);
}
