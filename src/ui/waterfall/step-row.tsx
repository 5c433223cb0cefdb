// biome-ignore-all lint/a11y: focus and keys stay on the treegrid, whose rows are placed absolutely

import type { StepText } from '../../model/engine.ts';
import { formatDuration, shorten } from '../../model/format.ts';
import { Row, type Rows } from '../../model/rows.ts';
import {
  durationOf,
  Flag,
  isFailure,
  isFailureOrigin,
  KINDS,
  Result,
  STATUS_WORDS,
  STATUSES,
  Status,
  type StepColumns,
  type StepIndex,
} from '../../model/step.ts';
import { focusSoon } from '../../state/dialogs.ts';
import { diagnosis } from '../../state/landing.ts';
import { hits } from '../../state/search.ts';
import { selectRow, toggleRow } from '../../state/waterfall.ts';
import { timeScale, zoomToSelected } from '../../state/zoom.ts';
import { ChevronRight } from '../common/icons.tsx';
import { KindBadge } from '../common/marks.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { percentInView } from './axis.tsx';

interface StepRowProps {
  steps: StepColumns;
  rows: Rows;
  row: number;
  text: StepText | undefined;
  selected: boolean;
  topPx: number;
  indentPx: number;
}

const LONGEST_NAME = 300;

export function StepRow({ steps, rows, row, text, selected, topPx, indentPx }: StepRowProps) {
  const step = rows.steps[row];
  const state = rows.state[row];
  const note = noteOf(steps, step);
  const [name, aside] = wordsOf(text, (steps.flags[step] & Flag.plumbing) !== 0).map((words) =>
    shorten(words, LONGEST_NAME),
  );
  const expanded = state & Row.parent ? !(state & Row.collapsed) : undefined;
  // Left to inherit it, Firefox keeps a cell selected after its row no longer is, and Orca reads out the wrong step.
  const cell = { role: 'gridcell', 'aria-selected': selected } as const;
  const inferred = steps.flags[step] & Flag.inferredTime;
  return (
    <div
      id={`step-${step}`}
      class={`row${state & Row.context ? ' context' : ''}`}
      role="row"
      aria-level={rows.level[row]}
      aria-rowindex={row + 1}
      aria-posinset={rows.position[row]}
      aria-setsize={rows.childCount[rows.parentRow[row] + 1]}
      aria-expanded={expanded}
      aria-selected={selected}
      style={{ top: `${topPx}px` }}
      onClick={({ detail }) => {
        // On a phone the details are out of sight, and a second tap goes there.
        if (selected && detail === 1 && innerWidth < 860) focusSoon('step-details');
        selectRow(row);
      }}
      onDblClick={zoomToSelected}
    >
      {/* Orca looks for a change of state in the cells. */}
      <div class="row-name" {...cell} aria-expanded={expanded} style={{ paddingLeft: `${indentPx + 6}px` }}>
        <span
          class="twisty"
          onClick={(event) => {
            event.stopPropagation();
            toggleRow(row);
          }}
          onDblClick={(event) => event.stopPropagation()}
        >
          {state & Row.parent ? <ChevronRight aria-hidden="true" /> : null}
        </span>
        <KindBadge kind={KINDS[steps.kind[step]]} />
        <span class="ellipsis" title={name}>
          <TraceText text={name} />
          {aside && (
            <span class="row-aside">
              {' '}
              <TraceText text={aside} />
            </span>
          )}
        </span>
        {note && (
          <span class={`row-note ${note.tone}`}>
            <span aria-hidden="true">{NOTE_SIGNS[note.tone]}</span> <span>{note.words}</span>
          </span>
        )}
        {hits.value.found[step] === 1 && <span class="row-hit">match</span>}
      </div>
      <div class="row-time" {...cell} title={inferred ? 'Inferred from neighbouring records' : undefined}>
        {inferred && !Number.isNaN(durationOf(steps, step)) ? '≈ ' : ''}
        {formatDuration(durationOf(steps, step))}
      </div>
      <Bar steps={steps} step={step} cell={cell} />
    </div>
  );
}

/** What a row is called, and what stands beside that. A label such as "Turn 2" says its name already. */
function wordsOf(
  { name, label, model }: StepText = { name: '', label: '', model: '' },
  plumbing = false,
): [string, string] {
  if (!name.includes(model)) return [name, model];
  if (label === name) return [name, ''];
  if (label.toLowerCase().startsWith(`${name.toLowerCase()} `)) return [label, ''];
  // A framework's own name for a step says less than its label.
  return plumbing && label ? [label, name] : [name, label];
}

const NOTE_SIGNS = { bad: '✕', warn: '!', quiet: '○' };

function noteOf(steps: StepColumns, step: StepIndex): { words: string; tone: keyof typeof NOTE_SIGNS } | null {
  const [status, result, flags] = [steps.status[step], steps.result[step], steps.flags[step]];
  if (diagnosis.value?.step === step && diagnosis.value.cause !== 'cut-off')
    return { words: 'root cause', tone: 'bad' };
  if (isFailure(steps, step)) return { words: status === Status.error ? 'failed' : 'rejected', tone: 'bad' };
  if (status !== Status.ok) return { words: STATUS_WORDS[STATUSES[status]], tone: 'quiet' };
  if (result === Result.invalid) return { words: 'bad result', tone: 'warn' };
  if (result === Result.empty) return { words: 'empty', tone: 'warn' };
  if (result === Result.partial || flags & Flag.outputCutOff) return { words: 'partial', tone: 'warn' };
  if (flags & Flag.orphan) return { words: 'no parent', tone: 'quiet' };
  return flags & Flag.outsideParent ? { words: 'outside parent', tone: 'quiet' } : null;
}

function Bar({ steps, step, cell }: { steps: StepColumns; step: StepIndex; cell: object }) {
  const scale = timeScale.value;
  const startMs = steps.startMs[step];
  if (!scale || Number.isNaN(startMs)) return <div class="row-bar" {...cell} aria-label="start unknown" />;
  const running = Number.isNaN(steps.endMs[step]) && steps.status[step] !== Status.ok;
  const left = percentInView(scale.place(startMs));
  const right = running ? percentInView(1) : percentInView(scale.place(steps.endMs[step])) || left;
  const classes = [
    'bar',
    steps.size[step] > 1 && 'holds',
    running && 'open',
    steps.flags[step] & Flag.inferredTime && 'inferred',
  ];
  return (
    <div class="row-bar" {...cell} aria-label={`starts at ${formatDuration(startMs - scale.startMs)}`}>
      <span
        class={classes.filter(Boolean).join(' ')}
        style={{
          left: left > 100 ? '102%' : `min(${left}%, 100% - 3px)`,
          width: `${right - left}%`,
          '--bar': isFailureOrigin(steps, step) ? 'var(--bad)' : `var(--kind-${KINDS[steps.kind[step]]})`,
        }}
      />
    </div>
  );
}
