import { Zip, type ZipInputFile } from 'fflate';
import { BlobBuilder } from '../read/blob-builder.ts';
import { blocksOf } from '../read/blocks.ts';
import { crc32 } from '../read/crc.ts';
import { DEFLATED, STORED } from '../read/zip-directory.ts';
import type { Tick } from '../session/context.ts';
import { compress } from './compress.ts';

/** fflate writes the headers and the directory, and the browser deflates. */
export class ZipWriter {
  private readonly output = new BlobBuilder();
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.output.add(chunk);
  });

  async add(filename: string, content: Blob, deflate: boolean, tick: Tick): Promise<void> {
    const entry: ZipInputFile = { filename, size: content.size, crc: 0, compression: deflate ? DEFLATED : STORED };
    for await (const block of blocksOf(content)) {
      entry.crc = crc32(block, entry.crc);
      await tick(0);
    }
    this.zip.add(entry);
    for await (const block of blocksOf(deflate ? await compress(content, 'deflate-raw', tick) : content)) {
      entry.ondata?.(null, block, false);
      await tick(1);
    }
    entry.ondata?.(null, new Uint8Array(0), true);
  }

  finish(): Blob {
    this.zip.end();
    return this.output.blob('application/zip');
  }
}
