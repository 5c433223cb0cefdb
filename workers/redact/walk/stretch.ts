export const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });
const BYTEWISE = new TextDecoder('latin1');
const BLOCK_SHIFT = 5;
const WORDS_A_BLOCK = 1 << (BLOCK_SHIFT - 2);
const HIGH_BITS = 0x80808080 | 0;

/** Kept for the next chunk, unless it is far larger than chunks usually are. */
let scratch = new Int32Array(0);

// A pair of surrogates counts wholly at its first half, so no offset falls inside a character.
export const bytesIn = (code: number): number =>
  code < 0x80 ? 1 : code < 0x800 ? 2 : code >> 10 === 0x36 ? 4 : code >> 10 === 0x37 ? 0 : 3;

/** From offsets in a text to offsets in its UTF-8. It walks from the last one asked for, so ask roughly in order. */
export function byteOffsets(text: string): (offset: number) => number {
  let at = 0;
  let bytes = 0;
  return (offset) => {
    while (at < offset) bytes += bytesIn(text.charCodeAt(at++));
    while (at > offset) bytes -= bytesIn(text.charCodeAt(--at));
    return bytes;
  };
}

const same = (offset: number) => offset;

/**
 * JSON to be walked. Made from bytes, `text` has one character for each of them, so that offsets in it are offsets
 * in the file and one accent does not slow a whole chunk down. Its punctuation can be read there; words need `slice`.
 */
export class Stretch {
  constructor(
    readonly text: string,
    private readonly bytes: Uint8Array | null = null,
    /** For each block of bytes, how many of those before it are not ASCII. */
    private readonly foreignBefore: Uint32Array | null = null,
  ) {}

  static of(bytes: Uint8Array): Stretch {
    const blocks = (bytes.length >> BLOCK_SHIFT) + 1;
    const words = blocks * WORDS_A_BLOCK > scratch.length ? new Int32Array(blocks * WORDS_A_BLOCK) : scratch;
    if (words.byteLength < 1 << 22) scratch = words;
    const copy = new Uint8Array(words.buffer, 0, blocks << BLOCK_SHIFT);
    copy.fill(0, bytes.length).set(bytes);
    const foreignBefore = markForeign(words, blocks);
    const text = BYTEWISE.decode(copy.subarray(0, bytes.length));
    return foreignBefore[blocks] === 0 ? new Stretch(text) : new Stretch(text, bytes, foreignBefore);
  }

  /** Whether offsets count bytes where that differs from characters. */
  get countsBytes(): boolean {
    return this.bytes !== null;
  }

  slice(start: number, end: number): string {
    const { bytes, foreignBefore } = this;
    const isAscii =
      !bytes || !foreignBefore || foreignBefore[start >> BLOCK_SHIFT] === foreignBefore[(end >> BLOCK_SHIFT) + 1];
    return isAscii ? this.text.slice(start, end) : UTF8.decode(bytes.subarray(start, end));
  }

  /** From offsets in a slice to their distance from its start. */
  offsetsIn(slice: string): (offset: number) => number {
    return this.bytes ? byteOffsets(slice) : same;
  }

  /** The start of the character that `offset` lies in. */
  characterAt(offset: number): number {
    let at = offset;
    while (this.bytes && this.bytes[at] >> 6 === 2) at--;
    return at;
  }
}

/** Also moves bytes off 0x80 to 0x9f, which the decoder would turn into characters that take two bytes each. */
function markForeign(words: Int32Array, blocks: number): Uint32Array {
  const foreignBefore = new Uint32Array(blocks + 1);
  let count = 0;
  for (let block = 0, at = 0; block < blocks; block++, at += WORDS_A_BLOCK) {
    const first = words[at] | words[at + 1] | words[at + 2] | words[at + 3];
    if ((first | words[at + 4] | words[at + 5] | words[at + 6] | words[at + 7]) & HIGH_BITS) {
      count++;
      for (let word = at; word < at + WORDS_A_BLOCK; word++) words[word] |= (words[word] & HIGH_BITS) >>> 2;
    }
    foreignBefore[block + 1] = count;
  }
  return foreignBefore;
}
