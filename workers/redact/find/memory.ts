import { type Hit, hitAt, RANK, type Rule } from '../hit.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { eachMatch } from '../text.ts';

export const MEMORY: Rule = {
  kind: 'memory',
  category: 'memory',
  reason: "The agent's long-term memory",
  rank: RANK.context,
};
const MEMORY_BLOCK =
  /<((?:user_|long_term_)?memor(?:y|ies))>(?! [a-z])\s{0,9}((?:[^<]|<(?!\/?\1>)){1,100000}?)(?=\s{0,9}<\/\1>)/g;

/** Words, as opposed to a placeholder or what a machine says of its own memory. */
export const isRecollection = (text: string) =>
  !isPlaceholder(text) &&
  !/^[\d.]+ ?[KMGT]i?B|^Out of memory/.test(text) &&
  /\p{L}{2} .*\p{L}{3}|\p{Lo}{4}/su.test(text.slice(0, 400));

export function findMemoryBlocks(text: string, hits: Hit[]): void {
  if (!/<\/\w{0,10}memor/.test(text)) return;
  eachMatch(MEMORY_BLOCK, text, ({ index, 0: block, 2: body }) => {
    if (isRecollection(body)) hits.push(hitAt(text, index + block.length - body.length, index + block.length, MEMORY));
  });
}
