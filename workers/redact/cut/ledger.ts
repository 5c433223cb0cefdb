import type { Finding, Rules } from '../../../src/model/redaction.ts';
import { FILL, RANK, type Rule } from '../hit.ts';
import { echoes } from '../judge/values.ts';
import type { PointedValue } from '../redaction.ts';
import { HIT_WIDTH, type Scan } from '../scanner.ts';
import { remembering } from '../text.ts';

/** One distinct value. */
export interface Entry {
  readonly index: number;
  readonly value: string;
  /** The surest rule that found it in the files. */
  found: Rule | undefined;
  /** Set while a term or a pointer asks for it. */
  asked: Rule | undefined;
  /** It is the whole of an id field somewhere, which clears a doubt. */
  isId: boolean;
  /** '' until it has a place. */
  marker: string;
}

const TERM: Rule = { kind: 'term', category: 'custom', reason: 'One of your terms', rank: RANK.label };
const pointedBy = (pointer: string): Rule => ({
  kind: 'field',
  category: 'custom',
  reason: `Selected by ${pointer}`,
  rank: RANK.label,
});

/** These are found by their shape wherever they are, or mean nothing out of their place. */
const NEVER_ECHOED = new Set(['email', 'ip', 'iban', 'user-name', 'embedded']);

const SHORTEST_ECHOED_MEMORY = 20;

const isEchoed = (value: string, { category }: Rule) =>
  !NEVER_ECHOED.has(category) && echoes(value) && (category !== 'memory' || value.length >= SHORTEST_ECHOED_MEMORY);

/** Chunks finish in any order, so a tie must not go to the first. */
const isSurer = (rule: Rule, than: Rule) =>
  rule.rank > than.rank || (rule.rank === than.rank && rule.reason < than.reason);

/** Every value found so far, and its marker. It only grows, so nothing is ever renumbered. */
export class Ledger {
  readonly entries: Entry[] = [];
  /** Found values that go wherever else they occur. */
  readonly echoing: string[] = [];
  /** For each kind, the entry of each number. */
  private readonly numbered = new Map<string, (Entry | undefined)[]>();
  private readonly byValue = new Map<string, Entry>();
  /** Markers that the input already has. */
  private readonly taken = new Set<string>();

  private kept = new Set<string>();
  private off = new Set<string>();

  lookUp(value: string): Entry | undefined {
    return this.byValue.get(value);
  }

  enter(value: string, rule?: Rule): Entry {
    let entry = this.byValue.get(value);
    if (!entry) {
      entry = { index: this.entries.length, value, found: undefined, asked: undefined, isId: false, marker: '' };
      this.entries.push(entry);
      this.byValue.set(value, entry);
    }
    const earlier = entry.found;
    if (rule && (!earlier || isSurer(rule, earlier))) {
      entry.found = rule;
      const echoedBefore = earlier && !NEVER_ECHOED.has(earlier.category);
      if (!echoedBefore && isEchoed(value, rule)) this.echoing.push(value);
    }
    return entry;
  }

  /** A scan's hits, now pointing at entries. `learn` is for the find pass, whose rules count. */
  record({ hits, values, valueEnds, rules, markers }: Scan, learn: boolean): Uint32Array {
    for (const marker of markers) this.taken.add(marker);
    const entries = rules.map((rule, index) =>
      this.enter(values.slice(valueEnds[index - 1] ?? 0, valueEnds[index]), learn ? rule : undefined),
    );
    for (let at = 0; at < hits.length; at += HIT_WIDTH) {
      const entry = entries[hits[at + 2]];
      hits[at + 2] = entry.index;
      if (hits[at + 3] === FILL.id) entry.isId = true;
    }
    return hits;
  }

  /** Takes up what the user wants hidden and kept, in place of what they wanted before. */
  choose({ kept, categoriesOff }: Rules, terms: string[], pointed: PointedValue[]): void {
    for (const entry of this.entries) entry.asked = undefined;
    const ruleOfPointer = remembering(pointedBy);
    for (const { value, pointer } of pointed) this.enter(value).asked = ruleOfPointer(pointer);
    for (const term of terms) this.enter(term).asked = TERM;
    this.kept = new Set(kept);
    this.off = new Set(categoriesOff);
  }

  /** None when nothing asks for the value any more. */
  ruleOf({ found, asked, isId }: Entry): Rule | undefined {
    const standing = isId && found?.category === 'doubtful' ? undefined : found;
    return asked && (!standing || this.off.has(standing.category)) ? asked : standing;
  }

  hides(rule: Rule, marker: string): boolean {
    return !this.off.has(rule.category) && !(this.kept.size > 0 && this.kept.has(marker));
  }

  /** Empty when nothing asks for the value any more. */
  describe(entry: Entry, count: number): Finding[] {
    const rule = this.ruleOf(entry);
    const { marker } = entry;
    return rule
      ? [{ marker, category: rule.category, reason: rule.reason, count, hidden: this.hides(rule, marker) }]
      : [];
  }

  /** Gives the entry the next free number of its kind, unless it has one. */
  mark(entry: Entry, { kind }: Rule): void {
    if (entry.marker !== '') return;
    const numbered = this.numbered.get(kind) ?? [undefined];
    while (this.taken.size > 0 && this.taken.has(`${kind}-${numbered.length}`)) numbered.push(undefined);
    entry.marker = `${kind}-${numbered.length}`;
    numbered.push(entry);
    this.numbered.set(kind, numbered);
  }

  marked(marker: string): Entry | undefined {
    const dash = marker.lastIndexOf('-');
    return this.numbered.get(marker.slice(0, dash))?.[Number(marker.slice(dash + 1))];
  }
}

/** What is written in a hole. It is always ASCII. */
export function fillText(rule: Rule | undefined, marker: string, fill: number): string {
  if (fill === FILL.nothing) return '';
  const quote = fill < FILL.quoted ? '' : `${'\\'.repeat(2 ** (fill - FILL.quoted) - 1)}"`;
  return rule?.placeholder ?? `${quote}[REDACTED:${marker}]${quote}`;
}
