import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { rowAtOrBefore } from '../../model/rows.ts';
import { hitVisits } from '../../state/search.ts';
import { engine, selectedStep } from '../../state/trace.ts';
import { isFiltered, revealRequests, rows, selectedRow, shown } from '../../state/waterfall.ts';
import type { VirtualRows } from '../common/use-virtual-rows.ts';

/** Scrolls the rows when the user moves, and holds them still when only the file or the layout does. */
export function useKeptPlace(scroller: RefObject<HTMLElement | null>, view: VirtualRows): void {
  const [listed, selected, steps] = [rows.value, selectedRow.value, shown.value?.steps];

  // A growing file can add rows above the view, which must not push away those that are being read.
  const top = useRef({ steps, row: 0, serial: -1 });
  useLayoutEffect(() => {
    const before = top.current;
    if (steps && before.steps !== steps && before.row > 0) {
      const step = steps.serial.indexOf(before.serial);
      const row = rowAtOrBefore(listed, step);
      if (listed.steps[row] === step) view.shift(row - before.row);
    }
    top.current = { steps, row: view.top, serial: steps?.serial[listed.steps[view.top]] ?? -1 };
  });
  // By serial number, so that a growing file moves neither the selection nor the scroll.
  useLayoutEffect(() => {
    if (selected >= 0) view.reveal(selected);
  }, [steps?.serial[selectedStep.value], isFiltered.value, revealRequests.value, engine.value]);
  // The summary above grows as its sentence arrives, which must not push the selected row out of sight.
  const wasInSight = useRef(false);
  useLayoutEffect(() => {
    if (wasInSight.current) view.reveal(selected);
  }, [view.heightPx]);
  useLayoutEffect(() => {
    wasInSight.current = selected >= view.top && selected <= view.top + view.rowsPerPage;
  });
  // On a small screen the page scrolls too, and the keys must not move the selection out of sight.
  useLayoutEffect(() => {
    if (scroller.current?.matches(':focus-visible')) scroller.current.scrollIntoView({ block: 'nearest' });
  }, [revealRequests.value]);
  // A hit's row comes into sight with the search box still above it, for the next one.
  const visits = useRef(hitVisits.value);
  useLayoutEffect(() => {
    if (visits.current !== hitVisits.value)
      scroller.current?.closest('.tab-panel')?.scrollIntoView({ block: 'nearest' });
  }, [hitVisits.value]);
}
