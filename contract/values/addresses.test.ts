import { expect, test } from 'vitest';
import { addressScope, cidrsAround, readAddress, readBlock } from './addresses.ts';

test.each([
  ['192.000.002.010', '192.0.2.10'],
  ['::FFFF:c000:20a', '192.0.2.10'],
  ['2001:db8:0:0:1:0:0:1', '2001:db8::1:0:0:1'],
  ['2001:db8:0:1:1:1:1:1', '2001:db8:0:1:1:1:1:1'],
  ['64:ff9b::192.0.2.10', '64:ff9b::c000:20a'],
  ['fe80::1%eth0', 'fe80::1'],
  ['::', '::'],
  ['3221225985', null],
  ['0xc0.0.2.1', null],
  ['192.0.2', null],
  ['00:11:22:33:44:55', null],
  ['1:2:3:4:5:6:7:8:9', null],
])('%s is spelt %s', (text, normal) => {
  expect(readAddress(text)).toBe(normal);
});

test.each([
  ['192.0.2.77/26', '192.0.2.64', '192.0.2.127'],
  ['192.0.2.1/32', '192.0.2.1', '192.0.2.1'],
  ['0.0.0.0/0', '0.0.0.0', '255.255.255.255'],
  ['::ffff:192.0.2.0/120', '192.0.2.0', '192.0.2.255'],
  ['2001:db8:2::9/48', '2001:db8:2::', '2001:db8:2:ffff:ffff:ffff:ffff:ffff'],
])('%s runs from %s to %s', (text, first, last) => {
  expect(readBlock(text)).toMatchObject({ first, last });
});

test.each([
  ['0.0.0.0', 'blocked'],
  ['::', 'blocked'],
  ['127.0.0.53', 'loopback'],
  ['172.31.0.1', 'private'],
  ['100.64.0.1', 'private'],
  ['fd00::1', 'private'],
  ['ff02::fb', 'special'],
  ['192.0.2.1', 'public'],
])('%s is %s', (address, scope) => {
  expect(addressScope(address)).toBe(scope);
});

test.each([
  ['203.0.113.201', 32],
  ['2001:db8:0:ff::a0:1', 128],
])('the blocks around %s are spelt as each is read', (address, bits) => {
  const read = Array.from({ length: bits + 1 }, (_, step) =>
    readBlock(`${address}/${bits - step}`),
  );
  expect(cidrsAround(address)).toEqual(read.map(({ cidr }) => cidr));
});
