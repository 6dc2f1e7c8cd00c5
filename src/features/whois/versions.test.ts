import { expect, test } from 'vitest';
import { versionsDuring } from './versions.ts';

const records = ['2026-03-01', '2026-02-01', '2026-01-01'].map((day) => ({
  firstSeen: `${day} 12:00:00`,
}));

test.each([
  [{}, [3, 2, 1]],
  [{ start: '2026-06-01' }, [3]],
  [{ start: '2026-02-10', end: '2026-02-11' }, [2]],
  [{ start: '2026-02-01', end: '2026-02-01' }, [2, 1]],
  [{ end: '2026-02-01 11:59:59' }, [1]],
  [{ end: '2025-12-31' }, []],
])('the versions in force during %j are %j', (range, numbers) => {
  expect(versionsDuring(records, range).map(({ number }) => number)).toEqual(numbers);
});
