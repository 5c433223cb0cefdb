import { DEFAULT_RULES, type Rules } from '../../../src/model/redaction.ts';
import { Source } from '../../../workers/read/source.ts';
import { createRedaction } from '../../../workers/redact/redactor.ts';
import { createScanner } from '../../../workers/redact/scanner.ts';

export const noTick = () => undefined;

/** A source with one chunk for each part. */
export function sourceOf(parts: string[], name = 'trace.jsonl'): Source {
  const source = new Source(name, new Blob(parts));
  for (const part of parts) source.cuts.push(source.cuts[source.cuts.length - 1] + Buffer.byteLength(part));
  return source;
}

export async function redact(text: string | string[], rules: Partial<Rules> = {}) {
  const source = sourceOf([text].flat());
  const redaction = createRedaction([createScanner()]);
  await redaction.update([source], { ...DEFAULT_RULES, ...rules }, [], noTick);
  const copy = Buffer.from(await (await redaction.copy(source, noTick)).arrayBuffer()).toString();
  return { copy, redaction, source };
}
