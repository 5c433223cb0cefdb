// Two texts as marked lines, with changed words picked out and long unchanged stretches folded.
import { diffArrays } from 'diff/lib/diff/array.js';
import type { DiffLine } from '../../../src/model/compare.ts';
import { plural, shorten } from '../../../src/model/format.ts';

const MOST_EDITS = 400;
const CONTEXT_LINES = 3;
const MOST_LINES_IN_A_ROW = 60;
const MOST_LINES = 400;
const LONGEST_PART = 600;
const CONTEXT_CHARACTERS = 120;
const LEAST_SHARED = 0.2;
/** A marker is one word, so that no diff splits it. */
const WORD = /\[REDACTED:[a-z0-9-]+\]|[\p{L}\p{N}_]+|\s+|./gu;

interface Stretch {
  added: boolean;
  removed: boolean;
  value: string[];
}

/** Beyond the limit on edits, all that lies between the common start and end counts as replaced. */
function diffTokens(a: string[], b: string[]): Stretch[] {
  const found = diffArrays(a, b, { maxEditLength: MOST_EDITS });
  if (found) return found;
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [
    { added: false, removed: false, value: a.slice(0, head) },
    { added: false, removed: true, value: a.slice(head, a.length - tail) },
    { added: true, removed: false, value: b.slice(head, b.length - tail) },
    { added: false, removed: false, value: a.slice(a.length - tail) },
  ].filter(({ value }) => value.length > 0);
}

function gap(count: number, what: string): DiffLine {
  return { mark: 'gap', parts: [plural(count, `${what} line`)] };
}

/** The first lines of a text that has nothing to be compared with. */
export function plainLines(texts: string[], mark: DiffLine['mark']): DiffLine[] {
  const lines = texts
    .slice(0, MOST_LINES_IN_A_ROW)
    .map((text): DiffLine => ({ mark, parts: [shorten(text, LONGEST_PART)] }));
  return texts.length > lines.length ? [...lines, gap(texts.length - lines.length, 'more')] : lines;
}

export function diffText(before: string, after: string): DiffLine[] {
  if (before === after) return plainLines(before.split('\n'), 'same');
  const stretches = diffTokens(before.split('\n'), after.split('\n'));
  const lines: DiffLine[] = [];
  for (let at = 0; at < stretches.length; at++) {
    if (lines.length > MOST_LINES) return [...lines, { mark: 'gap', parts: ['The rest is not shown'] }];
    const { added, removed, value } = stretches[at];
    if (removed && stretches[at + 1]?.added) lines.push(...replacedLines(value, stretches[++at].value));
    else if (added || removed) lines.push(...plainLines(value, added ? 'added' : 'removed'));
    else {
      const head = at === 0 ? 0 : CONTEXT_LINES;
      const tail = at === stretches.length - 1 ? 0 : CONTEXT_LINES;
      const folded = value.length - head - tail;
      if (folded < 2) lines.push(...plainLines(value, 'same'));
      else {
        lines.push(...plainLines(value.slice(0, head), 'same'), gap(folded, 'unchanged'));
        lines.push(...plainLines(value.slice(head + folded), 'same'));
      }
    }
  }
  return lines;
}

function replacedLines(before: string[], after: string[]): DiffLine[] {
  const [removed, added] = [plainLines(before, 'removed'), plainLines(after, 'added')];
  for (let line = 0; line < Math.min(before.length, after.length, MOST_LINES_IN_A_ROW); line++) {
    const words = diffTokens(before[line].match(WORD) ?? [], after[line].match(WORD) ?? []);
    const shared = words.reduce((sum, word) => sum + (word.added || word.removed ? 0 : word.value.join('').length), 0);
    // Words that unrelated lines happen to share would only distract.
    if (shared < LEAST_SHARED * Math.min(before[line].length, after[line].length)) continue;
    removed[line].parts = partsOf(words.filter((stretch) => !stretch.added));
    added[line].parts = partsOf(words.filter((stretch) => !stretch.removed));
  }
  return [...removed, ...added];
}

/** Unchanged and changed text in turn. Long unchanged text keeps its ends, so a change far along a line still shows. */
function partsOf(stretches: Stretch[]): string[] {
  const parts: string[][] = [[]];
  for (const [index, { added, removed, value }] of stretches.entries()) {
    // A lone space between two changed words reads better as part of the change.
    const changed =
      added ||
      removed ||
      (value.join('') === ' ' && index > 0 && index < stretches.length - 1 && parts.length % 2 === 0);
    if (changed !== (parts.length % 2 === 0)) parts.push([]);
    parts[parts.length - 1] = parts[parts.length - 1].concat(value);
  }
  return parts.map((words, index) => {
    const text = words.join('');
    if (index % 2 === 1 || text.length <= LONGEST_PART) return shorten(text, LONGEST_PART * 4);
    let tail = '';
    for (let word = words.length - 1; tail.length + words[word].length <= CONTEXT_CHARACTERS; word--)
      tail = words[word] + tail;
    return shorten(text, CONTEXT_CHARACTERS) + tail;
  });
}
