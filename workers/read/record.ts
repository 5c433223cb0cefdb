/** An object in the file that holds records under a wrapper key. Only its identity matters. */
export type Wrapper = object;

/** Where a record lies. It can be kept and cited in a later draft without keeping the parsed value alive. */
export interface RecordPlace {
  source: number;
  line: number;
  /** Start and end offsets in turn. Joined, they give the record's own text, without the records nested in it. */
  ranges: number[];
  /** For a row of a column-wise file: each column's record, then its cell. */
  cells?: RecordPlace[];
}

export interface SourceRecord {
  /** Integers of 16 digits or more arrive as strings. A wrapper key that held records is left empty. */
  value: unknown;
  place: RecordPlace;
  /** The wrapper key that it stood under, or '' at the top of the file. */
  key: string;
  /** The object that it stood in. That object follows as a record of its own, once it closes. */
  wrapper: Wrapper | null;
  /** Set when records were nested in this one: it is what they had as their `wrapper`. */
  asWrapper: Wrapper | null;
  /** It was cut off or is not valid JSON, which the reader reports itself. */
  damaged?: boolean;
}
