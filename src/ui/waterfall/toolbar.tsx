import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { capitalised, formatCount, plural } from '../../model/format.ts';
import { KIND_WORDS, KINDS, Kind, PHASE_WORDS, PHASES, STATUS_WORDS, STATUSES, Status } from '../../model/step.ts';
import { characterKeys } from '../../state/character-keys.ts';
import { focusSoon } from '../../state/dialogs.ts';
import { narrate } from '../../state/narration.ts';
import { runCommand } from '../../state/run-command.ts';
import { hits, query, searchFor } from '../../state/search.ts';
import { selectedStep, spotlight } from '../../state/trace.ts';
import * as waterfall from '../../state/waterfall.ts';
import { ChevronDown, ChevronUp, SlidersHorizontal, X } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { usePopup } from '../common/use-popup.ts';
import './toolbar.css';

type FilterPart = 'kinds' | 'phases' | 'statuses';

export function Toolbar() {
  const { plumbing } = waterfall.counts.value;
  return (
    <div class="toolbar">
      <Search />
      <div class="toolbar-chips">
        <FilterChip part="statuses" code={Status.error} words="Failed" />
        <FilterChip part="kinds" code={Kind.tool} words="Tools" />
        <FilterChip part="kinds" code={Kind.model} words="Model" />
        {plumbing > 0 && (
          <CommandChip id="plumbing" pressed={waterfall.hidePlumbing.value}>
            Hide plumbing {formatCount(plumbing)}
          </CommandChip>
        )}
        <CommandChip id="critical-path" pressed={waterfall.onlyCriticalPath.value}>
          Critical path
        </CommandChip>
        {waterfall.isFiltered.value && (
          <CommandChip id="clear-filters">
            <X aria-hidden="true" /> Clear
            <span class="ellipsis">
              {spotlight.value ? <TraceText text={`“${spotlight.value.label}”`} /> : 'filters'}
            </span>
          </CommandChip>
        )}
      </div>
      <MoreOptions />
    </div>
  );
}

function CommandChip({ id, pressed, children }: { id: string; pressed?: boolean; children: ComponentChildren }) {
  return (
    <button type="button" class="chip" aria-pressed={pressed} onClick={() => runCommand(id)}>
      {children}
    </button>
  );
}

function FilterChip({ part, code, words }: { part: FilterPart; code: number; words: string }) {
  const count = waterfall.counts.value[part][code];
  const pressed = ((waterfall.filter.value[part] >> code) & 1) === 1;
  if (count === 0 && !pressed) return null;
  return (
    <button type="button" class="chip" aria-pressed={pressed} onClick={() => waterfall.toggleFilter(part, code)}>
      {words} {formatCount(count)}
    </button>
  );
}

function hitWords(): string {
  const { found, count, state } = hits.value;
  const run = waterfall.shown.value?.run;
  if (query.value === '' || !run) return '';
  let here = 0;
  let place = 0;
  for (let step = run.firstStep; step < run.firstStep + run.stepCount; step++) {
    here += found[step];
    if (found[step] && step === selectedStep.value) place = here;
  }
  const elsewhere = count > here ? `\n${formatCount(count - here)} in other runs` : '';
  if (state !== 'done') return `${formatCount(here)} so far${state === 'running' ? '…' : ', stopped'}${elsewhere}`;
  if (here === 0) return elsewhere ? `None here${elsewhere}` : 'No matches';
  return (place ? `${formatCount(place)} of ${formatCount(here)}` : plural(here, 'match', 'matches')) + elsewhere;
}

function clearSearch(): void {
  searchFor('');
  focusSoon('search');
}

function Search() {
  const words = hitWords();
  // Only the final count is worth hearing.
  const count = hits.value.state === 'running' ? '' : words;
  useLayoutEffect(() => {
    if (count) narrate('count', `${count.replace('\n', ', ')}.`);
  }, [count]);
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent) => {
    if (key === 'Enter') runCommand(shiftKey ? 'previous-hit' : 'next-hit');
    if (key === 'ArrowDown' || (key === 'Escape' && query.value === '')) focusSoon('waterfall');
    if (key === 'Escape') searchFor('');
  };
  return (
    <div class="search">
      <input
        id="search"
        type="search"
        aria-label="Search steps"
        placeholder="Search names, inputs, outputs"
        autocomplete="off"
        spellcheck={false}
        value={query.value}
        onInput={({ currentTarget }) => searchFor(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span
        class="search-status"
        role="status"
        aria-live="off"
        data-done={query.value !== '' && hits.value.state === 'done' ? 'true' : undefined}
      >
        {words}
      </span>
      {query.value === '' ? (
        characterKeys.value && <kbd class="wide-only">/</kbd>
      ) : (
        <>
          <button type="button" aria-label="Previous match" onClick={() => runCommand('previous-hit')}>
            <ChevronUp aria-hidden="true" />
          </button>
          <button type="button" aria-label="Next match" onClick={() => runCommand('next-hit')}>
            <ChevronDown aria-hidden="true" />
          </button>
          <button type="button" aria-label="Clear the search" onClick={clearSearch}>
            <X aria-hidden="true" />
          </button>
        </>
      )}
    </div>
  );
}

const FILTER_GROUPS: [string, FilterPart, string[]][] = [
  ['Kind', 'kinds', KINDS.map((kind) => (kind === 'other' ? 'Other' : KIND_WORDS[kind]))],
  ['Status', 'statuses', STATUSES.map((status) => capitalised(STATUS_WORDS[status]))],
  ['Phase', 'phases', PHASES.map((phase) => PHASE_WORDS[phase])],
];

function MoreOptions() {
  const { box, open, setOpen } = usePopup();
  return (
    <div class="popup-box" ref={box}>
      <button
        type="button"
        class="button icon"
        aria-label="Filters, levels and zoom"
        title="Filters, levels and zoom"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <SlidersHorizontal aria-hidden="true" />
      </button>
      {open && (
        <div class="popup options">
          {FILTER_GROUPS.map(([title, part, words]) => (
            <fieldset key={part}>
              <legend>{title}</legend>
              {words.map((word, code) => (
                <FilterChip key={word} part={part} code={code} words={word} />
              ))}
            </fieldset>
          ))}
          <label>
            Lasting at least{' '}
            <input
              class="field"
              type="number"
              min="0"
              value={waterfall.filter.value.minMs || ''}
              onInput={({ currentTarget }) =>
                waterfall.changeFilter({ minMs: Math.max(0, currentTarget.valueAsNumber || 0) })
              }
            />{' '}
            ms
          </label>
          <fieldset>
            <legend>Levels</legend>
            <CommandChip id="collapse-all">Collapse all</CommandChip>
            {[2, 3, 4].map((levels) => (
              <CommandChip key={levels} id={`levels-${levels}`}>
                {levels}
              </CommandChip>
            ))}
            <CommandChip id="expand-all">Expand all</CommandChip>
          </fieldset>
          <fieldset>
            <legend>Zoom</legend>
            <CommandChip id="zoom-in">In</CommandChip>
            <CommandChip id="zoom-out">Out</CommandChip>
            <CommandChip id="zoom-step">To the step</CommandChip>
            <CommandChip id="pan-left">Earlier</CommandChip>
            <CommandChip id="pan-right">Later</CommandChip>
          </fieldset>
        </div>
      )}
    </div>
  );
}
