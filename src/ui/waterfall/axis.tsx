import { formatDuration } from '../../model/format.ts';
import { formatTick, ticksOf } from '../../model/time-scale.ts';
import { timeScale, zoom } from '../../state/zoom.ts';

const TICK_SPACING_PX = 76;
const LABEL_PX = 46;

/** Where a point of the line lies in the view, in percent, kept just outside it when it is far off. */
export function percentInView(at: number): number {
  const { from, to } = zoom.value;
  return Math.max(-2, Math.min(102, ((at - from) / (to - from)) * 100));
}

function ticksInView(widthPx: number) {
  return timeScale.value ? ticksOf(timeScale.value, zoom.value, Math.max(3, widthPx / TICK_SPACING_PX)) : [];
}

function gapsInView() {
  const gaps = timeScale.value?.stretches.filter(({ idle }) => idle) ?? [];
  return gaps
    .map(({ from, to, startMs, endMs }) => ({
      words: `${formatDuration(endMs - startMs)} idle`,
      left: percentInView(from),
      width: percentInView(to) - percentInView(from),
    }))
    .filter(({ width }) => width > 0);
}

export function Axis({ widthPx }: { widthPx: number }) {
  const labelWidth = (LABEL_PX / widthPx) * 100;
  const limits = [...gapsInView().map(({ left }) => left), 100];
  const hasRoom = (left: number) => left < 1 || limits.every((limit) => limit < left || limit > left + labelWidth);
  return (
    <>
      {ticksInView(widthPx)
        .filter(({ at }) => hasRoom(percentInView(at)))
        .map(({ ms, at, stepMs }) => (
          <span key={ms} style={{ left: `${percentInView(at)}%` }}>
            {formatTick(ms, stepMs)}
          </span>
        ))}
      {gapsInView().map(({ words, left, width }) => (
        <span key={left} class="gap" title={words} style={{ left: `${left}%`, width: `${width}%` }} />
      ))}
    </>
  );
}

export function GridLines({ widthPx }: { widthPx: number }) {
  return (
    <>
      {ticksInView(widthPx).map(({ ms, at }) => (
        <span key={ms} style={{ left: `${percentInView(at)}%` }} />
      ))}
      {gapsInView().map(({ words, left, width }) => (
        <span key={`gap${left}`} class="gap" data-words={words} style={{ left: `${left}%`, width: `${width}%` }} />
      ))}
    </>
  );
}
