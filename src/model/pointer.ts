/** The keys of a JSON Pointer (RFC 6901). */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The fields of a step at which a pointer can begin. */
const STEP_FIELDS = ['input', 'output', 'error', 'attributes', 'name', 'label'];

/** Why a pointer cannot be used, in words for the user; null when it can. */
export function pointerFault(pointer: string): string | null {
  if (!pointer.startsWith('/')) return 'A pointer begins with a slash, as in /input/customer/email.';
  if (/~(?![01])/.test(pointer)) return 'In a pointer, write ~0 for a tilde and ~1 for a slash inside a key.';
  const [field] = pointerKeys(pointer);
  if (field === '*' || STEP_FIELDS.includes(field)) return null;
  return `A pointer is relative to a step: begin with ${STEP_FIELDS.map((name) => `/${name}`).join(', ')} or /*.`;
}
