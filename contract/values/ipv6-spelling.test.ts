import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAddress } from './addresses.ts';

test('an IPv6 address in lower case, which is mostly not parsed, reads as it does in upper case', () => {
  const group = fc.constantFrom('0', '0', '1', 'a0', '0b', 'db8', 'ffff');
  const groups = (maxLength) => fc.array(group, { maxLength }).map((all) => all.join(':'));
  const spelling = fc.oneof(
    fc.array(group, { minLength: 7, maxLength: 9 }).map((all) => all.join(':')),
    fc.tuple(groups(5), groups(4)).map((halves) => halves.join('::')),
  );
  for (const rest of fc.sample(spelling, { seed: 1, numRuns: 5000 })) {
    for (const text of [`fd${rest}`, `fd:${rest}`]) {
      expect(readAddress(text), text).toBe(readAddress(text.toUpperCase()));
    }
  }
});
