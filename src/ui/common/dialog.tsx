import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { X } from './icons.tsx';
import './common.css';

interface DialogProps {
  title: string;
  class?: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. Closing it returns focus to where it was. */
export function Dialog({ title, class: className = '', onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, and Escape does the same
    <dialog
      ref={dialog}
      class={`dialog ${className}`}
      aria-labelledby={id}
      onCancel={onClose}
      onClick={(event) => event.target === dialog.current && onClose()}
    >
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        {/* Focus lands here, and not every screen reader names the dialog around it. */}
        <button type="button" class="button icon" aria-label="Close" aria-describedby={id} onClick={onClose}>
          <X />
        </button>
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
