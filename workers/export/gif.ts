// A replay as a short loop: the scene of the Replay tab between a title and a caption.
import { formatCount, plural } from '../../src/model/format.ts';
import { describeBeat, describeRun, type Ink, type Replay, type Theme } from '../../src/model/replay.ts';
import { layOut } from '../../src/model/replay-layout.ts';
import { createPen, type Pen } from '../../src/model/replay-pen.ts';
import { drawScene, inkOfBeat, type Moment } from '../../src/model/replay-scene.ts';
import type { Outcome } from '../../src/model/run.ts';
import { readPreviews } from '../analyze/replay/preview.ts';
import type { Tick, TraceView } from '../session/context.ts';
import { createFrameWriter } from './gif-frames.ts';
import { pickHighlights } from './gif-highlights.ts';

const MOST_BYTES = 4_800_000;
const MOST_BEATS = 24;
/** Frames in which a spark travels. When the file outgrows its limit, the next number is tried. */
const TRAVEL_FRAMES = [12, 4, 0];
const TRAVEL_MS = 360;
const REST_MS = { bare: 200, plain: 700, failure: 1600, whole: 2400 };

/** The layout is drawn a little enlarged, to stay legible in a feed. */
const SCALE = 1.2;
const WIDTH = 800;
const HEAD = 62;
const FOOT = 58;
const SCENE_HEIGHT = 430;
const INSET = 20;

const OUTCOME_INKS: Record<Outcome, Ink> = { failed: 'bad', incomplete: 'muted', recovered: 'warn', ok: 'good' };

interface Film {
  replay: Replay;
  shown: number[];
  /** What was done to the text. */
  stamp: string;
  /** How the run ended, in a sentence. */
  ending: string;
}

export async function writeGif(
  view: TraceView,
  replay: Replay,
  ending: string,
  theme: Theme,
  tick: Tick,
): Promise<Blob> {
  if (typeof OffscreenCanvas === 'undefined') throw new Error('This browser cannot draw a GIF. Try a newer one.');
  const shown = pickHighlights(replay.beats, MOST_BEATS);
  const beats = shown.map((beat) => replay.beats[beat]);
  const previews = await readPreviews(view, beats, () => tick(0));
  const stamp = view.mode === 'structure' ? 'Redacted: structure only' : 'Secrets redacted';
  const film: Film = { replay, shown, stamp, ending };

  const layout = layOut(replay, WIDTH, SCENE_HEIGHT);
  const [width, height] = [WIDTH, HEAD + layout.height + FOOT].map((length) => Math.floor(length * SCALE));
  const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!canvas) throw new Error('The browser gave no canvas to draw the GIF on. Close some tabs and try again.');
  const pen = createPen(canvas, theme);

  for (const travelFrames of TRAVEL_FRAMES) {
    // The whole run comes first, since that frame is the still that sites show.
    const frames: [Moment, number][] = [[{ beat: -1, progress: 1, preview: '' }, REST_MS.whole]];
    shown.forEach((beat, index) => {
      const preview = previews[index];
      for (let frame = 1; frame <= travelFrames; frame++) {
        frames.push([{ beat, progress: frame / (travelFrames + 1), preview }, TRAVEL_MS / travelFrames]);
      }
      frames.push([
        { beat, progress: 1, preview },
        REST_MS[beats[index].move === 'failure' ? 'failure' : preview ? 'plain' : 'bare'],
      ]);
    });

    const writer = createFrameWriter(width, height, theme);
    for (const [index, [moment, delay]] of frames.entries()) {
      canvas.setTransform(SCALE, 0, 0, SCALE, 0, 0);
      pen.box({ x: 0, y: 0, width, height }, 0, pen.colour('bg'));
      drawHead(pen, film);
      canvas.translate(0, HEAD);
      drawScene(pen, replay, layout, moment);
      canvas.translate(0, layout.height);
      drawFoot(pen, film, moment);
      writer.write(canvas.getImageData(0, 0, width, height), delay);
      if (writer.size() > MOST_BYTES) break;
      await tick(index / frames.length);
    }
    if (writer.size() <= MOST_BYTES) return writer.finish();
  }
  throw new Error('This run makes a GIF of over 5 MB. Export the HTML report instead.');
}

function drawHead(pen: Pen, { replay: { run }, stamp }: Film): void {
  const brand = pen.wrap('Tracefall', { ink: 'text', size: 14, weight: 600 }, WIDTH);
  const left = WIDTH - INSET - brand.width;
  pen.write(brand, left, 16);
  (['accent', 'kind-model', 'kind-tool'] as const).forEach((ink, bar) => {
    pen.box({ x: left - 25 + bar * 4, y: 19 + bar * 5, width: 10, height: 3.5 }, 2, pen.colour(ink));
  });
  const note = pen.wrap(stamp, { ink: 'muted', size: 12 }, WIDTH);
  pen.write(note, WIDTH - INSET - note.width, 40);
  const room = WIDTH - 3 * INSET - Math.max(note.width, brand.width + 25);
  pen.write(pen.wrap(run.name, { ink: 'text', size: 18, weight: 700 }, room), INSET, 13);
  pen.dot({ x: INSET + 4, y: 49 }, 4, pen.colour(OUTCOME_INKS[run.outcome]));
  pen.write(pen.wrap(describeRun(run), { ink: 'muted', size: 12 }, room), INSET + 14, 40);
}

function drawFoot(pen: Pen, { replay, shown, ending }: Film, moment: Moment): void {
  const { beats, run, stretches } = replay;
  const cut = shown.length < beats.length ? `Highlights: ${shown.length} of ${formatCount(beats.length)} moves` : '';
  const notes = [stretches ? `${plural(run.stepCount, 'step')}, aggregated` : '', cut].filter(Boolean).join(' · ');
  const note = pen.wrap(notes, { ink: 'muted', size: 11 }, WIDTH);
  pen.write(note, WIDTH - INSET - note.width, 6);

  const beat = moment.beat < 0 ? undefined : beats[moment.beat];
  const failed = beat ? beat.move === 'failure' : run.outcome === 'failed';
  const caption = beat ? describeBeat(replay, beat) : ending;
  pen.write(
    pen.wrap(caption, { ink: failed ? 'bad' : 'text', size: 15, weight: 600 }, WIDTH - 3 * INSET - note.width),
    INSET,
    3,
  );

  const pitch = (WIDTH - 2 * INSET + 3) / shown.length;
  shown.forEach((index, place) => {
    const ink = !beat || index <= moment.beat ? inkOfBeat(replay, beats[index]) : 'line';
    pen.box({ x: INSET + place * pitch, y: 35, width: pitch - 3, height: 5 }, 2.5, pen.colour(ink));
  });
}
