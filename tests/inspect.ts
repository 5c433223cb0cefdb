// Prints the Timeline JSON of trace files, from the same engine as the page.
import { openAsBlob } from 'node:fs';
import { basename, resolve } from 'node:path';
import { openFiles } from './unit/support/open.ts';

try {
  const paths = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  if (paths.length === 0) throw new Error('Usage: npm run inspect -- FILE...');
  const files = await Promise.all(paths.map(async (path) => ({ file: await openAsBlob(path), path: basename(path) })));
  const { blob } = await (await openFiles(files)).engine.core.timelineJson();
  for await (const chunk of blob.stream()) process.stdout.write(chunk);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
