import { characterKeys } from './character-keys.ts';
import { COMMANDS, type Command } from './commands.ts';
import { isDialogOpen } from './dialogs.ts';
import { attempt } from './notices.ts';
import { overview } from './trace.ts';

export function isAvailable({ always, group }: Command): boolean {
  if (always) return true;
  // Until a file has been read to its end there is nothing whole to hand over.
  return group === 'Export' || group === 'Redaction' || group === 'Files'
    ? overview.value?.complete === true
    : overview.value !== null;
}

export function runCommand(id: string): void {
  const command = COMMANDS.find((candidate) => candidate.id === id);
  if (command && isAvailable(command)) attempt(command.run);
}

export function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches('textarea, select, input:not([type=checkbox], [type=file], [type=range])')
  );
}

export function runKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || isDialogOpen()) return;
  // On many layouts AltGr, which reads as Ctrl with Alt, is how brackets are typed.
  const modified = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.altKey && event.key.length > 1) return;
  if (!modified && (isTyping(event.target) || (event.key.length === 1 && !characterKeys.value))) return;
  const key = modified ? `Mod+${event.key}` : event.key;
  const inTree = event.target === document.getElementById('waterfall');
  const command = COMMANDS.find(({ keys, group }) => keys?.includes(key) && (inTree || group !== 'Tree'));
  if (!command || !isAvailable(command)) return;
  event.preventDefault();
  attempt(command.run);
}
