import { signal } from '@preact/signals';

export type DialogName = 'keys' | 'palette' | 'problems' | 'recipes' | 'review' | 'runs' | 'files' | 'licences';

export const dialog = signal<DialogName | null>(null);

export function showDialog(name: DialogName | null): void {
  dialog.value = name;
}

/** Focuses an element once the view that holds it has rendered. */
export function focusSoon(id: string): void {
  const focus = () => document.getElementById(id)?.focus();
  if (document.getElementById(id)) focus();
  else setTimeout(focus);
}
