// The build puts this in place of markdown-it's dependencies, which are half of its weight. They make and normalise
// links, which are only ever shown here, and name two thousand HTML entities, of which models write a handful.

const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\u00a0',
    ndash: '–',
    mdash: '—',
    hellip: '…',
    copy: '©',
    times: '×',
    rarr: '→',
  }),
);

/** Any other entity stays as it was written. */
export function decodeHTMLStrict(entity: string): string {
  return ENTITIES.get(entity.slice(1, -1)) ?? entity;
}

export const P = /\p{P}/u;
export const S = /\p{S}/u;

export class LinkifyIt {}

const unused = undefined;

export { unused as default, unused as parse, unused as format, unused as encode, unused as decode };
