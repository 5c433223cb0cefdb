// What screen readers are told of changes that others simply see.
import { effect, signal } from '@preact/signals';
import { revision } from './trace.ts';

/** Orca drops what a live region says amid the changes of a render, and one of two lines that come together. */
const SETTLE_MS = 700;
const LINE_MS = 3000;

/** An object, so that the same words twice are two lines. */
export const narration = signal<{ text: string } | null>(null);
const unsaid = new Map<string, string>();
let timer: ReturnType<typeof setTimeout> | undefined;

function hush(): void {
  clearTimeout(timer);
  unsaid.clear();
  narration.value = null;
}

/** Of a burst on one topic, such as a held key, only the last is said. */
export function narrate(topic: string, text: string): void {
  unsaid.set(topic, text);
  clearTimeout(timer);
  timer = setTimeout(() => {
    narration.value = { text: [...unsaid.values()].join(' ') };
    unsaid.clear();
    timer = setTimeout(hush, LINE_MS);
  }, SETTLE_MS);
}

// A line may quote the trace, so it goes with all other text when the redaction changes.
effect(() => {
  void revision.value;
  hush();
});
