import fc from 'fast-check';
import { expect, test } from 'vitest';
import { time } from '../../../workers/importers/time.ts';

test('every spelling of a moment gives the same time', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (ms) => {
      const iso = new Date(ms).toISOString();
      const bare = iso.slice(0, -1);
      const ahead = `${new Date(ms + 5.5 * 3600_000).toISOString().slice(0, -1)}+05:30`;
      for (const spelling of [iso, bare, bare.replace('T', ' '), `${bare}000+00:00`, ahead, String(ms)]) {
        expect(time(spelling)).toBe(ms);
      }
      expect(time(`${bare}500Z`)).toBe(ms + 0.5);
      expect(time(`${iso.slice(0, 19)}Z`)).toBe(ms - (ms % 1000));
    }),
  );
});

test.each(['None', '', '2026-13-01T00:00:00Z', '2026-01-01T00:0x:00Z', '2026-01-01T00:00:00.1x2Z'])(
  '%j is no time',
  (value) => {
    expect(time(value)).toBeUndefined();
  },
);
