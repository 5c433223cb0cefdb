import { type Fields, isFields } from '../../src/model/json.ts';
import type { SourceRecord, Wrapper } from './record.ts';
import { CELLS_KEY } from './scan-record.ts';

const COLUMNS_KEY = 'columns';

/** Passes records on, except that `{columns: [{name, values}]}` comes out as one record a row. */
export function transposing(onRecord: (record: SourceRecord) => void): (record: SourceRecord) => void {
  let cells: SourceRecord[] = [];
  let table: Wrapper | null = null;
  let columns: { head: SourceRecord; name: string; cells: SourceRecord[] }[] = [];

  const emitRows = () => {
    const rowCount = columns.reduce((most, column) => Math.max(most, column.cells.length), 0);
    for (let row = 0; row < rowCount; row++) {
      const filled = columns.filter((column) => row < column.cells.length);
      const places = filled.flatMap((column) => [column.head.place, column.cells[row].place]);
      onRecord({
        value: Object.fromEntries(filled.map((column) => [column.name, column.cells[row].value])),
        place: { ...places[1], ranges: [], cells: places },
        key: COLUMNS_KEY,
        wrapper: table,
        asWrapper: null,
      });
    }
    columns = [];
    table = null;
  };

  return (record) => {
    if (record.key === CELLS_KEY) {
      cells.push(record);
    } else if (record.key === COLUMNS_KEY) {
      if (isFields(record.value)) columns.push({ head: record, name: columnName(record.value), cells });
      table = record.wrapper;
      cells = [];
    } else {
      if (table !== null && record.asWrapper === table) emitRows();
      onRecord(record);
    }
  };
}

export function columnName(column: unknown): string {
  return isFields(column) && typeof column.name === 'string' ? column.name : '';
}

/** The first row of a column-wise table that was parsed whole. */
export function firstRow(value: Fields): Fields | undefined {
  const columns = value[COLUMNS_KEY];
  if (!Array.isArray(columns)) return undefined;
  const cells = columns.flatMap((column) =>
    isFields(column) && Array.isArray(column[CELLS_KEY]) ? [[columnName(column), column[CELLS_KEY][0]]] : [],
  );
  return cells.length > 0 ? Object.fromEntries(cells) : undefined;
}
