import fc from 'fast-check';
import { type ComponentChildren, toChildArray } from 'preact';
import { describe, expect, it, vi } from 'vitest';
import { drawMarkdown } from '../../src/ui/details/markdown.tsx';

vi.mock('../../src/ui/common/trace-text.tsx', () => ({ TraceText: () => null }));

/** Elements as `tag{…}`, or only their text. */
function written(children: ComponentChildren, tags: boolean): string {
  const parts = toChildArray(children).map((child) => {
    if (typeof child !== 'object') return child;
    const props: { text?: string; start?: number; children: ComponentChildren } = child.props;
    const inside = props.text ?? written(props.children, tags);
    return tags && typeof child.type === 'string' ? `${child.type}${props.start ?? ''}{${inside}}` : inside;
  });
  return parts.join('');
}

const outline = (text: string) => written(drawMarkdown(text), true);
const visible = (text: string) => written(drawMarkdown(text), false);

describe('Markdown from a trace', () => {
  it.each([
    '2 * 3 * 4, 2*3*4 and x**2 + y**2',
    'SELECT * FROM a JOIN (SELECT * FROM b)',
    '*.py and *.js, src/**/*.ts and lib/**/*.js',
    '*.py in src/*, then *_test.go in lib/*.go',
    'f(*args, **kwargs) and key ****abcd****',
    '__init__, snake_case_name, _private_name and _имя_поля',
    '~/a ~/b, ~5 to ~10 and ~a~',
    '[REDACTED:email-1]: hello',
    '[REDACTED:email-1](work) and hi![REDACTED:name-1](home)',
    'handlers[name](event)',
    '(a)*(b)*(c), a[i]*b[j]*(c), $a^*$ and $b^*$',
    'grep "a\\|b" C:\\_build\\*.txt',
    '>= 5 items\n>>> print(1)',
    '+ added\n* * * * * backup.sh',
    'C:\\Users\\.venv, \\\\host, /\\d\\.\\d/ and \\[ x \\]',
    'In\n2024.\n*\n  indented',
    'See [a] and [^1].\n[a]: https://example.com "Title"\n[^1]: A note',
    '<b onclick="x()">tag</b> <!-- note --> <https://example.com/_a_> &amp; &#115;',
  ])('leaves %j as it is', (text) => {
    expect(outline(text)).toBe(`p{${text}}`);
  });

  it.each([
    ['**a** *b* _c_ ~~d~~ `*e*`', 'p{strong{a} em{b} em{c} s{d} code{*e*}}'],
    ['***a*** **b *c*** *d **e** f*', 'p{em{strong{a}} strong{b em{c}} em{d strong{e} f}}'],
    ['**a `b**` 2 * 3** 是**粗**的 \\*c\\*', 'p{strong{a code{b**} 2 * 3} 是strong{粗}的 *c*}'],
    ['\ufeff# A\r\nB\r\n===\r\n> c\r\n* * *', 'p{A}p{B}blockquote{p{c}}hr{}'],
    ['---\ntitle: A\n---\nB', 'hr{}p{title: A}p{B}'],
    ['- [ ] a\n- [X] b', 'ul{li{p{[ ] a}}li{p{[X] b}}}'],
    ['1. a\n  - b\n2. c\n\t- d\n7. e', 'ol1{li{p{a}ul{li{p{b}}}}li{p{c}ul{li{p{d}}}}}ol7{li{p{e}}}'],
    ['1. a\n   ```go\n   \tb\n   ```\n1. c', 'ol1{li{p{a}pre{\tb}}li{p{c}}}'],
    ['a\n\n    # *b*\n\n      - c\nd', 'p{a}pre{# *b*\n\n  - c}p{d}'],
    ['```ls -l```\nb', 'p{code{ls -l}\nb}'],
    ['```ts file=a.ts\n[b]: c', 'pre{span{ts file=a.ts\n}[b]: c}'],
    ['|a|b|\n|-|:-|\n|c\\|d|e|f|\n|g|', 'table{thead{tr{th{a}th{b}}}tbody{tr{td{c|d}td{e}td{f}}tr{td{g}}}}'],
    ['[a](javascript:b() "C") [d](x-app://e)', 'p{u{a}span{ (javascript:b() "C")} u{d}span{ (x-app://e)}}'],
    ['[![a * b *](c(1).png)](d)', 'p{u{span{[Image not loaded: a * b * c(1).png]}}span{ (d)}}'],
    ['![a](data:image/png;base64,AAAA "B")', 'p{img{}}'],
    ['![a](data:image/svg+xml;base64,AAAA)', 'p{span{[Image not loaded: a data:image/svg+xml;base64,AAAA]}}'],
    ['## A ##\n# C#\n#tag', 'p{A}p{C#}p{#tag}'],
    ['**总计**100元，第1**步** **Note:**text', 'p{strong{总计}100元，第1strong{步} strong{Note:}text}'],
    ['> a\n>\n> > b', 'blockquote{p{a}blockquote{p{b}}}'],
    ['+++ a\n@@ -1 +1 @@\n- *b*\n+  c\nd', 'p{+++ a}pre{@@ -1 +1 @@\n- *b*\n+  c}p{d}'],
    ['', ''],
  ])('lays out %j', (text, expected) => {
    expect(outline(text)).toBe(expected);
  });

  it('keeps a phrase in one piece, for search to mark', () => {
    expect(drawMarkdown('a_b! [REDACTED:email-1]')).toMatchObject([{ props: { children: [expect.anything()] } }]);
  });

  it.each(['> ', '- ', '*a **b ', '[', '![a](', '`` ` ', '|a\n|-\n'])(
    'keeps what follows 40,000 characters of %j',
    (sign) => {
      expect(visible(`${sign.repeat(40_000 / sign.length)}end`)).toMatch(/end$/);
    },
  );

  it('loses no letter or digit, and keeps their order', () => {
    const signs = [...'*_~`[]()!<>|\\#-+=:^"\'&;/{} \t\n\r\u00a0\u2028'];
    const blocks = [
      '\n',
      '\n\n',
      '\n    ',
      '\n- ',
      '\n> ',
      '\n# ',
      '\n@@ ',
      '\n1. ',
      '\n```',
      '\n```js ',
      '\n~~~',
      '\n---\n',
      '\n-|-\n',
    ];
    const spans = ['**', '~~', '![', '](', ']: ', '[^', '[x] ', ' "', '")', 'javascript:', 'é', 'word', '7 '];
    const texts = fc.array(fc.constantFrom(...signs, ...blocks, ...spans, ...spans), { maxLength: 40, size: 'max' });
    // Only list numbers hold a 1, and only fence languages a capital.
    const letters = (text: string) => text.replace(/[^\p{Ll}7]/gu, '');
    const property = fc.property(texts, (pieces) => {
      const text = pieces.join('').replace(/(?<=(?:```|~~~)\s*)[\w+.#-]+/g, 'LANGUAGE');
      expect(letters(visible(text).replaceAll('Image not loaded', ''))).toBe(letters(text));
    });
    fc.assert(property, { seed: 1, numRuns: 20_000 });
  });
});
