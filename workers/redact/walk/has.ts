// The bits of `Survey.has`: kinds of character that a text has. The low five bits are taken by the survey's letters.

export const DIGIT = 32;
export const UPPER = 64;
export const AT = 128;
export const COLON = 256;
/** One of those that password rules ask for. */
export const SIGN = 512;
export const FOREIGN = 1024;
/** Seven digits or more, perhaps in groups: the shortest number that matters is an address. */
export const NUMBER = 2048;
/** What begins an escape of any kind. */
export const ESCAPE = 4096;
/** What begins a marker. */
export const BRACKET = 8192;
/** A long run of base64 characters. */
export const RUN = 16384;
