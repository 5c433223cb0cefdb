import type { Download } from '../../src/model/engine.ts';
import type { Redaction } from '../redact/redaction.ts';
import type { Tick } from '../session/context.ts';
import type { OpenFile } from '../session/open-files.ts';
import { compress } from './compress.ts';
import { contained, copyName, safeFileName, unique } from './file-names.ts';
import { ZipWriter } from './zip-writer.ts';

/** The user's own file with holes in it or, for several files or an archive, a zip of the scanned ones. */
export async function redactedCopy(files: OpenFile[], redaction: Redaction, tick: Tick): Promise<Download> {
  const nameOf = (path: string) => safeFileName(redaction.text(path));
  const copyOf = async ({ source, gzipped }: OpenFile, progress: Tick) => {
    const copy = await redaction.copy(source, progress);
    return gzipped ? compress(copy, 'gzip', () => progress(1)) : copy;
  };
  const [first] = files;
  if (files.length === 1 && !first.archive) {
    return { name: copyName(nameOf(first.source.name)), blob: await copyOf(first, tick) };
  }

  const zip = new ZipWriter();
  const taken = new Map<string, number>();
  for (const [index, file] of files.entries()) {
    const progress: Tick = (fraction) => tick((index + fraction) / files.length);
    const path = unique(contained(nameOf(file.source.name)), taken);
    await zip.add(path, await copyOf(file, progress), !file.gzipped, () => progress(1));
  }
  const oneArchive = first.archive && files.every(({ archive }) => archive === first.archive);
  return {
    name: copyName(oneArchive ? nameOf(first.archive ?? '') : 'traces.zip'),
    blob: zip.finish(),
  };
}
