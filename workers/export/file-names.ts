// What downloads are called. Every name is made from redacted text.
import { EXTENSION } from '../../src/model/format.ts';
import { MARKER } from '../../src/model/redaction.ts';
import type { Run } from '../assemble/trace.ts';
import type { TraceView } from '../session/context.ts';

/** Markers hold characters that some file systems refuse. */
export function safeFileName(redactedName: string): string {
  return redactedName.replace(MARKER, 'REDACTED-$1').replace(/[<>:"|?*\\]/g, '_');
}

export function timelineName(view: TraceView, path: string): string {
  const stem = view.mode === 'structure' ? 'structure' : safeFileName(view.text(path));
  return `${stem.replace(/^.*\/|(?:\.timeline)?(?:\.\w+)?(?:\.gz)?$/g, '')}.timeline.json`;
}

/** From the run's redacted name. */
export function exportName(view: TraceView, run: Run, extension: string): string {
  const name = view.mode === 'structure' ? '' : view.runName(run).replace(MARKER, ' ');
  const words = name.toLowerCase().match(/[\p{L}\p{N}]{1,30}/gu) ?? ['run'];
  return `${words.slice(0, 6).join('-')}.report.${extension}`;
}

/** `logs/run.jsonl.gz` becomes `run.redacted.jsonl.gz`. */
export function copyName(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return name.includes('.redacted') ? name : name.replace(EXTENSION, '.redacted$&');
}

/** A path that cannot lead out of the folder that the zip is unpacked in. */
export function contained(path: string): string {
  return path
    .split('/')
    .filter((part) => part !== '' && part !== '..')
    .join('/');
}

/** `taken` has each path's latest copy number. */
export function unique(path: string, taken: Map<string, number>): string {
  let copy = taken.get(path) ?? 1;
  let candidate = path;
  while (taken.has(candidate)) candidate = path.replace(EXTENSION, `-${++copy}$&`);
  taken.set(candidate, 1).set(path, copy);
  return candidate;
}
