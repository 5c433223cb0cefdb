// Trace text in Markdown, made inert. Backslashes would not do: GitHub finds mentions and addresses after unescaping.

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function code(text: string): string {
  const ticks = '`'.repeat(longestBackticks(text) + 1);
  const pad = ticks.length > 1 ? ' ' : '';
  return `${ticks}${pad}${text.replace(/\s+/g, ' ')}${pad}${ticks}`;
}

export function fenced(text: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}text\n${text.replace(/\r\n?/g, '\n')}\n${fence}`;
}

/** Opening punctuation, a word, closing punctuation. */
const WORD = /^([(“"]*)(.*?)([)”".,:;!?…]*)$/su;
const HARMLESS = /^(?:[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*|[\d.,]+|\d\d:\d\d:\d\d|[·≈–…]|)$/u;
/** GitHub links these to issues and commits. */
const REFERENCE = /gh-\d|\b[\da-f]{7,40}\b/i;

/** One line of prose in which every word that could mean something to a renderer is a code span. */
export function inert(text: string): string {
  const words = text.trim().split(/\s+/);
  return words
    .map((word) => {
      const [, before, core, after] = WORD.exec(word) ?? ['', '', word, ''];
      return HARMLESS.test(core) && !REFERENCE.test(core) ? word : `${before}${code(core)}${after}`;
    })
    .join(' ');
}
