import { signal } from '@preact/signals';
import { CANCELLED, type Download } from '../model/engine.ts';

/** Why the last thing that the user asked for did not happen. */
export const alertText = signal<string | null>(null);
/** A passing remark, shown briefly and read out by screen readers. */
export const remark = signal('');
/** For screen readers only: what others can see for themselves. */
export const spoken = signal('');

const REMARK_MS = 4000;
let remarkTimer: ReturnType<typeof setTimeout> | undefined;

export function announce(text: string): void {
  remark.value = text;
  clearTimeout(remarkTimer);
  remarkTimer = setTimeout(() => {
    remark.value = '';
  }, REMARK_MS);
}

/** Runs something that the user asked for, and turns its failure into an alert. */
export async function attempt(action: () => Promise<unknown> | unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    // Whatever was said to be under way no longer is.
    spoken.value = '';
    if (error instanceof Error && (error.name === CANCELLED || error.name === 'AbortError')) announce('Cancelled.');
    else alertText.value = error instanceof Error ? error.message : String(error);
  }
}

const DOWNLOAD_URL_LIFETIME_MS = 60_000;

export function save({ name, blob }: Download): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_URL_LIFETIME_MS);
  announce(`Saved ${name}`);
}
