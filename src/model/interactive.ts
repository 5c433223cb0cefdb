/** The class of the inert elements that hold an interactive copy's trace, in order. */
export const EMBEDDED_PART = 'embedded-part';

export interface InteractiveApi {
  /** A redacted copy as markup: gzipped, in base64, in elements that a browser neither runs nor shows. */
  pack(copy: Blob): Promise<Blob>;
}
