import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'tracefall-'));
const SCANNED = '{"output":"nothing to hide"}\n';

afterEach(() => vi.unstubAllGlobals());
afterAll(() => rmSync(folder, { recursive: true }));

/** The copy of a file that is too large to keep, read after the file was written anew. */
async function copyAfterChange(userAgent: string): Promise<string> {
  vi.stubGlobal('navigator', { userAgent });
  vi.resetModules();
  const { noTick, redact } = await import('./run.ts');
  const { redaction, source } = await redact(SCANNED);
  const path = join(folder, 'trace.jsonl');
  writeFileSync(path, SCANNED);
  source.blob = await openAsBlob(path);
  const copy = await redaction.copy(source, noTick);
  writeFileSync(path, '{"output":"never seen by the scan"}\n');
  return copy.text();
}

test('in Firefox, which would read the changed file, the copy holds the scanned bytes themselves', async () => {
  expect(await copyAfterChange('Mozilla/5.0 Gecko/20100101 Firefox/140.0')).toBe(SCANNED);
});

test('elsewhere the copy refers to the file, and cannot be read once that has changed', async () => {
  await expect(copyAfterChange('Mozilla/5.0 Chrome/156.0.0.0')).rejects.toThrow();
});
