// Text from outside the sources' bytes, such as a name or an id, gets the markers that the files have.

import type { Finding } from '../../../src/model/redaction.ts';
import { ECHO } from '../echo/value-index.ts';
import { FINDER } from '../find/find.ts';
import { type Hit, hitAt } from '../hit.ts';
import { beginPass, NO_FIELD, type Reader } from '../walk/pass.ts';
import { readText } from '../walk/read-text.ts';
import { fillText, type Ledger } from './ledger.ts';

/** Out of their fields, ids look random or like card numbers. */
const mayBeId = ({ rule, value }: Hit) => rule.category === 'doubtful' || /^\d+$/.test(value);

/** None when the value stays. Until the scan has ended, a value with no number yet gets just its kind. */
function fillFor(hit: Hit, ledger: Ledger, listed: Finding[] | undefined): string | undefined {
  let entry = ledger.lookUp(hit.value);
  // The scan saw these in place and let them stay.
  if (!entry?.found && !entry?.asked && (hit.rule === ECHO || mayBeId(hit))) return undefined;
  if (listed) entry = ledger.enter(hit.value, entry?.found || hit.rule === ECHO ? undefined : hit.rule);
  const rule = entry ? ledger.ruleOf(entry) : hit.rule;
  if (!rule) return undefined;
  if (listed && entry?.marker === '') {
    ledger.mark(entry, rule);
    listed.push(...ledger.describe(entry, 1));
  }
  const marker = entry?.marker || rule.kind;
  return ledger.hides(rule, marker) ? fillText(rule, marker, hit.fill) : undefined;
}

/** `listed` is given once the scan has ended. A secret that only this text has is then numbered and added to it. */
export function redactOutside(
  text: string,
  ledger: Ledger,
  echoReader: Reader | undefined,
  listed: Finding[] | undefined,
): string {
  const hits: Hit[] = [];
  readText(text, NO_FIELD, beginPass(FINDER), 0, hits);
  if (echoReader) readText(text, NO_FIELD, beginPass(echoReader), 0, hits);
  // A pointed value that is too plain to echo still goes when it is the whole text.
  if (ledger.lookUp(text)?.asked && text.length > 2) hits.push(hitAt(text, 0, text.length, ECHO));
  let out = '';
  let reached = 0;
  for (const hit of hits.sort((a, b) => a.start - b.start || b.end - a.end || b.rule.rank - a.rule.rank)) {
    const fill = hit.end > reached ? fillFor(hit, ledger, listed) : undefined;
    if (fill === undefined) continue;
    out += text.slice(reached, Math.max(reached, hit.start)) + fill;
    reached = hit.end;
  }
  return out + text.slice(reached);
}
