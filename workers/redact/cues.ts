const LETTERS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  if (/[a-z]/.test(character)) return character.charCodeAt(0) - 96;
  return ' :/-'.indexOf(character) < 0 ? 0 : 27 + ' :/-'.indexOf(character);
});
const GRAM = 4;
const GRAM_MASK = (1 << (5 * GRAM)) - 1;

/**
 * Finds many short words, whatever their case, with one table look-up a character. Words have three characters or
 * more, from letters, space, colon, slash and dash. `visit` gets the offset and what came with the word.
 */
export function createCueFinder<T>(cues: [string, T][]): (text: string, visit: (at: number, cue: T) => void) => void {
  const table = new Uint8Array(GRAM_MASK + 1);
  const lists: { letters: number[]; cue: T }[][] = [[]];
  for (const [word, cue] of cues) {
    const letters = [...word].map((character) => LETTERS[character.charCodeAt(0)]);
    const gram = letters.slice(-GRAM).reduce((sum, letter) => (sum << 5) | letter, 0);
    const grams = letters.length >= GRAM ? [gram] : Array.from({ length: 32 }, (_, first) => (first << 15) | gram);
    const extended = new Map<number, number>();
    for (const each of grams) {
      const list = extended.get(table[each]) ?? lists.push([...lists[table[each]], { letters, cue }]) - 1;
      extended.set(table[each], list);
      table[each] = list;
    }
  }
  if (lists.length > 256) throw new Error('Too many cues for a table of bytes.');

  return (text, visit) => {
    let gram = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      gram = ((gram << 5) | (code < 128 ? LETTERS[code] : 0)) & GRAM_MASK;
      if (table[gram] === 0) continue;
      for (const { letters, cue } of lists[table[gram]]) {
        const start = at + 1 - letters.length;
        let same = 0;
        while (same < letters.length && LETTERS[text.charCodeAt(start + same)] === letters[same]) same++;
        if (same === letters.length) visit(start, cue);
      }
    }
  };
}
