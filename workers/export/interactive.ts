import { Gzip, strFromU8 } from 'fflate';
import { EMBEDDED_PART, type InteractiveApi } from '../../src/model/interactive.ts';
import type { Context, Tick } from '../session/context.ts';

/** Each slice makes about one element, so that the page which opens them never needs one huge string. */
const SLICE_BYTES = 1 << 21;

export async function packCopy(copy: Blob, tick: Tick): Promise<Blob> {
  const elements: Blob[] = [];
  // Base64 has no `<`, so no trace can close the element.
  const gzip = new Gzip({ level: 4, mtime: 0 }, (bytes) => {
    elements.push(
      new Blob([`<script type="text/plain" class="${EMBEDDED_PART}">${btoa(strFromU8(bytes, true))}</script>\n`]),
    );
  });
  for (let start = 0; start < copy.size; start += SLICE_BYTES) {
    const end = start + SLICE_BYTES;
    gzip.push(new Uint8Array(await copy.slice(start, end).arrayBuffer()), end >= copy.size);
    await tick(start / copy.size);
  }
  return new Blob(elements);
}

export function createInteractiveApi(context: Context): InteractiveApi {
  return { pack: (copy) => context.task('Packing the interactive copy', (tick) => packCopy(copy, tick)) };
}
