import { matchAt } from '../../../src/model/search.ts';
import { credential, type Hit, hitAt, MASK, RANK } from '../hit.ts';
import { eachMatch } from '../text.ts';

export const PRIVATE_KEY = credential('private-key', 'Private key', RANK.shape);
const KEY_BLOCK = /-{4,5} ?BEGIN [A-Z\d ]{0,30}(?:PRIVATE KEY|Static key)[A-Z\d ]{0,10}-{4,5}/g;
/** The body of a key whose end was cut off, perhaps numbered, quoted or commented out. */
const KEY_LINES =
  /(?:(?:\s|\\+[nr]){0,40}(?:\d+[→:|\t] ?|[#>"'] ?)?(?:[\w+/=]{16,}|[\w+/]+=+|[A-Z][\w-]+: .{1,80})["',]{0,2}){1,400}/y;
const LONGEST_KEY = 16_000;

/** The body goes. The lines around it stay, and say what it was. */
export function findPrivateKeys(text: string, hits: Hit[]): void {
  eachMatch(KEY_BLOCK, text, (match) => {
    const start = match.index + match[0].length;
    const rest = text.slice(start, start + LONGEST_KEY);
    const dashes = rest.indexOf('----');
    const isClosed = dashes >= 0 && /^-+ ?END/.test(rest.slice(dashes, dashes + 10));
    const block = isClosed ? rest.slice(0, dashes) : (matchAt(KEY_LINES, rest, 0)?.[0] ?? '');
    if (block.includes(MASK) || !/[\w+/]{16}/.test(block)) return;
    const from = /^(?:\s|\\+[nr])*/.exec(block)?.[0].length ?? 0;
    let to = block.length;
    while (/[\s\\"',]/.test(block[to - 1]) || (block[to - 2] === '\\' && /[nr]/.test(block[to - 1]))) to--;
    hits.push(hitAt(text, start + from, start + to, PRIVATE_KEY, block.slice(from, to).replace(/\\+n/g, '\n')));
  });
}
