import type { Signal } from '@preact/signals';
import './common.css';

const KEY_STEP_PX = 24;

interface SplitterProps {
  label: string;
  /** The width that it sets, in pixels. */
  width: Signal<number>;
  min: number;
  max: number;
  /** -1 when what it sizes lies to its right. */
  direction?: 1 | -1;
}

export function Splitter({ label, width, min, max, direction = 1 }: SplitterProps) {
  const resize = (px: number) => {
    width.value = Math.round(Math.max(min, Math.min(max, px)));
  };
  const onPointerDown = (down: PointerEvent) => {
    const handle = down.currentTarget as HTMLElement;
    const from = Math.min(max, width.value);
    down.preventDefault();
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientX }) => resize(from + direction * (clientX - down.clientX));
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const from = Math.min(max, width.value);
    const targets: Record<string, number> = {
      ArrowLeft: from - direction * KEY_STEP_PX,
      ArrowRight: from + direction * KEY_STEP_PX,
      Home: min,
      End: max,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    resize(targets[event.key]);
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot be the focusable kind of separator
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-orientation="vertical"
      aria-label={label}
      aria-valuenow={Math.min(max, width.value)}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    />
  );
}
