const LOWER = 'abcdefghijklmnopqrstuvwxyz';
export const BASE62 = `${LOWER}${LOWER.toUpperCase()}0123456789`;

/** Fake secrets, the same for the same seed. None is ever written down in the repository. */
export function fakes(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const from = (alphabet: string, length: number) =>
    Array.from({ length }, () => alphabet[below(alphabet.length)]).join('');
  const word = () => [0, 1, 2].map(() => from('bdfgklmnprstvz', 1) + from('aeiou', 1)).join('');
  return {
    from,
    password: () => `${from('BKMT', 1)}${word()}${from('!#*_', 1)}${from('123456789', 2)}${word()}`,
    token: (length = 32) => `${from(BASE62, length - 3)}7Qx`,
    hex: (length = 32) => `${from('0123456789abcdef', length - 2)}e4`,
    words: () => [word(), word(), word(), word()].join(' '),
    digits: (length = 6) => from('123456789', length),
  };
}
