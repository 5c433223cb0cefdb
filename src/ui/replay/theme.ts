import { INKS, type Theme } from '../../model/replay.ts';
import { KINDS } from '../../model/step.ts';

/** A canvas knows no CSS variables, so it is given the colours that they have now. */
export function readTheme(): Theme {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.forcedColorAdjust = 'none';
  const inks = [...INKS, ...KINDS.map((kind) => `kind-${kind}`)].map((ink) => {
    probe.style.color = `var(--${ink})`;
    return [ink, (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number)];
  });
  probe.remove();
  return Object.fromEntries(inks);
}
