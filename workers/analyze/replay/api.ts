import { kept } from '../../../src/model/maps.ts';
import type { Replay, ReplayApi } from '../../../src/model/replay.ts';
import type { RunIndex } from '../../../src/model/run.ts';
import { writeGif } from '../../export/gif.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { verdictOf } from '../diagnosis/verdict.ts';
import { buildReplay } from './build-replay.ts';
import { previewLine, readPreviews } from './preview.ts';

const HEADLINE_LENGTH = 200;

export function createReplayApi(context: Context): ReplayApi {
  // The page asks for the map and its previews together.
  const underWay = new WeakMap<TraceView, Map<string, Promise<Replay>>>();
  const mapOf = (view: TraceView, run: RunIndex, foldLoops: boolean): Promise<Replay> => {
    const maps = kept(underWay, view, () => new Map());
    const key = `${run} ${foldLoops}`;
    return kept(maps, key, () =>
      context
        .task('Mapping the run', (tick) => buildReplay(view, run, foldLoops, tick))
        .finally(() => maps.delete(key)),
    );
  };
  return {
    map: (run, foldLoops) => mapOf(context.screen(), run, foldLoops),
    async previews(run, foldLoops) {
      const view = context.screen();
      const { beats } = await mapOf(view, run, foldLoops);
      return context.task('Reading the calls', (tick) => readPreviews(view, beats, tick));
    },
    async gif(run, theme) {
      const view = await context.share();
      const replay = await mapOf(view, run, true);
      const { headline } = await verdictOf(context.raw(), view, view.trace.runs[run]);
      const ending = previewLine(headline, HEADLINE_LENGTH);
      const blob = await context.task('Making the GIF', (tick) => writeGif(view, replay, ending, theme, tick));
      return { name: 'tracefall-replay.redacted.gif', blob };
    },
  };
}
