import type { BlockNode, InlineNode, ParseOptions, TableCellNode } from '@tanstack/markdown';
import { parseMarkdown } from '@tanstack/markdown/parser';
import { type ComponentChild, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { shorten } from '../../model/format.ts';
import { TraceText } from '../common/trace-text.tsx';
import { parseBlock } from './markdown-blocks.ts';
import { inlineParser } from './markdown-inline.ts';

const OPTIONS: ParseOptions = {
  headingIds: false,
  // Addresses are only ever shown, so they stay whatever their scheme.
  urlTransform: (address) => address,
  extensions: [{ name: 'trace-text', parseBlock, inlineParser }],
};

const TAGS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', emphasis: 'em', strike: 's' };
const EMBEDDED_IMAGE = /^(data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]+)(?: "(.*)")?$/;
const LONGEST_DATA = 300;

const plain = (text: string) => <TraceText text={text} />;
const aside = (text: string) => <span class="muted">{plain(text)}</span>;
const shown = (address: string) => (address.startsWith('data:') ? shorten(address, LONGEST_DATA) : address);
const row = (cells: TableCellNode[], tag: string) => <tr>{cells.map((cell) => h(tag, null, draw(cell.children)))}</tr>;

function drawNode(node: BlockNode | InlineNode): ComponentChild {
  switch (node.type) {
    case 'paragraph':
    case 'blockquote':
    case 'strong':
    case 'emphasis':
    case 'strike':
      return h(TAGS[node.type], null, draw(node.children));
    case 'heading':
      return <p class="heading">{draw(node.children)}</p>;
    case 'list': {
      const items = node.items.map((item) => h('li', null, draw(item.children)));
      return node.ordered ? <ol start={node.start}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return (
        <table>
          <thead>{row(node.header, 'th')}</thead>
          <tbody>{node.rows.map((cells) => row(cells, 'td'))}</tbody>
        </table>
      );
    case 'code':
      return (
        <pre class="value">
          {node.meta && aside(`${node.lang ?? ''} ${node.meta}\n`.trimStart())}
          {plain(node.value)}
        </pre>
      );
    case 'inlineCode':
      return <code>{plain(node.value)}</code>;
    case 'link':
      return [
        <u key="text">{draw(node.children)}</u>,
        aside(` (${shown(node.href)}${node.title ? ` "${node.title}"` : ''})`),
      ];
    case 'image': {
      const [, data, title] = EMBEDDED_IMAGE.exec(node.src) ?? [];
      if (data) return <img src={data} title={title} alt={node.alt || 'Embedded in the message'} />;
      return aside(`[Image not loaded: ${node.alt} ${shown(node.src)}]`);
    }
    case 'thematicBreak':
      return <hr />;
    case 'break':
      return '\n';
  }
}

/** Texts that touch become one, so that a marker or a search hit is not left in two halves. */
function draw(nodes: (BlockNode | InlineNode)[]): ComponentChild[] {
  let text = '';
  return nodes.flatMap((node, index) => {
    if (node.type !== 'text') return [drawNode(node)];
    text = nodes[index - 1]?.type === 'text' ? text + node.value : node.value;
    return nodes[index + 1]?.type === 'text' ? [] : [plain(text)];
  });
}

export function drawMarkdown(text: string): ComponentChild[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  // The parser takes front matter and `[label]: …` lines out of a document, but not out of a quotation.
  const [quotation] = parseMarkdown(`> ${lines.join('\n> ')}`, OPTIONS).children;
  return quotation.type === 'blockquote' ? draw(quotation.children) : [plain(text)];
}

/** Markdown from a trace. HTML stays text, links are shown and cannot be followed, and no image is fetched. */
export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{useMemo(() => drawMarkdown(text), [text])}</div>;
}
