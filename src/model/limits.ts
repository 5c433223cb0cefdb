/** Past these, input is refused with a message that names the limit. */
export const LIMITS = {
  fileBytes: 4_000_000_000,
  recordBytes: 200_000_000,
  /** Levels within one record. Records nested in records, as child runs are, have no limit. */
  nesting: 500,
  unpackedBytes: 1_500_000_000,
  files: 10_000,
  /** Files are copied on opening up to this total, so that changing them on disk does no harm. */
  snapshotBytes: 256 * 1024 * 1024,
} as const;
