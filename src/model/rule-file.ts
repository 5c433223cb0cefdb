// The rules as a file. Kept findings are not in it: their markers mean something only for the files that were open.
import * as v from 'valibot';
import { pointerFault } from './pointer.ts';
import { CATEGORIES, type Rules } from './redaction.ts';

export type PortableRules = Omit<Rules, 'kept'>;

const FORMAT = 'tracefall-rules';
const VERSION = 1;

/** Why a term cannot be used, in words for the user; null when it can. */
export function termFault(term: string): string | null {
  return term.trim().length < 2 ? 'A term needs at least two characters.' : null;
}

function listOf(fault: (text: string) => string | null) {
  const item = v.pipe(
    v.string('It must be text.'),
    v.check(
      (text) => fault(text) === null,
      ({ input }) => fault(input) ?? '',
    ),
  );
  return v.optional(v.array(item, 'It must be a list.'), []);
}

// Each check has a message of its own, because valibot's would quote the file.
const Header = v.object({ format: v.literal(FORMAT), version: v.pipe(v.number(), v.minValue(1)) });
const RuleFile = v.strictObject(
  {
    ...Header.entries,
    categoriesOff: v.optional(
      v.array(v.picklist(CATEGORIES, `The kinds are ${CATEGORIES.join(', ')}.`), 'It must be a list.'),
      [],
    ),
    terms: listOf(termFault),
    pointers: listOf(pointerFault),
    structureOnly: v.optional(v.boolean('It must be true or false.'), false),
  },
  // Passing over a misspelt "terms" would leave in what the user meant to hide.
  'The fields are format, version, categoriesOff, terms, pointers and structureOnly.',
);

export function writeRuleFile({ categoriesOff, terms, pointers, structureOnly }: Rules): string {
  const file = { format: FORMAT, version: VERSION, categoriesOff, terms, pointers, structureOnly };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Throws an error whose message is for the user. */
export function readRuleFile(text: string): PortableRules {
  const header = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject(Header.entries)), text);
  if (!header.success) throw new Error('This is not a Tracefall rules file. Choose one that “Save rules” wrote.');
  const { version } = header.output;
  if (version > VERSION) {
    throw new Error(
      `These rules are version ${version}, and this Tracefall reads version ${VERSION}. Use a newer one.`,
    );
  }
  const file = v.safeParse(RuleFile, header.output);
  if (!file.success) {
    const [{ type, path, message }] = file.issues;
    const item = path?.[1] ? `item ${Number(path[1].key) + 1} of ` : '';
    const fault = type === 'strict_object' ? 'the file has an unknown field' : `${item}“${path?.[0].key}” is wrong`;
    throw new Error(`No rules were loaded: ${fault}. ${message}`);
  }
  const { categoriesOff, terms, pointers, structureOnly } = file.output;
  return { categoriesOff, terms, pointers, structureOnly };
}

/** Loaded terms and pointers join those in force, so that loading never brings one of them back into view. */
export function mergeRules(current: Rules, loaded: PortableRules): PortableRules {
  return {
    ...loaded,
    terms: [...new Set([...current.terms, ...loaded.terms])],
    pointers: [...new Set([...current.pointers, ...loaded.pointers])],
  };
}
