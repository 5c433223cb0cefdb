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
    joined: () => `${word()}${word()}${from('kmprx', 1)}${word()}k`,
    dashed: () => `${word()}-${word()}-${from('123456789', 2)}`,
    capitals: () => `B${word()}T${word()}${from('1789', 2)}`,
    uuid: () => [8, 4, 4, 4, 12].map((length) => from('0123456789abcdef', length)).join('-'),
    groups: () => [0, 1, 2, 3].map(() => from(LOWER, 4)).join(' '),
    code: () => `${from('bdfgk', 3)}${from('123456789', 2)}-${from('123456789', 1)}${from('qxzvj', 4)}`,
    digits: (length = 6) => from('123456789', length),
  };
}
