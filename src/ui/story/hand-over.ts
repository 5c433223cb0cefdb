// The Export menu's documents, for the run that is shown.
import { copyText } from '../../state/clipboard.ts';
import { save } from '../../state/notices.ts';
import { engine, runIndex } from '../../state/trace.ts';
import { writeReport } from './report.tsx';

export async function saveReport(payloads: boolean): Promise<void> {
  const shared = await engine.value?.story.report(runIndex.value, payloads);
  if (shared) save({ name: shared.fileName, blob: await writeReport(shared) });
}

export async function saveMarkdown(): Promise<void> {
  const download = await engine.value?.story.markdown(runIndex.value);
  if (download) save(download);
}

export async function copyMarkdown(): Promise<void> {
  const download = engine.value?.story.markdown(runIndex.value);
  if (download)
    await copyText(
      download.then(({ blob }) => blob),
      'Copied the redacted Markdown.',
    );
}

export async function copyPrompt(): Promise<void> {
  const prompt = engine.value?.story.prompt(runIndex.value);
  if (prompt) await copyText(prompt, 'Copied the redacted prompt.');
}
