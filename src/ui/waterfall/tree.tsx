import { useLayoutEffect, useRef } from 'preact/hooks';
import type { StepIndex } from '../../model/step.ts';
import { selectedStep, wording } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { clearFilters, isFiltered, rows, rowsPerPage, selectedRow, shown } from '../../state/waterfall.ts';
import { useVirtualRows } from '../common/use-virtual-rows.ts';
import { StepRow } from './step-row.tsx';
import { useKeptPlace } from './use-kept-place.ts';

const ROW_PX = 27;
/** Names are fetched in blocks around the view, so that ordinary scrolling finds them already there. */
const NAME_BLOCK = 64;
const INDENT_PX = 14;
/** What indentation must leave for the name and the time. */
const NAME_ROOM_PX = 200;

export function Tree({ namesPx }: { namesPx: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const listed = rows.value;
  const selected = selectedRow.value;
  const steps = shown.value?.steps;
  const view = useVirtualRows(scroller, listed.steps.length, ROW_PX);

  const block = Math.floor(view.first / NAME_BLOCK);
  const endBlock = block + 2 + Math.ceil(view.rowsPerPage / NAME_BLOCK);
  const texts = useQuery(
    async ({ core }) => {
      const from = Math.max(0, (block - 1) * NAME_BLOCK);
      const wanted = Array.from(listed.steps.subarray(from, endBlock * NAME_BLOCK));
      const answers = await core.stepTexts(wanted);
      return new Map(wanted.map((step, index) => [steps?.serial[step], answers[index]]));
    },
    [listed, block, endBlock],
  );

  useKeptPlace(scroller, view);
  useLayoutEffect(() => {
    rowsPerPage.value = view.rowsPerPage;
  }, [view.rowsPerPage]);

  const inView = Array.from({ length: Math.max(0, view.last - view.first) }, (_, index) => view.first + index);
  const firstTexts = wording.value?.firstTexts ?? [];
  const isNamed = texts.value !== undefined || listed.steps[view.last - 1] < firstTexts.length;
  const textOf = (step: StepIndex) => (texts.value ? texts.value.get(steps?.serial[step]) : firstTexts[step]);
  // Deep in a long chain, indentation counts from what is in view.
  const mostLevels = Math.max(3, Math.floor((namesPx - NAME_ROOM_PX) / INDENT_PX));
  const levels = inView.map((row) => listed.level[row]);
  const baseLevel = Math.max(...levels) > mostLevels + 1 ? Math.min(...levels) : 1;
  const indentPx = Math.min(INDENT_PX, Math.max(3, (mostLevels * INDENT_PX) / (Math.max(...levels) - baseLevel)));

  return (
    <>
      <div
        id="waterfall"
        class="tree"
        role="treegrid"
        ref={scroller}
        tabIndex={0}
        aria-label="Waterfall"
        aria-rowcount={listed.steps.length}
        aria-busy={!isNamed || inView.length === 0}
        aria-activedescendant={
          selected >= view.first && selected < view.last ? `step-${selectedStep.value}` : undefined
        }
      >
        {/* biome-ignore lint/a11y/useSemanticElements: rows are placed absolutely, which a table does not allow */}
        <div role="rowgroup" style={{ height: `${view.spacerPx}px` }}>
          {steps &&
            isNamed &&
            inView.map((row) => (
              <StepRow
                key={steps.serial[listed.steps[row]]}
                steps={steps}
                rows={listed}
                row={row}
                text={textOf(listed.steps[row])}
                selected={row === selected}
                topPx={view.topOf(row)}
                indentPx={Math.min(mostLevels * INDENT_PX, (listed.level[row] - baseLevel) * indentPx)}
              />
            ))}
        </div>
      </div>
      {listed.steps.length === 0 && (
        <p class="tree-empty">
          {shown.value?.run.stepCount ? 'No step is left to show. ' : 'This run has no steps in the file.'}
          {isFiltered.value && (
            <button type="button" class="link" onClick={clearFilters}>
              Clear filters
            </button>
          )}
        </p>
      )}
    </>
  );
}
