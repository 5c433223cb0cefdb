import type { ComponentChild } from 'preact';
import { useEffect, useId, useMemo, useRef, useState } from 'preact/hooks';
import { type Comparison, changesIn, MARKS, type Mark, markOf } from '../../model/compare.ts';
import { formatCount, formatDuration, plural } from '../../model/format.ts';
import { durationOf, isFailure, KINDS, NO_STEP, type StepIndex } from '../../model/step.ts';
import { overview } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { ChevronDown, ChevronUp, Split } from '../common/icons.tsx';
import { KindBadge } from '../common/marks.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { useVirtualRows } from '../common/use-virtual-rows.ts';
import { StepDiff } from './step-diff.tsx';

const ROW_PX = 28;
const DEEPEST_INDENT = 5;
const SIGNS: Record<Mark, string> = { same: '', changed: '~', added: '+', removed: '−' };

export function AlignedSteps({ comparison, onShow }: { comparison: Comparison; onShow(step: StepIndex): void }) {
  const { before, after, changes, depth, divergence, leftOut } = comparison;
  const [current, setCurrent] = useState(Math.max(0, divergence));
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const { all, differing, counts } = useMemo(() => {
    const all = [...before.keys()];
    const counts = { same: 0, changed: 0, added: 0, removed: 0 };
    for (const row of all) counts[markOf(comparison, row)]++;
    return { all, counts, differing: all.filter((row) => markOf(comparison, row) !== 'same') };
  }, [comparison]);
  const listed = onlyDifferences ? differing : all;
  const place = useMemo(() => listed.indexOf(current), [listed, current]);

  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualRows(scroller, listed.length, ROW_PX);
  useEffect(() => {
    // What follows a step shows too, where there is room.
    virtual.reveal(Math.min(place + 2, listed.length - 1));
    virtual.reveal(Math.max(0, place));
  }, [place, listed]);
  const visible = listed.slice(virtual.first, virtual.last);
  const names = useQuery(
    async (engine) => {
      const steps = [...visible, current].flatMap((row) => [before[row], after[row]]).filter((step) => step >= 0);
      const texts = await engine.core.stepTexts(steps);
      return new Map(steps.map((step, index) => [step, texts[index]]));
    },
    [listed, virtual.first, virtual.last, current],
  ).value;
  const nameOf = (step: StepIndex) => {
    const text = names?.get(step);
    return (KINDS[overview.value?.steps.kind[step] ?? 0] === 'model' && text?.model) || text?.name || '';
  };

  const goTo = (row: number | undefined) => {
    if (row === undefined) return;
    setCurrent(row);
    if (row === current) virtual.reveal(place);
  };
  const nextDifference = () => goTo(differing.find((row) => row > current) ?? differing[0]);
  const previousDifference = () => goTo(differing.findLast((row) => row < current) ?? differing.at(-1));
  const onKeyDown = (event: KeyboardEvent) => {
    const by = (rows: number) => () => goTo(listed[Math.max(0, Math.min(place + rows, listed.length - 1))]);
    const actions: Record<string, (() => void) | undefined> = {
      ArrowUp: by(-1),
      ArrowDown: by(1),
      PageUp: by(-virtual.rowsPerPage),
      PageDown: by(virtual.rowsPerPage),
      Home: by(-listed.length),
      End: by(listed.length),
      ArrowLeft: previousDifference,
      ArrowRight: nextDifference,
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  const same = divergence < 0;
  const stepper = (label: string, key: string, action: () => void, icon: ComponentChild) => (
    <button type="button" class="chip" disabled={same} aria-label={label} title={`${label} (${key})`} onClick={action}>
      {icon}
    </button>
  );
  return (
    <>
      <div class="compare-tools">
        <p role="status">
          {same && <b>No differences, ignoring ids and times. </b>}
          {MARKS.filter((mark) => counts[mark] > 0).map((mark) => (
            <span key={mark} class={`compare-count compare-${mark}`}>
              {formatCount(counts[mark])} {mark}{' '}
            </span>
          ))}
          {leftOut > 0 && (
            <span class="muted" title="Framework plumbing, and kinds of step that only one of two formats records">
              {plural(leftOut, 'framework step')} left out
            </span>
          )}
        </p>
        <button type="button" class="chip" disabled={same} onClick={() => goTo(divergence)}>
          <Split /> First divergence
        </button>
        {stepper('Previous difference', '←', previousDifference, <ChevronUp />)}
        {stepper('Next difference', '→', nextDifference, <ChevronDown />)}
        <button
          type="button"
          class="chip"
          disabled={same}
          aria-pressed={onlyDifferences}
          onClick={() => {
            setOnlyDifferences(!onlyDifferences);
            if (markOf(comparison, current) === 'same') nextDifference();
          }}
        >
          Only differences
        </button>
      </div>
      <div
        ref={scroller}
        class="compare-rows"
        role="listbox"
        aria-label="Aligned steps"
        aria-activedescendant={visible.includes(current) ? `${id}-${current}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${virtual.spacerPx}px` }}>
          {visible.map((row, index) => {
            const mark = markOf(comparison, row);
            const indent = Math.min(depth[row], DEEPEST_INDENT);
            const what = mark === 'changed' ? changesIn(changes[row]).join(', ') : mark;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: focus stays on the list
              // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
              <div
                key={row}
                id={`${id}-${row}`}
                role="option"
                aria-selected={row === current}
                aria-posinset={virtual.first + index + 1}
                aria-setsize={listed.length}
                class={`compare-row compare-${mark} ${row === divergence ? 'compare-divergence' : ''}`}
                style={{ top: `${virtual.topOf(virtual.first + index)}px`, '--indent': `${indent}` }}
                onClick={() => goTo(row)}
              >
                <Side step={before[row]} name={nameOf(before[row])} />
                <span class="compare-mark" title={what}>
                  <b aria-hidden="true">{SIGNS[mark]}</b>
                  <span class="visually-hidden">
                    {row === divergence && 'first divergence, '}
                    {mark === 'changed' && 'changed '}
                  </span>
                  <span class="ellipsis">{what}</span>
                </span>
                <Side step={after[row]} name={nameOf(after[row])} />
              </div>
            );
          })}
        </div>
      </div>
      {before.length > 0 && <StepDiff comparison={comparison} row={current} nameOf={nameOf} onShow={onShow} />}
    </>
  );
}

function Side({ step, name }: { step: StepIndex; name: string }) {
  const steps = overview.value?.steps;
  if (!steps || step === NO_STEP) return <span />;
  return (
    <span class="compare-side">
      <KindBadge kind={KINDS[steps.kind[step]]} />
      <span class="ellipsis">
        <TraceText text={name} />
      </span>
      {isFailure(steps, step) && (
        <b class="outcome-failed" role="img" aria-label="failed">
          ✕
        </b>
      )}
      <small class="muted">{formatDuration(durationOf(steps, step))}</small>
    </span>
  );
}
