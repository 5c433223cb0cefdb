import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { hitVisits, query } from '../../state/search.ts';
import { selectedStep } from '../../state/trace.ts';
import { sought } from './paged.tsx';

/** The hit lies where a conversation does not show it: in a field beside the messages, or in Markdown's own signs. */
export const hitInFields = signal(false);

/** Scrolls the pane to the search hit once it has loaded. Focus and the page around the pane stay where they are. */
export function useHitInView(pane: RefObject<HTMLElement | null>, loading: boolean): void {
  const due = useRef(false);
  const place = [selectedStep.value, query.value];
  const [seeking, inFields] = [sought.value, hitInFields.value];
  useLayoutEffect(() => {
    hitInFields.value = false;
  }, place);
  useLayoutEffect(() => {
    due.current = true;
  }, [...place, hitVisits.value]);
  useLayoutEffect(() => {
    const box = pane.current;
    if (!box || !due.current || !seeking || loading) return;
    const mark =
      box.querySelector(':is(.value, .message) mark') ??
      box.querySelector('.details-head > :is(h2, p):not(.unsearched) mark');
    if (!mark && !inFields && box.querySelector('.conversation')) {
      hitInFields.value = true;
      return;
    }
    due.current = false;
    if (!mark) return;
    const top = mark.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (top < 0 || top > box.clientHeight * 0.8) box.scrollBy(0, top - box.clientHeight / 3);
  });
}
