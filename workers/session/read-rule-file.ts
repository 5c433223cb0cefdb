// Checked in the worker, so that the page does not carry valibot as well.
import * as v from 'valibot';
import { pointerFault } from '../../src/model/pointer.ts';
import { CATEGORIES } from '../../src/model/redaction.ts';
import { type PortableRules, RULES_FORMAT, RULES_VERSION, termFault } from '../../src/model/rule-file.ts';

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
const Header = v.object({ format: v.literal(RULES_FORMAT), version: v.pipe(v.number(), v.minValue(1)) });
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

/** Throws an error whose message is for the user. */
export function readRuleFile(text: string): PortableRules {
  const header = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject(Header.entries)), text);
  if (!header.success) throw new Error('This is not a Tracefall rules file. Choose one that “Save rules” wrote.');
  const { version } = header.output;
  if (version > RULES_VERSION) {
    throw new Error(
      `These rules are version ${version}, and this Tracefall reads version ${RULES_VERSION}. Use a newer one.`,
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
