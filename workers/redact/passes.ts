// The three passes over a file, spread over the scanners. Each leaves out the units that already have its answer.

import { transfer } from 'comlink';
import type { Tick } from '../session/context.ts';
import type { Ledger } from './cut/ledger.ts';
import type { Needles } from './echo/echo.ts';
import type { Outline, PointedRange, Scan, Scanner } from './scanner.ts';
import type { Unit } from './units.ts';

/** Several, so that the next chunk is read while a scanner works. */
const JOBS_PER_SCANNER = 3;

/** `work` gives the bytes away and gets them back in its scan. Nothing is left running on a throw. */
async function spread(
  scanners: Scanner[],
  units: Unit[],
  tick: Tick,
  work: (scanner: Scanner, unit: Unit, bytes: Uint8Array) => Promise<Scan>,
): Promise<void> {
  let next = 0;
  let done = 0;
  const drain = async (scanner: Scanner) => {
    let room: ArrayBufferLike = new ArrayBuffer(0);
    try {
      while (next < units.length) {
        const unit = units[next++];
        const size = unit.end - unit.start;
        if (size > room.byteLength) room = new ArrayBuffer(size + (size >> 3));
        const bytes = await unit.source.readInto(new Uint8Array(room, 0, size), unit.start);
        room = (await work(scanner, unit, transfer(bytes, [room]))).bytes.buffer;
        await tick(++done / units.length);
      }
    } finally {
      next = units.length;
    }
  };
  const lanes = Array.from({ length: JOBS_PER_SCANNER }, () => scanners).flat();
  for (const result of await Promise.allSettled(lanes.map(drain)))
    if (result.status === 'rejected') throw result.reason;
}

/** Secrets by shape, label and position. */
export function findPass(scanners: Scanner[], ledger: Ledger, units: Unit[], tick: Tick): Promise<void> {
  const stale = units.filter((unit) => !unit.found);
  return spread(scanners, stale, tick, async (scanner, unit, bytes) => {
    const scan = await scanner.find(bytes, unit.scope, unit.asked);
    unit.outline = scan.outline;
    unit.found = ledger.record(scan, true);
    return scan;
  });
}

/** Every other place of the needles. */
export async function echoPass(
  scanners: Scanner[],
  ledger: Ledger,
  units: Unit[],
  needles: Needles,
  tick: Tick,
): Promise<void> {
  const { id } = needles;
  const stale = units.filter((unit) => unit.echoedFor !== id);
  if (needles.values.length + needles.terms.length === 0) {
    for (const unit of stale) unit.echoed = undefined;
  } else if (stale.length > 0) {
    try {
      // Scanners take units in order, so with few units the later ones get none.
      await Promise.all(scanners.slice(0, stale.length).map((scanner) => scanner.learn(needles)));
      await spread(scanners, stale, tick, async (scanner, unit, bytes) => {
        const scan = await scanner.echo(bytes, unit.scope, id, unit.outline as Outline);
        unit.echoed = ledger.record(scan, false);
        unit.echoedFor = id;
        return scan;
      });
    } finally {
      await Promise.all(scanners.map((scanner) => scanner.forget(id)));
    }
  }
}

/** The values that the user's pointers select, in their own records. */
export function pointPass(
  scanners: Scanner[],
  ledger: Ledger,
  units: Unit[],
  rangesOf: (chunk: Unit) => PointedRange[],
  tick: Tick,
): Promise<void> {
  const stale = units.filter((unit) => JSON.stringify(rangesOf(unit)) !== (unit.pointedFor ?? '[]'));
  return spread(scanners, stale, tick, async (scanner, unit, bytes) => {
    const ranges = rangesOf(unit);
    const scan = await scanner.point(bytes, ranges);
    unit.pointed = ledger.record(scan, false);
    unit.pointedFor = JSON.stringify(ranges);
    return scan;
  });
}
