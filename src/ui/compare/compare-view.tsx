import { effect, signal } from '@preact/signals';
import { Fragment } from 'preact';
import { useRef } from 'preact/hooks';
import { plural, shorten } from '../../model/format.ts';
import { OUTCOME_WORDS, type RunSummary } from '../../model/run.ts';
import type { StepIndex } from '../../model/step.ts';
import { FORMAT_NAMES } from '../../state/formats.ts';
import { chooseFiles } from '../../state/open.ts';
import { currentRun, engine, overview, runs, showSteps } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { ArrowLeftRight, FilePlus } from '../common/icons.tsx';
import { AlignedSteps } from './aligned-steps.tsx';
import { defaultPair, likeliestPartner } from './pair.ts';
import { Totals } from './totals.tsx';
import './compare.css';

/** A longer list would freeze the page. Each list offers the runs around its own and around the one being viewed. */
const OPTIONS_EACH_WAY = 250;

/** The serials of runs A and B, and of the run in view when they were picked. Viewing any other run starts afresh. */
const picked = signal<number[]>([]);
/** While a file is being added: the run to compare it with, and the runs that are not new. */
let awaited: { base: RunSummary; known: Set<number> } | undefined;

effect(() => {
  if (engine.value) picked.value = [];
  awaited = undefined;
});

effect(() => {
  const open = overview.value?.complete ? runs.value : [];
  const partner =
    awaited &&
    likeliestPartner(
      awaited.base,
      open.filter(({ serial }) => !awaited?.known.has(serial)),
    );
  if (!awaited || !partner) return;
  picked.value = [awaited.base.serial, partner.serial];
  awaited = undefined;
});

export function CompareView() {
  const run = currentRun.value;
  if (!run) return null;
  const chosen = picked.value.flatMap((serial) => runs.value.find((open) => open.serial === serial) ?? []);
  const [a, b] = chosen.length >= 2 && chosen.includes(run) ? chosen : defaultPair(run, runs.value);
  const addFile = (
    <button
      type="button"
      class={b ? 'button' : 'button primary'}
      onClick={() => {
        awaited = { base: run, known: new Set(runs.value.map(({ serial }) => serial)) };
        chooseFiles('add');
      }}
    >
      <FilePlus /> Add a file…
    </button>
  );
  if (!b) {
    return (
      <div class="compare-empty">
        <h2>Compare this run with another</h2>
        <p class="muted">Add a second trace, in any format, to see where the two part and what changed.</p>
        {addFile}
      </div>
    );
  }
  const pick = (first: RunSummary, second: RunSummary) => {
    picked.value = [first.serial, second.serial, run.serial];
  };
  return (
    <div class="compare">
      <div class="compare-pickers">
        <RunPicker side="A" run={a} onPick={(next) => pick(next, next === b ? a : b)} />
        <button
          type="button"
          class="button icon"
          aria-label="Swap the runs"
          title="Swap the runs"
          onClick={() => pick(b, a)}
        >
          <ArrowLeftRight />
        </button>
        <RunPicker side="B" run={b} onPick={(next) => pick(next === a ? b : a, next)} />
        {addFile}
      </div>
      {/* A new overview numbers the steps afresh. */}
      <Fragment key={overview.value}>
        <Compared
          key={`${a.serial} ${b.serial}`}
          a={a}
          b={b}
          onShow={(step) => {
            pick(a, b);
            showSteps([step]);
          }}
        />
      </Fragment>
    </div>
  );
}

function RunPicker({ side, run, onPick }: { side: string; run: RunSummary; onPick(run: RunSummary): void }) {
  const centres = [run.index, currentRun.value?.index ?? 0];
  const offered = runs.value.filter(({ index }) =>
    centres.some((centre) => Math.abs(index - centre) <= OPTIONS_EACH_WAY),
  );
  const mixed = offered.some(({ format }) => format !== run.format);
  return (
    <label>
      <b aria-hidden="true">{side}</b>
      <select
        class="field"
        aria-label={`Run ${side}`}
        value={run.index}
        onChange={(event) => onPick(runs.value[Number(event.currentTarget.value)])}
      >
        {offered.map(({ index, name, outcome, stepCount, format }) => (
          <option key={index} value={index}>
            {`${index + 1}. ${shorten(name, 50)} · ${OUTCOME_WORDS[outcome]} · ${plural(stepCount, 'step')}`}
            {mixed && ` · ${FORMAT_NAMES[format]}`}
          </option>
        ))}
      </select>
    </label>
  );
}

function Compared({ a, b, onShow }: { a: RunSummary; b: RunSummary; onShow(step: StepIndex): void }) {
  const asked = useQuery((remote) => remote.compare.align(a.index, b.index), []);
  // A comparison holds no text, so it and the user's place in it can outlast a change of redaction.
  const kept = useRef(asked.value);
  kept.current ??= asked.value;
  const query = { ...asked, value: kept.current };
  return (
    <>
      <Totals a={a} b={b} spent={query.value?.spent} />
      <Answer query={query}>{(comparison) => <AlignedSteps comparison={comparison} onShow={onShow} />}</Answer>
    </>
  );
}
