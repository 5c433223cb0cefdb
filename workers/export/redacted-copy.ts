import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';
import type { Download } from '../../src/model/engine.ts';
import { Source } from '../read/source.ts';
import { BlobBuilder } from '../read/unpack.ts';
import type { Redaction } from '../redact/redaction.ts';
import type { Tick } from '../session/context.ts';
import type { OpenFile } from '../session/open-files.ts';

/** Markers hold characters that some file systems refuse. */
export function safeFileName(redactedName: string): string {
  return redactedName.replace(/\[REDACTED:([\w-]+)\]/g, 'REDACTED-$1').replace(/[<>:"|?*\\]/g, '_');
}

/** The user's own file with holes in it or, for several files or an archive, a zip of the scanned ones. */
export async function redactedCopy(files: OpenFile[], redaction: Redaction, tick: Tick): Promise<Download> {
  const nameOf = (path: string) => safeFileName(redaction.text(path));
  const copyOf = async ({ source, gzipped }: OpenFile, progress: Tick) => {
    const copy = await redaction.copy(source, progress);
    return gzipped ? new Response(copy.stream().pipeThrough(new CompressionStream('gzip'))).blob() : copy;
  };
  const [first] = files;
  if (files.length === 1 && !first.archive) {
    return { name: marked(nameOf(first.source.name)), blob: await copyOf(first, tick) };
  }

  const output = new BlobBuilder();
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    output.add(chunk);
  });
  const taken = new Map<string, number>();
  for (const [index, file] of files.entries()) {
    const progress: Tick = (fraction) => tick((index + fraction) / files.length);
    const path = unique(contained(nameOf(file.source.name)), taken);
    const entry = file.gzipped ? new ZipPassThrough(path) : new ZipDeflate(path, { level: 1 });
    zip.add(entry);
    for await (const block of new Source(path, await copyOf(file, progress)).stream()) {
      entry.push(block);
      await progress(1);
    }
    entry.push(new Uint8Array(0), true);
  }
  zip.end();
  const oneArchive = first.archive && files.every(({ archive }) => archive === first.archive);
  return {
    name: marked(oneArchive ? nameOf(first.archive ?? '') : 'traces.zip'),
    blob: output.blob('application/zip'),
  };
}

/** `logs/run.jsonl.gz` becomes `run.redacted.jsonl.gz`. */
function marked(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.includes('.redacted') ? name : name.replace(/(?:\.\w+)?(?:\.gz)?$/, '.redacted$&');
}

/** A path that cannot lead out of the folder that the zip is unpacked in. */
function contained(path: string): string {
  return path
    .split('/')
    .filter((part) => part !== '' && part !== '..')
    .join('/');
}

/** `taken` has each path's latest copy number. */
function unique(path: string, taken: Map<string, number>): string {
  let copy = taken.get(path) ?? 1;
  let candidate = path;
  while (taken.has(candidate)) candidate = path.replace(/(?:\.\w+)?(?:\.gz)?$/, `-${++copy}$&`);
  taken.set(candidate, 1).set(path, copy);
  return candidate;
}
