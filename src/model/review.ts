import type { Category, Finding, FindingPlace } from './redaction.ts';
import type { PortableRules } from './rule-file.ts';

export const CATEGORY_WORDS: Record<Category, string> = {
  credential: 'Credentials',
  doubtful: 'Possible credentials',
  email: 'Email addresses',
  phone: 'Phone numbers',
  card: 'Card numbers',
  iban: 'IBANs',
  ssn: 'US social security numbers',
  ip: 'Public IP addresses',
  'user-name': 'User names in paths',
  memory: 'Agent memory',
  embedded: 'Images and files',
  custom: 'Your terms and pointers',
};

export interface Page<Item> {
  items: Item[];
  /** The first item's place among all. It is on the last page when the one asked for is past the end. */
  first: number;
  /** Of all pages. */
  total: number;
}

export interface FindingQuery {
  category: Category | null;
  /** Matched against the marker and the reason, never the value. */
  text: string;
  /** Only findings that downloads leave in. */
  leftIn: boolean;
}

export interface Tally {
  /** Distinct values found, hidden or not. */
  found: Record<Category, number>;
  hidden: number;
  hiddenPlaces: number;
  leftIn: number;
}

export interface ReviewPlace extends FindingPlace {
  /** '' when the place is in no step's record. */
  stepName: string;
  /** The text around it, as downloads have it. */
  excerpt: string;
}

/** Every call about findings waits for the secret scan. */
export interface ReviewApi {
  /** Rejects with a message for the user when the text is no valid rules file. */
  readRuleFile(text: string): PortableRules;
  tally(): Promise<Tally>;
  findings(query: FindingQuery, first: number, count: number): Promise<Page<Finding>>;
  places(marker: string, first: number, count: number): Promise<Page<ReviewPlace>>;
  /** How many places each of the user's terms hides, and how many values each pointer selects. */
  matches(): Promise<Record<'terms' | 'pointers', Map<string, number>>>;
  /** The markers of the findings that are these texts. */
  markersOf(terms: string[]): Promise<string[]>;
  /** The one call that sends a secret to the page while the switch is on. Only the user's request may lead to it. */
  reveal(marker: string): Promise<string>;
}
