import { signal } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { focusViewIfIdle } from '../../state/dialogs.ts';
import { isZoomed, resetZoom } from '../../state/zoom.ts';
import { Splitter } from '../common/splitter.tsx';
import { Axis, GridLines } from './axis.tsx';
import { useGestures } from './gestures.ts';
import { Minimap } from './minimap.tsx';
import { Toolbar } from './toolbar.tsx';
import { Tree } from './tree.tsx';
import './waterfall.css';

const NARROWEST_NAMES_PX = 150;
const NARROWEST_BARS_PX = 90;

/** The name and time columns together. It follows the pane until the user sets it. */
const namesWidth = signal(0);
let fittedWidth = 0;

function leaveZoom(): void {
  resetZoom();
  focusViewIfIdle();
}

export function WaterfallView() {
  const box = useRef<HTMLDivElement>(null);
  const axis = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useGestures(box, axis);
  useLayoutEffect(() => {
    const fit = () => {
      const whole = box.current?.clientWidth ?? 0;
      if (namesWidth.value === fittedWidth)
        namesWidth.value = fittedWidth = Math.round(Math.min(480, Math.max(whole * 0.46, 250)));
      setWidth(whole);
    };
    const observer = new ResizeObserver(fit);
    if (box.current) observer.observe(box.current);
    fit();
    return () => observer.disconnect();
  }, []);

  const widest = Math.max(NARROWEST_NAMES_PX, width - NARROWEST_BARS_PX);
  const names = Math.min(namesWidth.value, widest);
  return (
    <>
      <Toolbar />
      <Minimap />
      <div class="waterfall" ref={box} style={{ '--names-width': `${names}px` }}>
        <div class="waterfall-head">
          <div class="waterfall-titles">
            <span aria-hidden="true">Step</span>
            {isZoomed.value && (
              <button type="button" class="link" onClick={leaveZoom}>
                Reset zoom
              </button>
            )}
            <span aria-hidden="true">Time</span>
          </div>
          <Splitter label="Width of the step names" width={namesWidth} min={NARROWEST_NAMES_PX} max={widest} />
          <div class="axis" ref={axis} aria-hidden="true">
            <Axis widthPx={width - names} />
          </div>
        </div>
        <div class="grid-lines" aria-hidden="true">
          <GridLines widthPx={width - names} />
        </div>
        <Tree namesPx={names} />
      </div>
    </>
  );
}
