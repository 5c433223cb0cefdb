// The Export menu's documents, for the run that is shown.
import { announce, save } from '../../state/notices.ts';
import { engine, runIndex } from '../../state/trace.ts';
import { writeReport } from './report.tsx';

export async function saveReport(payloads: boolean): Promise<void> {
  const shared = await engine.value?.story.report(runIndex.value, payloads);
  if (shared) save({ name: shared.fileName, blob: writeReport(shared) });
}

export async function saveMarkdown(): Promise<void> {
  const download = await engine.value?.story.markdown(runIndex.value);
  if (download) save(download);
}

async function copy(text: string | undefined, what: string): Promise<void> {
  if (text === undefined) return;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new Error('The browser did not allow copying. Try again, or download the Markdown instead.');
  }
  announce(`Copied the redacted ${what}.`);
}

export async function copyMarkdown(): Promise<void> {
  const download = await engine.value?.story.markdown(runIndex.value);
  await copy(await download?.blob.text(), 'Markdown');
}

export async function copyPrompt(): Promise<void> {
  await copy(await engine.value?.story.prompt(runIndex.value), 'prompt');
}
