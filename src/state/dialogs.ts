import { signal } from '@preact/signals';

export type DialogName = 'keys' | 'palette' | 'problems' | 'recipes' | 'review' | 'runs' | 'files' | 'licences';

export const dialog = signal<DialogName | null>(null);

export function showDialog(name: DialogName | null): void {
  dialog.value = name;
}

/** Counts the dialogs that views open for themselves too. */
export function isDialogOpen(): boolean {
  return document.querySelector('dialog[open]') !== null;
}

/** Focuses the rows or, in another view, that view's tab. */
export function focusView(options?: FocusOptions): void {
  const view =
    document.getElementById('waterfall') ??
    document.querySelector<HTMLElement>('.centre > .tabs > [aria-selected=true]');
  view?.focus(options);
}

/** For when what had focus is about to go. It leaves focus alone if the user has put it somewhere else. */
export function focusViewIfIdle(): void {
  const idle = 'body, #open-files, .centre > .tabs > [aria-selected=false]';
  setTimeout(() => document.activeElement?.matches(idle) && focusView({ preventScroll: true }));
}

/** Focuses an element once the view that holds it has rendered. */
export function focusSoon(id: string): void {
  const focus = () => document.getElementById(id)?.focus();
  if (document.getElementById(id)) focus();
  else setTimeout(focus);
}
