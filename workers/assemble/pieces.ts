import type { RecordPlace } from '../read/record.ts';
import { GrowingColumns } from './growing.ts';

/** The last piece of a step or run that cites no record. */
export const NO_PIECE = -1;

/** How a piece joins the one before it. */
const Joint = { record: 0, more: 1, row: 2, cell: 3 } as const;

/** Where in the files each step's records lie, as lists linked from the last piece back. Only ever appended to. */
export class Pieces {
  private readonly table = new GrowingColumns((length) => ({
    start: new Float64Array(length),
    length: new Uint32Array(length),
    line: new Uint32Array(length),
    source: new Uint32Array(length),
    joint: new Uint8Array(length),
    previous: new Int32Array(length),
  }));

  /** Adds a record to the list that ends at `last`, and returns the list's new end. */
  cite(last: number, place: RecordPlace): number {
    if (place.cells)
      return place.cells.reduce((end, cell, index) => this.link(end, cell, index ? Joint.cell : Joint.row), last);
    const { start, length, source } = this.table.columns;
    const end = place.ranges[place.ranges.length - 1];
    const repeated = last !== NO_PIECE && source[last] === place.source && start[last] + length[last] === end;
    return repeated ? last : this.link(last, place, Joint.record);
  }

  /** The records of the list that ends at `last`, in the order cited. */
  places(last: number): RecordPlace[] {
    const { start, length, line, source, joint, previous } = this.table.columns;
    const order: number[] = [];
    for (let piece = last; piece !== NO_PIECE; piece = previous[piece]) order.push(piece);
    const places: RecordPlace[] = [];
    let current: RecordPlace | undefined;
    for (const piece of order.reverse()) {
      if (joint[piece] !== Joint.more) {
        current = { source: source[piece], line: line[piece], ranges: [] };
        if (joint[piece] === Joint.row) places.push({ ...current, ranges: [], cells: [] });
        (joint[piece] === Joint.record ? places : places[places.length - 1].cells)?.push(current);
      }
      current?.ranges.push(start[piece], start[piece] + length[piece]);
    }
    return places;
  }

  /** Whether any piece of the list that ends at `last` holds this byte. */
  covers(last: number, sourceIndex: number, offset: number): boolean {
    const { start, length, source, previous } = this.table.columns;
    for (let piece = last; piece !== NO_PIECE; piece = previous[piece]) {
      if (source[piece] === sourceIndex && offset >= start[piece] && offset < start[piece] + length[piece]) return true;
    }
    return false;
  }

  /** The least range that holds all pieces of these lists. None when there are none, or they lie in several files. */
  span(lasts: number[]): { source: number; start: number; end: number } | undefined {
    const { start, length, source, previous } = this.table.columns;
    let span: ReturnType<Pieces['span']>;
    for (const last of lasts) {
      for (let piece = last; piece !== NO_PIECE; piece = previous[piece]) {
        span ??= { source: source[piece], start: start[piece], end: 0 };
        if (source[piece] !== span.source) return undefined;
        span.start = Math.min(span.start, start[piece]);
        span.end = Math.max(span.end, start[piece] + length[piece]);
      }
    }
    return span;
  }

  private link(last: number, place: RecordPlace, joint: number): number {
    let end = last;
    for (let index = 0; index < place.ranges.length; index += 2) {
      const piece = this.table.add();
      const { columns } = this.table;
      columns.start[piece] = place.ranges[index];
      columns.length[piece] = place.ranges[index + 1] - place.ranges[index];
      columns.line[piece] = place.line;
      columns.source[piece] = place.source;
      columns.joint[piece] = index ? Joint.more : joint;
      columns.previous[piece] = end;
      end = piece;
    }
    return end;
  }
}
