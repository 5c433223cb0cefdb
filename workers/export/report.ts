// What the report and the Markdown have in common. The page draws the report, with the Story tab's components.
import type { TraceView } from '../session/context.ts';

export function redactionNotice(view: TraceView): string {
  return view.mode === 'structure'
    ? 'Redacted by Tracefall to structure only: content and free text appear as their type and length.'
    : 'Redacted by Tracefall: the secrets and personal data that it found are replaced by markers.';
}
