import { RANK, type Rule } from '../hit.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { row } from './position-row.ts';

export const MEMORY: Rule = {
  kind: 'memory',
  category: 'memory',
  reason: "The agent's long-term memory",
  rank: RANK.context,
};

/** Words, as opposed to a placeholder or what a machine says of its own memory. */
export const isRecollection = (text: string) =>
  !isPlaceholder(text) &&
  !/^[\d.]+ ?[KMGT]i?B|^Out of memory/.test(text) &&
  /\p{L}{2} .*\p{L}{3}|\p{Lo}{4}/su.test(text.slice(0, 400));

export const MEMORY_BLOCK = row(
  'memor',
  MEMORY,
  isRecollection,
  /<((?:user_|long_term_)?memor(?:y|ies))>(?! [a-z])\s{0,9}((?:[^<]|<(?!\/?\1>)){1,100000}?)(?=\s{0,9}<\/\1>)/,
);
