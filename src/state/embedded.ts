// The interactive copy: writing the redacted trace into the page's own source, and opening it from there.

import { effect } from '@preact/signals';
import type { Download } from '../model/engine.ts';
import { EXTENSION } from '../model/format.ts';
import { EMBEDDED_PART } from '../model/interactive.ts';
import type { FormatId, RunIndex } from '../model/run.ts';
import type { StepIndex } from '../model/step.ts';
import { alertText, announce } from './notices.ts';
import { busy, chosenFormat, openFiles, readAs } from './open.ts';
import { buildPage } from './page-source.ts';
import { rules } from './redaction.ts';
import {
  engine,
  overview,
  type RemoteEngine,
  runIndex,
  selectedStep,
  selectRun,
  selectStep,
  type Tab,
  tab,
} from './trace.ts';

const MANIFEST_ID = 'embedded';

/** The redacted copy opens to the same tree as its original, so indexes carry over and no id is needed. */
interface Manifest {
  name: string;
  format: FormatId | undefined;
  run: RunIndex;
  step: StepIndex;
  tab: Tab;
}

export async function interactiveCopy(remote: RemoteEngine): Promise<Download> {
  const position = { run: runIndex.value, step: selectedStep.value, tab: tab.value };
  const format = rules.value.structureOnly ? undefined : chosenFormat.value;
  const { name, blob } = await remote.core.redactedCopy();
  const manifest: Manifest = { name, format, ...position };
  const json = JSON.stringify(manifest).replaceAll('<', '\\u003c');
  const data = [
    `<script type="application/json" id="${MANIFEST_ID}">${json}</script>\n`,
    await remote.interactive.pack(blob),
  ];
  return { name: name.replace(EXTENSION, '.html'), blob: buildPage(data) };
}

/** One element at a time, each removed once it is read, so that the page stays responsive and lets go of the text. */
function unpack(parts: Element[]): Promise<Blob> {
  const packed = new ReadableStream<BufferSource>({
    pull(controller) {
      const part = parts.shift();
      if (!part) return controller.close();
      const binary = atob(part.textContent ?? '');
      const bytes = new Uint8Array(binary.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
      part.remove();
      controller.enqueue(bytes);
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream('gzip'))).blob();
}

async function goTo(manifest: Manifest): Promise<void> {
  selectRun(Math.min(manifest.run, (overview.value?.runs.length ?? 1) - 1));
  tab.value = manifest.tab;
  // A failed run moves to its cause once that is known, and the sender's step comes after that.
  await engine.value?.diagnosis.diagnose(runIndex.value);
  selectStep(manifest.step);
}

async function readEmbedded(element: Element): Promise<{ manifest: Manifest; file: Blob } | null> {
  try {
    const manifest: Manifest = JSON.parse(element.textContent ?? '');
    return { manifest, file: await unpack([...document.getElementsByClassName(EMBEDDED_PART)]) };
  } catch {
    alertText.value = 'The trace in this copy is damaged. Ask for the file again, as an attachment or in a zip.';
    return null;
  }
}

/** Does nothing on a page that is no interactive copy. */
export async function openEmbedded(): Promise<void> {
  const element = document.getElementById(MANIFEST_ID);
  if (!element) return;
  busy.value = true;
  const embedded = await readEmbedded(element);
  busy.value = false;
  if (!embedded) return;
  const { manifest, file } = embedded;
  const opening = openFiles([{ file, path: manifest.name }]);
  // Opening ends only after the secret scan, and the step should be there as soon as the waterfall is.
  await new Promise<void>((read) => {
    const stop = effect(() => {
      if (!busy.value) queueMicrotask(() => read(stop()));
    });
  });
  if (manifest.format) await opening.then(() => readAs(manifest.format));
  if (!overview.value) return;
  await goTo(manifest);
  document.title = 'Redacted copy · Tracefall';
  announce('This is a redacted copy. What was hidden is not in this file.');
}
