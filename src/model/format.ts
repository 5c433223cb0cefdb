export const UNKNOWN = '–';

/** Not through Intl, whose tables take longer to load than a small trace takes to read. */
export const groupDigits = (number: string): string => number.replace(/(?<=^-?\d+)(?=(?:\d{3})+(?!\d))/g, ',');

export function formatCount(count: number | null): string {
  return count === null || Number.isNaN(count) ? UNKNOWN : groupDigits(String(Number(count.toFixed(3))));
}

/** "1 step", "1,204 steps". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** Three significant digits up to a minute, then the two largest units. */
export function formatDuration(ms: number | null): string {
  if (ms === null || Number.isNaN(ms)) return UNKNOWN;
  if (ms === 0) return '0 ms';
  if (ms < 0.9995) return `${Math.round(ms * 1000)} µs`;
  if (ms < 9.95) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toPrecision(3)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 1440) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  const hours = Math.round(minutes / 60);
  return `${formatCount(Math.floor(hours / 24))} d ${hours % 24} h`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

/** The end of a file's name, such as `.jsonl.gz`. It matches an empty end too. */
export const EXTENSION = /(?:\.\w+)?(?:\.gz)?$/;

/** Earlier times are offsets or a test clock, and a date would mislead. */
const EARLIEST_REAL_DATE = Date.UTC(2000, 0, 1);
const LATEST_REAL_DATE = Date.UTC(3000, 0, 1);

/** "2026-11-09 14:02:10 UTC", or null when the time is no date. */
export function formatMoment(epochMs: number): string | null {
  if (!(epochMs >= EARLIEST_REAL_DATE && epochMs < LATEST_REAL_DATE)) return null;
  return `${new Date(epochMs).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

/** Only for text that is already redacted: cutting first could leave half a secret. Never cuts a marker. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit).replace(/\[(?:REDACTED:[\w-]*|R[EDACT]{0,7})?$|[\ud800-\udbff]$/, '')}…`;
}
