// Speech input and some screen readers clash with shortcuts of one character, so they can be turned off for good.
import { signal } from '@preact/signals';

const STORED_AS = 'tracefall-character-keys';

/** Where storage is blocked, the choice lasts until the tab closes. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const characterKeys = signal(withStorage((storage) => storage.getItem(STORED_AS)) !== 'off');

export function toggleCharacterKeys(): void {
  characterKeys.value = !characterKeys.value;
  withStorage((storage) => (characterKeys.value ? storage.removeItem(STORED_AS) : storage.setItem(STORED_AS, 'off')));
}
