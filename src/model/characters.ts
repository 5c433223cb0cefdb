/** Takes a byte or a UTF-16 code unit. */
export const isDigit = (code: number): boolean => code >= 48 && code <= 57;
