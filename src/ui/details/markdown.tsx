import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { shorten } from '../../model/format.ts';
import { TraceText } from '../common/trace-text.tsx';

// A reference definition would swallow a line that starts with a redaction marker and a colon.
const parser = new MarkdownIt({ html: false }).disable(['reference']);
// Addresses are only ever shown, so they stay as written.
parser.normalizeLink = parser.normalizeLinkText = (address) => address;

const TAGS = new Set('p ul ol li blockquote table thead tbody tr th td strong em s'.split(' '));
const EMBEDDED_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]+$/;
const LONGEST_ADDRESS = 300;

const plain = (text: string) => <TraceText text={text} />;
const aside = (text: string) => <span class="muted">{plain(text)}</span>;

function leaf(token: Token): ComponentChild {
  if (token.type === 'inline') return nodesOf(token.children ?? []);
  if (token.type === 'code_inline') return <code>{plain(token.content)}</code>;
  if (token.tag === 'code') return <pre class="value">{plain(token.content)}</pre>;
  if (token.tag === 'br') return '\n';
  if (token.tag === 'hr') return <hr />;
  if (token.type !== 'image') return plain(token.content);
  const address = String(token.attrGet('src'));
  if (EMBEDDED_IMAGE.test(address)) return <img src={address} alt={token.content || 'Embedded in the message'} />;
  return aside(`[Image not loaded: ${token.content} ${shorten(address, LONGEST_ADDRESS)}]`);
}

function branch(opening: Token, children: ComponentChild[], firstText: string): ComponentChild {
  const { tag, markup } = opening;
  // Models write ** for bold, so __name__ is an identifier.
  if (markup === '__') return ['__', children, '__'];
  if (/^h\d$/.test(tag)) return <p class="heading">{children}</p>;
  if (tag === 'a') {
    const address = String(opening.attrGet('href'));
    if (markup === 'autolink') return plain(`<${firstText}>`);
    // A marker that happens to be followed by brackets.
    if (firstText.startsWith('REDACTED:')) return plain(`[${firstText}](${address})`);
    return [<u key="text">{children}</u>, aside(` (${shorten(address, LONGEST_ADDRESS)})`)];
  }
  if (opening.hidden || !TAGS.has(tag)) return children;
  return h(tag, tag === 'ol' ? { start: Number(opening.attrGet('start') ?? 1) } : null, children);
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const open: { at: number; children: ComponentChild[] }[] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.nesting > 0) {
      open.push({ at, children: [] });
      continue;
    }
    const closed = token.nesting < 0 ? open.pop() : undefined;
    const node = closed ? branch(tokens[closed.at], closed.children, tokens[closed.at + 1].content) : leaf(token);
    (open.at(-1)?.children ?? top).push(node);
  }
  return top;
}

/** Runs of asterisks nest without limit, and the parser drops what lies deeper than a hundred blocks. */
const DEEPEST = 30;

function isShallow(tokens: Token[]): boolean {
  return tokens.every((token) => token.level < DEEPEST && isShallow(token.children ?? []));
}

/** Markdown from a trace. HTML stays text, links are shown and cannot be followed, and no image is fetched. */
export function Markdown({ text }: { text: string }) {
  const tokens = useMemo(() => parser.parse(text, {}), [text]);
  return <div class="markdown">{isShallow(tokens) ? nodesOf(tokens) : plain(text)}</div>;
}
