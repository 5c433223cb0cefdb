import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { RECIPES, type Recipe } from '../../src/model/recipes.ts';
import { SAMPLES } from '../../src/state/samples.ts';

const DOCS = fileURLToPath(new URL('../../docs/formats.md', import.meta.url));
const RECIPE_SECTION = /(<!-- Recipes:.*\n)[\s\S]*(<!-- End of recipes)/;
const FENCES = { JavaScript: 'js', Python: 'python', Shell: 'sh' };
const CHECKS = { run: 'Run against the real SDK.', source: 'Checked against upstream source only.' };

function section({ framework, language, intro, code, checked }: Recipe): string {
  const title = language === 'Shell' ? framework : `${framework} (${language})`;
  return `\n### ${title}\n\n${intro} ${CHECKS[checked]}\n\n\`\`\`${FENCES[language]}\n${code}\n\`\`\`\n`;
}

test('the docs hold the recipes that the page shows', async () => {
  const docs = readFileSync(DOCS, 'utf8');
  expect(docs).toMatch(RECIPE_SECTION);
  const recipes = RECIPES.map(section).join('');
  await expect(docs.replace(RECIPE_SECTION, (_, open, close) => `${open}${recipes}\n${close}`)).toMatchFileSnapshot(
    DOCS,
  );
});

test('only the recipes that the recorder runs claim to have been run', () => {
  for (const { language, checked } of RECIPES) expect(checked).toBe(language === 'JavaScript' ? 'run' : 'source');
});

test('the samples, which ship inside the page, stay under 7 kB gzipped', () => {
  expect(gzipSync(SAMPLES.map(({ text }) => text).join('')).length).toBeLessThan(7000);
});
