import { signal } from '@preact/signals';
import { plural } from '../model/format.ts';
import { DEFAULT_RULES, type Rules } from '../model/redaction.ts';
import { isDialogOpen } from './dialogs.ts';
import { narrate } from './narration.ts';
import { engine, revision, wording } from './trace.ts';

/** The switch. It affects the screen only. */
export const redacting = signal(true);
export const rules = signal<Rules>(DEFAULT_RULES);
export const scanning = signal(false);

let latestScan = 0;

/** Drops every text on screen and fetches it again. */
export async function refreshText(): Promise<void> {
  const remote = engine.value;
  const asked = ++revision.value;
  const fresh = await remote?.core.wording();
  if (fresh && asked === revision.value) wording.value = fresh;
}

export async function switchRedaction(): Promise<void> {
  const value = !redacting.value;
  redacting.value = value;
  // Calls reach the worker in order, so whatever is asked next is answered under the new setting.
  await Promise.all([engine.value?.core.setRedacting(value), refreshText()]);
  // The switch speaks for itself.
  if (document.activeElement?.role !== 'switch')
    narrate('switch', value ? 'Secrets are hidden.' : 'Secrets show on screen.');
}

/** Scans the open files under the current rules. */
export async function scan(after?: Promise<unknown>): Promise<void> {
  const mine = ++latestScan;
  const known = wording.value?.hidden?.values;
  scanning.value = true;
  try {
    if (after) await after;
    await engine.value?.core.scan(rules.value);
  } finally {
    if (mine === latestScan) {
      await refreshText();
      scanning.value = mine !== latestScan;
      const hidden = wording.value?.hidden;
      // A followed file is scanned at every change, and the review has a count of its own.
      if (hidden && hidden.values !== known && !isDialogOpen())
        narrate('scan', `Redaction hides ${plural(hidden.values, 'value')}.`);
    }
  }
}

export async function changeRules(change: Partial<Rules>): Promise<void> {
  rules.value = { ...rules.value, ...change };
  await scan();
}
