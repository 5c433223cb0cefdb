import { canonicalJson } from '../../src/model/json.ts';
import type { Twin } from '../assemble/drafts.ts';
import { parseExactly, unfoldDeeply } from '../read/parse.ts';
import type { Source } from '../read/source.ts';
import { textAt } from './view.ts';

/** Whether two records of one id, name and time disagree on an input or an output that both have. */
export async function payloadsDiffer({ importer, step, earlier, later }: Twin, sources: Source[]): Promise<boolean> {
  const texts = await Promise.all([later, ...earlier].map((place) => textAt(place, sources, null)));
  if (texts.includes(texts[0], 1)) return false;
  const [value, ...before] = texts.map(parseExactly);
  const both = [before, [value]].map((records) => importer.content(records, step));
  return (['input', 'output'] as const).some((side) => {
    const [first, second] = both.map((content) => content[side] != null && canonicalJson(unfoldDeeply(content[side])));
    return first && second && first !== second;
  });
}
