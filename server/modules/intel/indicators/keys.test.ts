import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keysAbove, placeValue, rangeOfKey } from './keys.ts';

test('an address is under the key of every block that holds it, and in that block’s range', () => {
  const withPrefix = (address, bits) => fc.tuple(address, fc.integer({ min: 0, max: bits - 1 }));
  const ipv6 = fc.stringMatching(/^2001(:[0-9a-f]{4}){7}$/);
  const holds = ([address, prefix]) => {
    const [{ key }, block] = [placeValue(address), placeValue(`${address}/${prefix}`).key];
    expect(keysAbove(key, [prefix])).toEqual([block]);
    expect(rangeOfKey(block).from <= key && key <= rangeOfKey(block).to).toBe(true);
  };
  fc.assert(fc.property(fc.oneof(withPrefix(fc.ipV4(), 32), withPrefix(ipv6, 128)), holds), {
    seed: 5,
  });
});
