import { expect, test } from 'vitest';
import { addressScope } from '#contract/values/addresses.ts';
import { addressKey } from './keys.ts';
import { scopeOf } from './scopes.ts';

test('agrees with addressScope at both ends of the ranges around each special one', () => {
  const addresses = ['::', '::1', '::2', 'fe80::1', 'fec0::1', 'fd00::1', 'ff02::1', '2001:db8::1'];
  for (let first = 0; first < 256; first++) {
    for (const second of [0, 15, 16, 31, 32, 63, 64, 127, 128, 168, 254, 255]) {
      addresses.push(`${first}.${second}.0.0`, `${first}.${second}.255.255`);
    }
  }
  expect(addresses.map((address) => scopeOf(addressKey(address)))).toEqual(
    addresses.map(addressScope),
  );
});
