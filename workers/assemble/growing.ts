type Column = Float64Array | Int32Array | Uint32Array | Uint8Array;

/** Columns that share a length and grow together. `make` gives them at a capacity, filled with their defaults. */
export class GrowingColumns<Columns extends Record<string, Column>> {
  count = 0;
  /** Replaced when it grows: do not hold it across `add`. */
  columns: Columns;
  private capacity = 1024;

  constructor(private readonly make: (capacity: number) => Columns) {
    this.columns = make(this.capacity);
  }

  /** The index of a new row. */
  add(): number {
    if (this.count === this.capacity) {
      this.capacity = Math.ceil(this.capacity * (this.capacity < 500_000 ? 2 : 1.25));
      const grown = this.make(this.capacity);
      for (const name in grown) grown[name].set(this.columns[name]);
      this.columns = grown;
    }
    return this.count++;
  }
}

export const unknowns = (length: number) => new Float64Array(length).fill(Number.NaN);
export const noLinks = (length: number) => new Int32Array(length).fill(-1);
