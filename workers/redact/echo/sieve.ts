import { createFilter, type Filter, mayHave, note, step } from './grams.ts';

const PART = 6;
const WORD = 4;
/** A part has a whole word at one of any three offsets in a row. */
const STRIDE = PART - WORD + 1;
/** Escaped more often than this, a text's last bytes no longer change. */
const DEEPEST_ESCAPE = 4;
const ENCODER = new TextEncoder();

export type Sieve = (bytes: Uint8Array) => number[];

const slotOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> 14;
const partAt = (view: DataView, at: number) => step(view.getInt32(at), view.getUint16(at + WORD));
const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The text as it is, and inside a JSON string, inside one that is inside another, and so on. */
function spellingsOf(text: string): Set<string> {
  const spellings = [text];
  while (spellings.length <= DEEPEST_ESCAPE)
    spellings.push(JSON.stringify(spellings.at(-1)?.slice(-2 * PART)).slice(1, -1));
  return new Set(spellings);
}

/** Each text has six characters or more, and is known by its last bytes, where values differ most. */
export function createSieve(texts: string[]): Sieve | undefined {
  const slots = new Uint8Array(2 ** 18);
  const parts = createFilter(texts.length * 16);
  for (const text of texts) {
    for (const spelling of spellingsOf(text.replace(/\p{Cs}$/u, ''))) {
      const part = viewOf(ENCODER.encode(spelling).slice(-PART));
      if (part.byteLength < PART) return undefined;
      note(parts, partAt(part, 0));
      for (let at = 0; at < STRIDE; at++) slots[slotOf(part.getInt32(at, true))] |= 1 << at;
    }
  }
  return (bytes) => sift(viewOf(bytes), slots, parts);
}

function sift(view: DataView, slots: Uint8Array, parts: Filter): number[] {
  const suspects: number[] = [];
  const length = view.byteLength;
  for (let at = nextSlot(view, slots, 0); at + WORD <= length; at = nextSlot(view, slots, at + STRIDE)) {
    const offsets = slots[slotOf(view.getInt32(at, true))];
    for (let start = Math.max(0, at - STRIDE + 1); start <= at && start + PART <= length; start++) {
      if (offsets & (1 << (at - start)) && mayHave(parts, partAt(view, start))) suspects.push(start);
    }
  }
  return suspects;
}

function nextSlot(view: DataView, slots: Uint8Array, from: number): number {
  const last = view.byteLength - WORD;
  let at = from;
  while (at <= last && slots[slotOf(view.getInt32(at, true))] === 0) at += STRIDE;
  return at;
}
