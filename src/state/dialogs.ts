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

/** Gives the keys to the rows, unless the user has put them somewhere else. */
export function focusRowsIfIdle(): void {
  setTimeout(() => {
    if (document.activeElement?.matches('body, #open-files'))
      document.getElementById('waterfall')?.focus({ preventScroll: true });
  });
}

/** Focuses an element once the view that holds it has rendered. */
export function focusSoon(id: string): void {
  const focus = () => document.getElementById(id)?.focus();
  if (document.getElementById(id)) focus();
  else setTimeout(focus);
}
