import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, minifySync, type Plugin, type Rolldown } from 'vite';
import { FORMAT_NAMES } from './workers/importers/registry.ts';

/** Lower targets would make the build rewrite light-dark() and class fields. */
const TARGET = ['chrome123', 'firefox128', 'safari17.5'];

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

/** A line a paragraph, to wrap at any width. */
const reflowed = (licence: string) =>
  licence
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim().replace(/\s+/g, ' '))
    .join('\n\n');

/** The notices of every package that can end up in the page, with each distinct wording given once. */
function licenceNotices(): string {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const notices = new Map<string, string[]>();
  for (const [folder, { dev, devOptional, optional, version }] of Object.entries<Record<string, unknown>>(packages)) {
    const name = folder.replace(/^.*node_modules\//, '') || 'tracefall';
    if ((dev || devOptional || optional) && name !== PRICE_SOURCE) continue;
    const file = readdirSync(folder || '.').find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${folder} has no licence file`);
    const text = reflowed(readFileSync(`${folder || '.'}/${file}`, 'utf8'));
    notices.set(text, [...(notices.get(text) ?? []), `${name} ${version}`]);
  }
  return [...notices].map(([text, names]) => `${names.join(', ')}\n\n${text}`).join('\n\n----------\n\n');
}

/** jsonc-parser fills enums that nothing here reads, in calls that tree-shaking has to keep. */
const withoutUnusedEnums: Plugin = {
  name: 'without-unused-enums',
  transform: {
    filter: { id: /jsonc-parser/ },
    handler: (code) =>
      code.replace(/\(function \((CharacterCodes|ScanError|SyntaxKind|ParseErrorCode)\)/g, '/* @__PURE__ */ $&'),
  },
};

const WORKER_IMPORT = /\?worker&inline$/;
const WORKER_STARTER = '\0worker-starter';

/** Vite would build the worker apart, and so ship twice what it shares with the page. This makes it a second entry. */
function workerBesidePage(): Plugin {
  return {
    name: 'worker-beside-page',
    apply: 'build',
    enforce: 'pre',
    resolveId(source, importer = '') {
      if (!WORKER_IMPORT.test(source)) return null;
      this.emitFile({ type: 'chunk', name: 'worker', id: resolve(importer, '..', source.replace(WORKER_IMPORT, '')) });
      return WORKER_STARTER;
    },
    load(id) {
      if (id !== WORKER_STARTER) return null;
      // A classic script, because a module worker never answers when the page is opened from file://.
      return `
        const parts = ['"use strict";const sharedCode=', sharedCode, ';', document.getElementById('worker').textContent];
        const url = URL.createObjectURL(new Blob(parts, { type: 'text/javascript;charset=utf-8' }));
        export default function () { return new Worker(url); }`;
    },
  };
}

function minified(script: string, module: boolean): string {
  const { code, errors } = minifySync('script.js', script, { module, compress: { target: TARGET } });
  if (errors.length > 0) throw new Error(errors[0].message);
  return code.replace(/<(?=\/?script|!--)/gi, '\\x3C');
}

/** Inline scripts cannot import, so the shared chunk becomes the function `sharedCode`, which returns its exports. */
function link(chunks: Rolldown.OutputChunk[]): { page: string; worker: string } {
  if (chunks.length !== 3) throw new Error('Expected three chunks: the page, the worker and what they share');
  const codeOf = (entry: string | null) =>
    chunks
      .find(({ isEntry, name }) => (isEntry ? name : null) === entry)
      ?.code.replace(
        /^import \{(.*)\} from ".*";$/m,
        (_, names) => `const {${names.replaceAll(' as ', ':')}} = sharedCode();`,
      )
      .replace(/^export \{(.*)\};$/m, (_, names) => `return {${names.replace(/(\S+) as ([\w$]+)/g, '$2:$1')}};`);
  return {
    page: minified(`function sharedCode() {${codeOf(null)}\n}${codeOf('index')}`, true),
    // In a module the minifier makes a closure of each function that has one caller, which slows the scan down.
    worker: minified(`(() => {${codeOf('worker')}\n})();`, false),
  };
}

/** Folds scripts and style into index.html, under a policy that allows exactly those and no request. */
function singleFile(): Plugin {
  return {
    name: 'single-file',
    apply: 'build',
    enforce: 'post',
    generateBundle(_, bundle) {
      const outputs = Object.values(bundle);
      for (const name of Object.keys(bundle)) delete bundle[name];
      const asset = (extension: string) => {
        const [output, ...others] = outputs.filter(({ fileName }) => fileName.endsWith(extension));
        if (output.type !== 'asset' || others.length > 0) throw new Error(`Expected one ${extension} file`);
        return String(output.source).trim();
      };
      const { page, worker } = link(outputs.filter((output) => output.type === 'chunk'));
      const style = asset('.css');
      const scripts = [
        `<script type="text/plain" id="licences">${licenceNotices()}</script>`,
        `<script type="text/plain" id="worker">${worker}</script>`,
        `<script type="module">${page}</script>`,
      ].join('');
      const source = asset('.html')
        .replace(/\s*<(script type="module".*?<\/script|link rel="stylesheet".*?)>/g, '')
        .replace(
          /<meta charset.*?>/,
          (tag) => `${tag}\n    <meta http-equiv="Content-Security-Policy" content="${policyFor(page, style)}" />`,
        )
        .replace(/<\/head>([\s\S]*)<\/body>/, (_all, body) => `<style>${style}</style></head>${body}${scripts}</body>`);
      this.emitFile({ type: 'asset', fileName: 'index.html', source });
    },
  };
}

export default defineConfig({
  base: './',
  define: { 'import.meta.env.FORMAT_NAMES': JSON.stringify(FORMAT_NAMES) },
  // Plain calls of `h` compress better than those of the automatic runtime.
  oxc: {
    jsx: { runtime: 'classic', pragma: '_h', pragmaFrag: '_Fragment' },
    jsxInject: "import { Fragment as _Fragment, h as _h } from 'preact'",
  },
  plugins: [withoutUnusedEnums, workerBesidePage(), singleFile()],
  build: {
    target: TARGET,
    // Scripts are minified once they are linked.
    minify: false,
    cssMinify: true,
    modulePreload: false,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1000,
    // Top-level `const` that is left as it is compresses better than `var`.
    rolldownOptions: { output: { topLevelVar: false, comments: false } },
  },
});
