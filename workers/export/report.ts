// What the report and the Markdown have in common. The page draws the report, with the Story tab's components.
import { MARKER } from '../../src/model/redaction.ts';
import type { Run } from '../assemble/trace.ts';
import type { TraceView } from '../session/context.ts';

export function redactionNotice(view: TraceView): string {
  return view.mode === 'structure'
    ? 'Redacted by Tracefall to structure only: content and free text appear as their type and length.'
    : 'Redacted by Tracefall: the secrets and personal data that it found are replaced by markers.';
}

/** From the run's redacted name. */
export function exportName(view: TraceView, run: Run, extension: string): string {
  const name = view.mode === 'structure' ? '' : view.runName(run).replace(MARKER, ' ');
  const words = name.toLowerCase().match(/[\p{L}\p{N}]{1,30}/gu) ?? ['run'];
  return `${words.slice(0, 6).join('-')}.report.${extension}`;
}
