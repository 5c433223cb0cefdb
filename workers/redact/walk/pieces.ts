import { addTo } from '../../../src/model/maps.ts';
import { FILL, type Hit, moveHits } from '../hit.ts';
import { countBelow } from '../text.ts';
import { offsetsOfValue, unescapeJson } from './json-strings.ts';
import type { Stretch } from './stretch.ts';

/** A JSON string, without its quotes, that is part of a longer text. */
export interface Piece {
  start: number;
  end: number;
}

interface Delta extends Piece {
  key: string;
  index: string;
  id: Piece | null;
}

const STREAM_ID = /^(?:id|item_?id|message_?id|run_?id|tool_?call_?id|call_?id)$/i;

/** Sorts streamed deltas into the texts that they spell. */
export class StreamCollector {
  private readonly deltas: Delta[] = [];
  private id: Piece | null = null;
  private index = '';

  get found(): boolean {
    return this.deltas.length > 0;
  }

  beginRecord(): void {
    this.id = null;
    this.index = '';
  }

  noteId(key: string, inDelta: boolean, start: number, end: number): void {
    if (!inDelta && key.length < 14 && STREAM_ID.test(key)) this.id = { start, end };
  }

  noteIndex(index: string): void {
    this.index = index;
  }

  add(key: string, start: number, end: number): void {
    if (end > start) this.deltas.push({ start, end, key, index: this.index, id: this.id });
  }

  /** Streams may interleave, so ids and indexes part them. An id that occurs once names an event, not a stream. */
  lanes(stretch: Stretch): Piece[][] {
    if (this.deltas.length < 2) return [];
    const ids = this.deltas.map(({ id }) => (id ? stretch.slice(id.start, id.end) : ''));
    const uses = new Map<string, number>();
    for (const id of ids) uses.set(id, (uses.get(id) ?? 0) + 1);
    const group = (laneOf: (delta: Delta, id: string) => string) => {
      const lanes = new Map<string, Piece[]>();
      this.deltas.forEach((delta, position) => {
        const lane = laneOf(delta, uses.get(ids[position]) === 1 ? '' : ids[position]);
        addTo(lanes, lane, delta);
      });
      return [...lanes.values()].filter((pieces) => pieces.length > 1);
    };
    const lanes = group((delta, id) => `${delta.key} ${delta.index} ${id}`);
    // Some writers number the pieces instead of the streams.
    const isNumbered =
      lanes.reduce((sum, lane) => sum + lane.length, 0) * 2 < this.deltas.length ||
      this.deltas.some((delta) => Number(delta.index) > 3);
    return isNumbered ? lanes.concat(group((delta, id) => `${delta.key} ${id}`)) : lanes;
  }
}

/** Reads pieces as one text. A hit over several leaves its marker in the first and nothing in the others. */
export function readJoined(
  stretch: Stretch,
  pieces: Piece[],
  separator: string,
  hits: Hit[],
  read: (joined: string, hits: Hit[]) => void,
): void {
  const raws = pieces.map((piece) => stretch.slice(piece.start, piece.end));
  const parts = raws.map(unescapeJson);
  const found: Hit[] = [];
  read(parts.join(separator), found);
  if (found.length === 0) return;
  const starts = [0];
  for (const part of parts) starts.push(starts[starts.length - 1] + part.length + separator.length);

  const byPiece = new Map<number, Hit[]>();
  for (const hit of found) {
    let fill = hit.fill >= FILL.quoted ? hit.fill + 1 : hit.fill;
    for (let index = countBelow(starts, hit.start + 1) - 1; index < parts.length && starts[index] < hit.end; index++) {
      const start = Math.max(hit.start - starts[index], 0);
      const end = Math.min(hit.end - starts[index], parts[index].length);
      if (end <= start) continue;
      addTo(byPiece, index, { ...hit, start, end, fill });
      fill = FILL.nothing;
    }
  }
  for (const [index, shares] of byPiece) {
    const toStretch = offsetsOfValue(stretch, raws[index]);
    moveHits(shares, (offset) => pieces[index].start + toStretch(offset));
    for (const share of shares) hits.push(share);
  }
}
