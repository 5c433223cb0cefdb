// Text between records: program output, comments, code fences and the framing of event streams.
import * as B from './bytes.ts';

export function startsRecord(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== B.OPEN_OBJECT) return false;
  const first = B.skipSpace(bytes, at + 1);
  return (
    first === bytes.length || bytes[first] === B.QUOTE || bytes[first] === B.CLOSE_OBJECT || bytes[first] === B.SLASH
  );
}

/** A list of records, as opposed to a log line that begins with a bracket. */
export function startsList(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== B.OPEN_LIST) return false;
  const first = B.skipSpace(bytes, at + 1);
  return first === bytes.length || bytes[first] === B.CLOSE_LIST || startsItems(bytes, first);
}

/** Whether records follow in a list whose first item is here. A first item that is a plain value does not hide them. */
export function startsItems(bytes: Uint8Array, first: number): boolean {
  if (bytes[first] === B.OPEN_OBJECT || bytes[first] === B.OPEN_LIST || B.startsComment(bytes, first)) return true;
  return /^(?:null|true|false|-?[\d.]+|"[^"\n\r]*")\s*,\s*(?:\{|null)/.test(B.glimpse(bytes, first));
}

/** Whether the bytes so far end too soon to tell what the bracket at `at` opens. */
export function isUndecided(bytes: Uint8Array, at: number): boolean {
  const first = B.skipSpace(bytes, at + 1);
  if (first === bytes.length) return true;
  if (bytes[at] === B.OPEN_OBJECT) return false;
  if (bytes[first] === B.OPEN_OBJECT) return B.skipSpace(bytes, first + 1) === bytes.length;
  return (
    bytes.length - first < B.GLIMPSE_BYTES &&
    /^(?:[^\n\r]*|(?:[\w.-]+|".*")[\s,]*[nul]*)$/.test(B.glimpse(bytes, first))
  );
}

/** Stray text runs to the end of its line, unless a record starts or the list around it ends before that. */
export function strayEnd(bytes: Uint8Array, from: number, inList: boolean): number {
  if (B.startsComment(bytes, from) || bytes[from] === B.HASH) return B.commentEnd(bytes, from);
  let brackets = bytes[from] === B.OPEN_LIST ? 1 : 0;
  for (let at = from + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === B.LF || byte === B.CR) return at;
    if (byte === B.OPEN_OBJECT && startsRecord(bytes, at)) return at;
    if (byte === B.OPEN_LIST) {
      const first = B.skipSpace(bytes, at + 1);
      if (first === bytes.length || startsRecord(bytes, first)) return at;
      brackets++;
    }
    if (byte === B.CLOSE_LIST && --brackets < 0 && inList) return at;
  }
  return bytes.length;
}

/** Null for what belongs there. */
export function describeStray(text: string): string | null {
  if (/^(?:data:\s*(?:\[DONE\]\s*)?$|event:|id:|retry:|:)/.test(text)) return null;
  if (/^(?:```|~~~)/.test(text)) return 'A code fence was skipped.';
  if (/^(?:\/[/*]|#)/.test(text)) return 'A comment was skipped.';
  return 'Text that is not a JSON record was skipped.';
}
