import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** A button, first in its box, that opens something beside it. Escape, or going anywhere else, closes it. */
export function usePopup() {
  const box = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const close = () => {
    setOpen(false);
    box.current?.querySelector('button')?.focus();
  };
  useLayoutEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const closeIfOutside = ({ target }: Event) => box.current?.contains(target as Node) || setOpen(false);
    addEventListener('pointerdown', closeIfOutside, listening);
    addEventListener('focusin', closeIfOutside, listening);
    addEventListener('keydown', ({ key }) => key === 'Escape' && close(), listening);
    return () => listening.abort();
  }, [open]);
  return { box, open, setOpen, close };
}
