import { BlobBuilder } from '../read/blob-builder.ts';
import { blocksOf } from '../read/blocks.ts';
import type { Tick } from '../session/context.ts';

/** The browser's own deflate, with progress and cancelling. */
export async function compress(plain: Blob, format: CompressionFormat, tick: Tick): Promise<Blob> {
  const blocks = blocksOf(plain);
  const output = new BlobBuilder();
  let done = 0;
  const input = new ReadableStream({
    async pull(controller) {
      const { value: block } = await blocks.next();
      if (!block) return controller.close();
      await tick(done / plain.size);
      done += block.length;
      controller.enqueue(block);
    },
  });
  // `Response.blob()` would turn a cancellation into a network error.
  await input
    .pipeThrough(new CompressionStream(format))
    .pipeTo(new WritableStream({ write: (chunk) => output.add(chunk) }));
  return output.blob();
}
