// The types of token on a tape. They are constants of a module, not of an object, so that the build inlines them.

export const KEY = 0;
export const STRING = 1;
export const NUMBER = 2;
/** `true`, `null` and their like. */
export const LITERAL = 3;
export const OBJECT = 4;
export const ARRAY = 5;
/** Whatever was not JSON. */
export const TEXT = 6;
