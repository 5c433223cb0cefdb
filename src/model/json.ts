export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `JSON.stringify` that writes a bigint as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent) ?? 'null';
  } catch {
    // The replacer is several times slower, so only values that hold a bigint pay for it.
    const tag = `bigint-${Math.random().toString(36).slice(2)}:`;
    const tagged = JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? tag + item : item), indent);
    return tagged.replace(new RegExp(`"${tag}(-?\\d+)"`, 'g'), '$1');
  }
}

/** A string as it is, anything else as JSON. */
export function asText(value: unknown, indent?: number): string {
  return typeof value === 'string' ? value : stringifyJson(value, indent);
}

/** JSON with sorted keys, equal for values that differ only in key order. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join()}]`;
  if (!isFields(value)) return stringifyJson(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join()}}`;
}
