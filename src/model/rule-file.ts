// The rules as a file. Kept findings are not in it: their markers mean something only for the files that were open.
import type { Rules } from './redaction.ts';

export type PortableRules = Omit<Rules, 'kept'>;

export const RULES_FORMAT = 'tracefall-rules';
export const RULES_VERSION = 1;

/** Why a term cannot be used, in words for the user; null when it can. */
export function termFault(term: string): string | null {
  return term.trim().length < 2 ? 'A term needs at least two characters.' : null;
}

export function writeRuleFile({ categoriesOff, terms, pointers, structureOnly }: Rules): string {
  const file = { format: RULES_FORMAT, version: RULES_VERSION, categoriesOff, terms, pointers, structureOnly };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Loaded terms and pointers join those in force, so that loading never brings one of them back into view. */
export function mergeRules(current: Rules, loaded: PortableRules): PortableRules {
  return {
    ...loaded,
    terms: [...new Set([...current.terms, ...loaded.terms])],
    pointers: [...new Set([...current.pointers, ...loaded.pointers])],
  };
}
