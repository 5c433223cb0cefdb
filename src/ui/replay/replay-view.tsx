import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { formatCount, formatDuration, plural } from '../../model/format.ts';
import { describeBeat, describeRun, type Replay } from '../../model/replay.ts';
import { clamp } from '../../model/replay-layout.ts';
import type { RunSummary } from '../../model/run.ts';
import { attempt } from '../../state/notices.ts';
import { currentRun, selectedStep, selectStep } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { Film, Pause, Play, SkipBack, SkipForward } from '../common/icons.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { saveGif } from './save-gif.ts';
import { Stage } from './stage.tsx';
import './replay.css';

const SPEEDS = [0.5, 1, 2, 4, 8];
const TRAVEL_MS = 600;
const REST_MS = { bare: 250, plain: 900, failure: 1800 };
/** The place before the first beat. There, and after the last, the whole run is shown. */
const START = -1;

const speed = signal(1);
const foldLoops = signal(true);

export function ReplayView() {
  const run = currentRun.value;
  return run ? <RunReplay key={run.serial} run={run} /> : null;
}

function RunReplay({ run }: { run: RunSummary }) {
  const fold = foldLoops.value;
  const inputs = [run.index, fold];
  const map = useQuery((engine) => engine.replay.map(run.index, fold), inputs);
  const previews = useQuery((engine) => engine.replay.previews(run.index, fold), inputs);
  return (
    <div class="replay" aria-busy={map.pending || previews.pending}>
      <Answer query={map}>
        {(replay) =>
          replay.beats.length === 0 ? (
            <p class="waiting">This run has no calls to replay.</p>
          ) : (
            <Player run={run} replay={replay} previews={(!map.pending && !previews.pending && previews.value) || []} />
          )
        }
      </Answer>
    </div>
  );
}

