// Finding the next record after a damaged one.
import * as B from './bytes.ts';

/** The first key of the object that a text begins with. Records of one file mostly share it. */
export function firstKey(text: string): string | undefined {
  return /^\{\s*"([^"]{1,40})"/.exec(text)?.[1];
}

/**
 * Where reading can go on, on a later line that is indented no deeper than the damaged record: before a line that
 * opens an object or ends the list, or at an object that resembles the record. The length when there is none.
 */
export function nextSibling(bytes: Uint8Array, from: number, indent: number, resembles: (at: number) => boolean) {
  for (let at = B.lineEnd(bytes, from), end = at; at < bytes.length; at = end) {
    const first = B.skipIndent(bytes, at + 1);
    const column = first - at - 1;
    end = B.lineEnd(bytes, first);
    if (column > indent) continue;
    if (bytes[first] === B.OPEN_OBJECT || B.startsWith(bytes, first, 'data:')) return at;
    if (bytes[first] === B.CLOSE_LIST && column < indent) return at;
    for (let brace = first; brace < end; brace++) if (bytes[brace] === B.OPEN_OBJECT && resembles(brace)) return brace;
  }
  return bytes.length;
}
