import { formatCount, shorten } from '../../src/model/format.ts';
import { CATEGORIES, type Category, type Finding } from '../../src/model/redaction.ts';
import type { Page, ReviewApi, ReviewPlace } from '../../src/model/review.ts';
import { NO_STEP } from '../../src/model/step.ts';
import { decode } from '../read/bytes.ts';
import type { Source } from '../read/source.ts';
import { selectedBy } from '../redact/pointers.ts';
import { lineAt, stepAt } from './places.ts';
import { readRuleFile } from './read-rule-file.ts';
import type { Session } from './session.ts';

const CHARACTERS_BEFORE = 48;
const CHARACTERS_AFTER = 72;
/** Room for a long secret and for what follows it. */
const EXCERPT_BYTES = 4096;
/** JSON inside strings is hard to read with its backslashes. */
const ESCAPED_QUOTE = /\\{1,15}"/g;
const REVEALED_CHARACTERS = 2000;

function pageOf<Item>(all: Item[], wanted: number, count: number): Page<Item> {
  const first = Math.max(0, Math.min(wanted, Math.floor((all.length - 1) / count) * count));
  return { items: all.slice(first, first + count), first, total: all.length };
}

export function createReviewApi(session: Session): ReviewApi {
  const { redaction } = session;

  const findings = async (): Promise<Finding[]> => {
    await session.share();
    return redaction.findings();
  };

  /** The findings that are each of the terms, in whatever case. */
  const findingsOf = async (terms: string[]): Promise<Map<string, Finding[]>> => {
    const byText = new Map(terms.map((term): [string, Finding[]] => [term.toLowerCase(), []]));
    const longest = terms.reduce((length, term) => Math.max(length, term.length), 0);
    for (const finding of await findings()) {
      const value = redaction.reveal(finding.marker);
      if (value.length <= longest) byText.get(value.toLowerCase())?.push(finding);
    }
    return new Map(terms.map((term) => [term, byText.get(term.toLowerCase()) ?? []]));
  };

  const excerptAt = async (source: Source, offset: number): Promise<string> => {
    const read = async (start: number, end: number) =>
      decode(redaction.splice(source, start, await source.read(start, Math.min(end, source.size))));
    const lines = async (start: number, end: number) =>
      (await read(start, end)).replace(ESCAPED_QUOTE, '"').split(/[\r\n]/);
    const before = (await lines(Math.max(0, offset - EXCERPT_BYTES), offset)).at(-1)?.trimStart() ?? '';
    const [after] = await lines(offset, offset + EXCERPT_BYTES);
    const lead = before.length > CHARACTERS_BEFORE ? `…${before.slice(-CHARACTERS_BEFORE)}` : before;
    return lead + shorten(after, CHARACTERS_AFTER);
  };

  return {
    readRuleFile,

    async tally() {
      const found = Object.fromEntries(CATEGORIES.map((category) => [category, 0])) as Record<Category, number>;
      const tally = { found, hidden: 0, hiddenPlaces: 0, leftIn: 0 };
      for (const { category, count, hidden } of await findings()) {
        found[category]++;
        tally[hidden ? 'hidden' : 'leftIn']++;
        if (hidden) tally.hiddenPlaces += count;
      }
      return tally;
    },

    async findings({ category, text, leftIn }, first, count) {
      const wanted = text.trim().toLowerCase();
      const fits = (finding: Finding) =>
        (category === null || finding.category === category) &&
        !(leftIn && finding.hidden) &&
        (wanted === '' || `[redacted:${finding.marker}] ${finding.reason.toLowerCase()}`.includes(wanted));
      const rank = (finding: Finding) => CATEGORIES.indexOf(finding.category);
      const byKind = (await findings()).filter(fits).sort((a, b) => rank(a) - rank(b));
      return pageOf(byKind, first, count);
    },

    async places(marker, first, count) {
      const view = await session.share();
      const page = pageOf(redaction.places(marker), first, count);
      const describe = async ({ source, offset }: (typeof page.items)[number]): Promise<ReviewPlace> => {
        const step = stepAt(session.trace, session.sources.indexOf(source), offset);
        return {
          step,
          stepName: step === NO_STEP ? '' : view.name(step),
          file: view.text(source.name),
          excerpt: view.mode === 'structure' ? '' : await excerptAt(source, offset),
          line: await lineAt(source, offset),
        };
      };
      const items: ReviewPlace[] = [];
      for (const place of page.items) items.push(await describe(place));
      return { ...page, items };
    },

    async matches() {
      await session.share();
      const { terms, pointers } = session.rules;
      const hiddenPlaces = (found: Finding[]) =>
        found.reduce((sum, { count, hidden }) => sum + (hidden ? count : 0), 0);
      // The scan has just made these selections, so nothing is read again.
      const selections = await selectedBy(session.raw(), pointers, () => undefined);
      return {
        terms: new Map([...(await findingsOf(terms))].map(([term, found]) => [term, hiddenPlaces(found)])),
        pointers: new Map([...selections].map(([pointer, selected]) => [pointer, selected.length])),
      };
    },

    async markersOf(terms) {
      return [...(await findingsOf(terms)).values()].flat().map(({ marker }) => marker);
    },

    async reveal(marker) {
      await session.share();
      const value = redaction.reveal(marker);
      const more = value.length - REVEALED_CHARACTERS;
      return more > 0 ? `${value.slice(0, REVEALED_CHARACTERS)}… and ${formatCount(more)} more` : value;
    },
  };
}
