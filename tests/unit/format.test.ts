import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCount } from '../../src/model/format.ts';
import { formatCost } from '../../src/model/statistics.ts';

const SEEDED = { seed: 6, numRuns: 500 };

test('counts are written as Intl writes them', () => {
  const counts = fc.tuple(fc.integer({ min: -1e12, max: 1e12 }), fc.constantFrom(0, 0.5, 0.125));
  fc.assert(
    fc.property(counts, ([whole, part]) => formatCount(whole + part) === (whole + part).toLocaleString('en-US')),
    SEEDED,
  );
});

test.each([
  [0, '$0.00'],
  [0.000_001_23, '$0.0000012'],
  [0.031, '$0.031'],
  [0.0996, '$0.10'],
  [0.5, '$0.50'],
  [0.999, '$1.00'],
  [1234.567, '$1,234.57'],
])('%d dollars read as %s', (usd, written) => {
  expect(formatCost({ usd, estimatedFrom: null, unpriced: 0 })).toBe(written);
});
