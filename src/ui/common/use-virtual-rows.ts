import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** Browsers clamp or collapse much taller elements, so longer lists scroll a scaled spacer. */
const TALLEST_SPACER_PX = 8_000_000;
const SPARE_ROWS = 3;

export interface VirtualRows {
  /** The rows to render: `first` up to but excluding `last`. */
  first: number;
  last: number;
  /** The first row that is in sight. */
  top: number;
  rowsPerPage: number;
  heightPx: number;
  /** The height of the scroller's only child, in which the rows are placed absolutely. */
  spacerPx: number;
  topOf(row: number): number;
  /** Scrolls just far enough to show a row, or centres one that is far away. */
  reveal(row: number): void;
  /** Scrolls down by this many rows. */
  shift(rowCount: number): void;
}

export function useVirtualRows(scroller: RefObject<HTMLElement | null>, count: number, rowPx: number): VirtualRows {
  const [{ scrolled, height }, setBox] = useState({ scrolled: 0, height: 0 });
  const measure = () => {
    if (scroller.current) setBox({ scrolled: scroller.current.scrollTop, height: scroller.current.clientHeight });
  };
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, []);

  const fullPx = count * rowPx;
  const spacerPx = Math.min(fullPx, TALLEST_SPACER_PX);
  const scale = fullPx > spacerPx ? (fullPx - height) / (spacerPx - height) : 1;
  const offset = Math.max(0, Math.min(scrolled * scale, fullPx - height));
  // In a scaled list, spare rows below the fold would stick out of the spacer and stretch it.
  const spare = scale > 1 ? 0 : SPARE_ROWS;
  return {
    first: Math.max(0, Math.floor(offset / rowPx) - spare),
    last: Math.min(count, Math.ceil((offset + height) / rowPx) + spare),
    rowsPerPage: Math.max(1, Math.floor(height / rowPx)),
    top: Math.floor(offset / rowPx),
    heightPx: height,
    spacerPx,
    topOf: (row) => row * rowPx - (scale > 1 ? offset - scrolled : 0),
    shift(rowCount) {
      scroller.current?.scrollBy(0, (rowCount * rowPx) / scale);
      measure();
    },
    reveal(row) {
      const element = scroller.current;
      if (!element) return;
      const view = element.clientHeight;
      const above = element.scrollTop * scale - row * rowPx;
      const below = rowPx - view - above;
      if (Math.max(above, below) > view) element.scrollTop = (row * rowPx - view / 2) / scale;
      else if (above > 0) element.scrollTop = Math.floor((row * rowPx) / scale);
      else if (below > 0) element.scrollTop = Math.ceil(((row + 1) * rowPx - view) / scale);
      measure();
    },
  };
}
