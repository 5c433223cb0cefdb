import type { ComponentChildren } from 'preact';
import type { Copyable, Subject } from '../../model/details.ts';
import { copyText } from '../../state/clipboard.ts';
import { attempt } from '../../state/notices.ts';
import { engine } from '../../state/trace.ts';
import { Copy } from '../common/icons.tsx';

async function copy(subject: Subject, what: Copyable): Promise<void> {
  const text = engine.value?.details.copy(subject, what);
  if (text) await copyText(text, 'Copied, with secrets redacted.');
}

interface SectionProps {
  title: string;
  /** What the copy button copies. Leave it out when there is nothing. */
  copies?: { subject: Subject; what: Copyable } | null;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, copies, controls, children }: SectionProps) {
  return (
    <div class="details-section">
      <div class="details-section-head">
        <h3>{title}</h3>
        {controls}
        {copies && (
          <button
            type="button"
            class="copy"
            aria-label={`Copy ${title.toLowerCase()}`}
            title="Copy, with secrets redacted"
            onClick={() => attempt(() => copy(copies.subject, copies.what))}
          >
            <Copy aria-hidden="true" />
          </button>
        )}
      </div>
      {children}
    </div>
  );
}

/** A setting that holds for every step. */
export function Toggle({ label, setting }: { label: string; setting: { value: boolean } }) {
  const flip = () => {
    setting.value = !setting.value;
  };
  return (
    <button type="button" role="switch" class="chip" aria-checked={setting.value} onClick={flip}>
      {label}
    </button>
  );
}
