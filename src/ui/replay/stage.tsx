import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Replay } from '../../model/replay.ts';
import { layOut } from '../../model/replay-layout.ts';
import { createPen } from '../../model/replay-pen.ts';
import { drawScene } from '../../model/replay-scene.ts';
import { readTheme } from './theme.ts';

interface StageProps {
  replay: Replay;
  beat: number;
  preview: string;
  /** How long the spark takes to arrive. */
  travelMs: number;
  onPick(node: number): void;
}

/** Below this, a crowded map makes the tab scroll instead of shrinking further. */
const SMALLEST_SCALE = 0.75;

export function Stage({ replay, beat, preview, travelMs, onPick }: StageProps) {
  const frame = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const [theme, setTheme] = useState(readTheme);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect));
    if (frame.current) observer.observe(frame.current);
    const repaint = () => setTheme(readTheme());
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.addEventListener('change', repaint);
    const themeSwitch = new MutationObserver(repaint);
    themeSwitch.observe(document.documentElement, { attributes: true });
    return () => {
      observer.disconnect();
      themeSwitch.disconnect();
      scheme.removeEventListener('change', repaint);
    };
  }, []);

  const { layout, scale, leastHeight } = useMemo(() => {
    const needed = layOut(replay, room.width, room.height).height;
    const scale = Math.max(SMALLEST_SCALE, room.height / needed);
    const leastHeight = room.width && layOut(replay, room.width / SMALLEST_SCALE, 0).height * SMALLEST_SCALE;
    return { scale, leastHeight, layout: layOut(replay, room.width / scale, room.height / scale) };
  }, [replay, room]);

  const leftAt = useMemo(() => performance.now(), [beat]);
  useEffect(() => {
    const element = canvas.current;
    const context = element?.getContext('2d');
    if (!element || !context || room.width === 0) return;
    const pixels = scale * devicePixelRatio;
    element.width = Math.round(layout.width * pixels);
    element.height = Math.floor(layout.height * pixels);
    context.scale(pixels, pixels);
    const pen = createPen(context, theme);
    let request = 0;
    const draw = () => {
      const progress = travelMs ? Math.min(1, (performance.now() - leftAt) / travelMs) : 1;
      drawScene(pen, replay, layout, { beat, progress, preview });
      if (progress < 1) request = requestAnimationFrame(draw);
    };
    draw();
    return () => cancelAnimationFrame(request);
  }, [layout, theme, beat, preview]);

  const nodeAt = ({ offsetX, offsetY }: MouseEvent) =>
    layout.nodes.findIndex(({ x, y, width, height }) => {
      const [right, down] = [offsetX / scale - x, offsetY / scale - y];
      return right >= 0 && right <= width && down >= 0 && down <= height;
    });

  return (
    // A click on the map gives it focus, so that the player's keys work from there.
    <section
      ref={frame}
      class="replay-stage"
      aria-label="Replay map"
      tabIndex={-1}
      style={{ minHeight: `${leastHeight}px` }}
    >
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Map of the run: ${replay.nodes.map(({ name }) => name).join(', ')}`}
        onClick={(event) => onPick(nodeAt(event))}
        onMouseMove={(event) => {
          const node = replay.nodes[nodeAt(event)];
          event.currentTarget.title = node?.name ?? '';
          event.currentTarget.style.cursor = node ? 'pointer' : '';
        }}
      />
    </section>
  );
}