function Player({ run, replay, previews }: { run: RunSummary; replay: Replay; previews: string[] }) {
  const { beats, beatOfStep, stretches } = replay;
  const end = beats.length;
  const selected = selectedStep.value;
  const [cue, setCue] = useState({ at: START, selected: Number.NaN, replay });
  const [playing, setPlaying] = useState(false);
  // A step that was selected elsewhere wins over the place that the player had reached.
  const at =
    cue.selected === selected && cue.replay === replay ? cue.at : (beatOfStep[selected - run.firstStep] ?? START);
  const beat = at >= 0 ? beats.at(at) : undefined;
  const preview = previews[at] ?? '';

  const goTo = (wanted: number) => {
    const at = clamp(wanted, START, end);
    if (beats[at]) selectStep(beats[at].step);
    setCue({ at, selected: selectedStep.value, replay });
  };
  const stepTo = (wanted: number) => {
    setPlaying(false);
    goTo(wanted);
  };
  const stepToNext = (fits: (beat: Replay['beats'][number]) => boolean) => {
    const places = [...beats.keys()].filter((place) => fits(beats[place]));
    if (places.length > 0) stepTo(places.find((place) => place > at) ?? places[0]);
  };
  const toggle = () => {
    // A file opens on its failure, and what there is to play is how it came to that.
    const landed = cue.at !== at && beat?.move === 'failure';
    if (!playing && (!beat || at === end - 1 || landed)) goTo(0);
    setPlaying(!playing);
  };
  const changeSpeed = (by: number) => {
    speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + by] ?? speed.value;
  };

  useEffect(() => {
    if (!playing) return;
    if (!beat) return setPlaying(false);
    const rest = REST_MS[beat.move === 'failure' ? 'failure' : preview ? 'plain' : 'bare'];
    const timer = setTimeout(() => goTo(at + 1), (TRAVEL_MS + rest) / speed.value);
    return () => clearTimeout(timer);
  }, [playing, at, replay, speed.value]);

  const onKeyDown = (event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches('select')) return;
    const actions: Record<string, (() => void) | undefined> = {
      ' ': target.matches('button') ? undefined : toggle,
      ArrowLeft: () => stepTo(at - 1),
      ArrowRight: () => stepTo(at + 1),
      Home: () => stepTo(START),
      End: () => stepTo(end),
      '-': () => changeSpeed(-1),
      '+': () => changeSpeed(1),
      '=': () => changeSpeed(1),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  const failures = [...beats.keys()].filter((place) => beats[place].move === 'failure');
  const caption = beat ? describeBeat(replay, beat) : describeRun(replay.run);
  const place = beat ? `${formatCount(at + 1)} of ${formatCount(end)}` : at === START ? 'Start' : 'End';
  const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside
    <div class="replay-player" onKeyDown={onKeyDown}>
      <div class="replay-controls">
        <button type="button" class="button primary replay-play" onClick={toggle}>
          {playing ? <Pause /> : <Play />}
          {playing ? 'Pause' : 'Play'}
        </button>
        <button
          type="button"
          class="button icon"
          aria-label="Previous step"
          title="Previous step (←)"
          onClick={() => stepTo(at - 1)}
        >
          <SkipBack />
        </button>
        <button
          type="button"
          class="button icon"
          aria-label="Next step"
          title="Next step (→)"
          onClick={() => stepTo(at + 1)}
        >
          <SkipForward />
        </button>
        <div class="replay-scrubber">
          <input
            type="range"
            aria-label="Replay position"
            aria-valuetext={place}
            min={0}
            max={end + 1}
            value={at + 1}
            onInput={(event) => stepTo(event.currentTarget.valueAsNumber - 1)}
          />
          {failures.map((failure) => (
            <i key={failure} style={{ '--at': `${(failure + 1) / (end + 1)}` }} />
          ))}
        </div>
        <select
          class="field"
          aria-label="Speed"
          value={speed.value}
          onChange={(event) => {
            speed.value = Number(event.currentTarget.value);
          }}
        >
          {SPEEDS.map((option) => (
            <option key={option} value={option}>{`${option}×`}</option>
          ))}
        </select>
      </div>
      <Stage
        replay={replay}
        beat={at}
        preview={preview}
        travelMs={still || !beat ? 0 : TRAVEL_MS / speed.value}
        onPick={(node) => stepToNext(({ callee }) => callee === node)}
      />
      {/* Playing is too fast to listen to, so the caption is read out when it stops or steps. */}
      <div
        class="replay-caption"
        role="status"
        aria-label="Replay caption"
        aria-atomic="true"
        aria-live={playing ? 'off' : 'polite'}
      >
        <p>
          <strong class={beat?.move === 'failure' ? 'outcome-failed' : ''}>
            <TraceText text={caption} />
          </strong>{' '}
          <span class="muted">
            {place}
            {beat && beat.atMs >= 0 && ` · at ${formatDuration(beat.atMs)}`}
          </span>
        </p>
        <p class="muted">
          {beat && beat.count > 1 && preview && 'The first: '}
          {beat ? (
            <TraceText text={preview || (previews.length ? 'No text is recorded.' : '')} />
          ) : (
            'Play the run, or step through it with the arrow keys.'
          )}
        </p>
      </div>
      <div class="replay-options">
        {failures.length > 0 && (
          <button type="button" class="chip" onClick={() => stepToNext(({ move }) => move === 'failure')}>
            Next failure
          </button>
        )}
        <button
          type="button"
          class="chip"
          aria-pressed={foldLoops.value}
          onClick={() => {
            foldLoops.value = !foldLoops.value;
          }}
        >
          Fold loops
        </button>
        <button type="button" class="chip" onClick={() => attempt(saveGif)}>
          <Film /> Save as GIF
        </button>
        {stretches > 0 && (
          <p class="muted">
            Aggregated: {plural(run.stepCount, 'step')} in {plural(stretches, 'stretch', 'stretches')}. Like calls
            within a stretch are added up.
          </p>
        )}
      </div>
    </div>
  );
}
