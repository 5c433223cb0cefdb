/** Binary search: how many of the first `length` indexes fit, when all that fit come before all that do not. */
export function countFitting(length: number, fits: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (fits(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
