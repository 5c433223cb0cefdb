import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { FORMAT_NAMES } from './workers/importers/registry.ts';

/** markdown-it's dependencies: see markdown-lean.ts. */
const LEFT_OUT = ['argparse', 'entities', 'linkify-it', 'mdurl', 'punycode.js', 'uc.micro'];

/** Only a development dependency, but the page's price table is made from it. */
const PRICE_SOURCE = '@pydantic/genai-prices';

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Workers come only from blobs, because a worker loaded from a URL would not inherit this policy. */
function policyFor(script: string, style: string): string {
  return [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data: blob:',
    'worker-src blob:',
    "connect-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    'trusted-types default',
  ].join('; ');
}

/** The notices of every package that can end up in the page, with each distinct wording given once. */
function licenceNotices(): string {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const notices = new Map<string, string[]>();
  for (const [folder, { dev, devOptional, optional, version }] of Object.entries<Record<string, unknown>>(packages)) {
    const name = folder.replace(/^.*node_modules\//, '') || 'tracefall';
    if ((dev || devOptional || optional || LEFT_OUT.includes(name)) && name !== PRICE_SOURCE) continue;
    const file = readdirSync(folder || '.').find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${folder} has no licence file`);
    const text = readFileSync(`${folder || '.'}/${file}`, 'utf8').trim();
    notices.set(text, [...(notices.get(text) ?? []), `${name} ${version}`]);
  }
  return [...notices].map(([text, names]) => `${names.join(', ')}\n\n${text}`).join('\n\n----------\n\n');
}

/** Folds script and style into index.html, under a policy that allows exactly those two and no request. */
function singleFile(): Plugin {
  return {
    name: 'single-file',
    apply: 'build',
    enforce: 'post',
    generateBundle(_, bundle) {
      const take = (extension: string) => {
        const [name, ...others] = Object.keys(bundle).filter((file) => file.endsWith(extension));
        if (others.length > 0) throw new Error(`Expected one ${extension} file`);
        const output = bundle[name];
        delete bundle[name];
        return (output.type === 'chunk' ? output.code : String(output.source)).trim();
      };
      const script = take('.js').replace(/<(?=\/?script|!--)/gi, '\\x3C');
      const style = take('.css');
      const source = take('.html')
        .replace(/\s*<(script type="module".*?<\/script|link rel="stylesheet".*?)>/g, '')
        .replace(
          /<meta charset.*?>/,
          (tag) => `${tag}\n    <meta http-equiv="Content-Security-Policy" content="${policyFor(script, style)}" />`,
        )
        .replace(/<\/head>([\s\S]*)<\/body>/, (_all, body) => {
          const licences = `<script type="text/plain" id="licences">${licenceNotices()}</script>`;
          return `<style>${style}</style></head>${body}${licences}<script type="module">${script}</script></body>`;
        });
      this.emitFile({ type: 'asset', fileName: 'index.html', source });
    },
  };
}

export default defineConfig({
  base: './',
  define: { 'import.meta.env.FORMAT_NAMES': JSON.stringify(FORMAT_NAMES) },
  plugins: [singleFile()],
  resolve: { alias: LEFT_OUT.map((find) => ({ find, replacement: resolve('src/ui/details/markdown-lean.ts') })) },
  // A module worker never answers when the page is opened from file://.
  worker: { format: 'iife' },
  build: {
    // Lower targets would make the build rewrite light-dark() and class fields.
    target: ['chrome123', 'firefox128', 'safari17.5'],
    modulePreload: false,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { output: { codeSplitting: false } },
  },
});
