import { strFromU8 } from 'fflate';
import { EMBEDDED_PART, type InteractiveApi } from '../../src/model/interactive.ts';
import { blocksOf } from '../read/blocks.ts';
import type { Context, Tick } from '../session/context.ts';
import { compress } from './compress.ts';

/** One element a block, so that the page which opens them never needs one huge string. */
export async function packCopy(copy: Blob, tick: Tick): Promise<Blob> {
  const elements: Blob[] = [];
  for await (const block of blocksOf(await compress(copy, 'gzip', tick))) {
    // Base64 has no `<`, so no trace can close the element.
    const base64 = btoa(strFromU8(block, true));
    elements.push(new Blob([`<script type="text/plain" class="${EMBEDDED_PART}">${base64}</script>\n`]));
    await tick(1);
  }
  return new Blob(elements);
}

export function createInteractiveApi(context: Context): InteractiveApi {
  return { pack: (copy) => context.task('Packing the interactive copy', (tick) => packCopy(copy, tick)) };
}
