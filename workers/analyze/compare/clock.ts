// Tells a time that somebody chose from one that was read off a clock.

export interface Span {
  startMs: number;
  endMs: number;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const WIDEST_ZONE = 14 * HOUR;
const ZONE_STEP = 15 * MINUTE;
/** People choose 09:00 or 09:35, and a clock seldom reads so. */
const ROUND = 5 * MINUTE;
/** Where a time could match by chance, only this much of a run counts: a long one would match any. */
const OPENING = 5 * MINUTE;
const ZONED = /^[\d.]+$|(?:Z|[+-]\d\d:?\d\d)$/;
const TIME_OF_DAY = /^\d\d:/;

/** From an epoch number in any unit, or a written time. One without a zone is taken as UTC. */
function epochMsOf(time: string): number {
  if (Number(time)) return Number(time) * 10 ** (13 - time.split('.')[0].length);
  const dated = time.replace(TIME_OF_DAY, '1970-01-01T$&').replace(/^([\d-]{10}) /, '$1T');
  return Date.parse(dated.replace(/,(?=\d)/, '.') + (ZONED.test(time) ? '' : 'Z'));
}

/**
 * Both runs' clocks judge every time, so that equal times never count as a difference.
 * An argument is taken as chosen unless a clock explains it; any other time only if it is round as well.
 */
export function followsClock(time: string, clocks: Span[], isArgument = false): boolean {
  const ms = epochMsOf(time);
  if (Number.isNaN(ms) || (!isArgument && TIME_OF_DAY.test(time))) return !isArgument;
  /** Whether it lies in a run, once moved by a multiple of `step`, and by no more than `farthest`. */
  const fits = (longest: number, farthest = 0, step = HOUR) =>
    clocks.some(({ startMs, endMs }) => {
      const length = Math.min(endMs - startMs || 0, longest) + 2 * MINUTE;
      const since = ms - startMs + MINUTE;
      return since >= -farthest && since <= length + farthest && since - Math.floor(since / step) * step <= length;
    });
  const isNow = ZONED.test(time) ? fits(Infinity) : fits(Infinity, WIDEST_ZONE, ZONE_STEP);
  const isRound = ms % ROUND === 0;
  if (!isArgument) return isNow || !isRound;
  if (isRound) return fits(OPENING);
  // Where no clock is recorded, a fraction of a second gives a reading away.
  if (clocks.length === 0) return ms % 1000 !== 0;
  // "A week ago" and "in 15 minutes" move with the clock too. The second fits by chance so often that it needs seconds.
  return isNow || fits(OPENING, Infinity) || (ms % MINUTE !== 0 && fits(OPENING, HOUR, ROUND));
}
