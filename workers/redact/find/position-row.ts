// How a row of `positions.ts` is written, and how it is applied.

import { credential, type Hit, hitAt, MASK, type Rule } from '../hit.ts';
import { URL_TOKEN } from '../judge/labelled.ts';
import { isPlaceholder } from '../judge/placeholders.ts';
import { eachMatch, lastGroup } from '../text.ts';
import { decodePercent } from '../walk/layers.ts';

/** A place that holds a credential whatever it is called. The match ends with the value, which is its last group. */
export interface Position {
  /** The pattern is tried only on text that holds one of these. */
  cues: string[];
  /** A sticky one is tried where each cue begins. */
  pattern: RegExp;
  rule: Rule;
  accepts(value: string): boolean;
}

export const IN_URL = credential('password', 'Password in a URL or connection string');

/** In a row, ARG is a shell word, STR a quoted string, GAP the rest of the same command and WORD a call's argument. */
const PARTS: Record<string, string> = {
  ARG: String.raw`("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'\x60;|\\]{1,200})`,
  STR: String.raw`("[^"\n]{1,200}"|'[^'\n]{1,200}')`,
  GAP: String.raw`(?:[^\n|;]|\\\n){0,240}?`,
  WORD: String.raw`(?:"[^"\n]{0,99}"|'[^'\n]{0,99}'|[^\s"',()]{1,99})`,
};

/** `cues` are parted by commas, and spelled as `createSurveyor` takes them. */
export function row(cues: string, rule: Rule, accepts: Position['accepts'], pattern: RegExp): Position {
  const source = pattern.source.replace(/ARG|STR|GAP|WORD/g, (part) => PARTS[part]);
  return {
    cues: cues.split(','),
    rule,
    accepts,
    pattern: new RegExp(source, `g${pattern.flags}`),
  };
}

export function findAt(position: Position, text: string, hits: Hit[], cue = 0): void {
  const { pattern } = position;
  eachMatch(
    pattern,
    text,
    (match) => {
      const found = lastGroup(match);
      const quotes = /^(["']).*\1$/.test(found) ? 1 : 0;
      const value = quotes ? found.slice(1, -1) : found;
      const end = match.index + match[0].length - quotes;
      if (text[end] === MASK || isPlaceholder(value) || !position.accepts(value)) return;
      const inUrl = position.rule === IN_URL || position.rule === URL_TOKEN;
      hits.push(hitAt(text, end - value.length, end, position.rule, inUrl ? decodePercent(value) : value));
    },
    pattern.sticky ? cue : 0,
  );
}
