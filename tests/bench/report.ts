/** An upper bound that has to hold, and the one worth reaching. */
export type Target = readonly [must: number, aim: number];

export type Figure = {
  name: string;
  value: number;
  unit?: 'ms' | 'MB' | 'kB';
  /** The name of another figure of the case. The target then bounds the ratio to it. */
  against?: string;
  target?: Target;
};

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

/** Every repeat gives the same figures in the same order. */
export const medians = (repeats: Figure[][]): Figure[] =>
  (repeats[0] ?? []).map((figure, index) => ({
    ...figure,
    value: median(repeats.map((figures) => figures[index]?.value ?? Number.NaN)),
  }));

function verdict(value: number, [must, aim]: Target): string {
  if (value <= aim) return 'meets the aim';
  return value <= must ? 'meets the must' : `MISSES the must of ${Number(must.toPrecision(3))}`;
}

export function printFigures(figures: Figure[]): void {
  for (const { name, value, unit = 'ms', against, target } of figures) {
    const reference = figures.find((figure) => figure.name === against);
    const judged = reference ? value / reference.value : value;
    const amount = value === 0 && unit === 'ms' ? '< 50' : Math.round(value).toLocaleString('en-US');
    const ratio = reference ? `${judged.toFixed(judged < 0.2 ? 3 : 2)}x ${against}` : '';
    const cells = [
      name.padEnd(26),
      `${amount} ${unit}`.padStart(11),
      ratio.padEnd(22),
      target && verdict(judged, target),
    ];
    console.log(`  ${cells.join('  ')}`.trimEnd());
  }
}
