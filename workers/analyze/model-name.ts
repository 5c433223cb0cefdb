/** `openai/gpt-4o-2024-08-06` as `gpt-4o`: without its provider and the date of its snapshot. */
export function bareModelName(model: string): string {
  return model.replace(/^[\w./-]{1,80}\/|-\d{4}-?\d\d-?\d\d$/g, '') || model;
}
