import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAddress, readBlock } from '#contract/values/addresses.ts';
import { dnsNames, forAll } from '#testing/property.ts';
import {
  addressKey,
  beneath,
  hostKey,
  keyText,
  keyType,
  nameKey,
  parentKeys,
  queriedNameKey,
  textKey,
  within,
} from './keys.ts';

const holds = ({ from, to }, key) => from <= key && key <= to;

// Stored data depends on these spellings.
test.each([
  ['WWW.Example.org.', 'norg.example.www.', 'domain'],
  ['a', 'na.', 'domain'],
  ['192.0.2.1', '4c0000201', 'ip'],
  ['::ffff:192.0.2.1', '4c0000201', 'ip'],
  ['2001:db8::1', '620010db8000000000000000000000001', 'ip'],
  ['::', `6${'0'.repeat(32)}`, 'ip'],
])('%s has the key %s', (text, key, type) => {
  expect([hostKey(text), keyType(hostKey(text))]).toEqual([key, type]);
});

test('a key reads back as the normal spelling', () => {
  forAll(fc.oneof(dnsNames, fc.ipV4(), fc.ipV6()), (text) => {
    expect(keyText(hostKey(text))).toBe(readAddress(text) ?? text);
  });
});

test('an address that was asked for as a name stays a name', () => {
  expect([nameKey('192.0.2.1'), queriedNameKey('192.0.2.1')]).toEqual([null, 'n1.2.0.192.']);
});

test.each([
  ['www.example.org', true],
  ['*.example.org', true],
  ['_a.z.example.org', true],
  ['example.org', false],
  ['example-two.org', false],
  ['www.myexample.org', false],
])('%s is beneath example.org: %s', (name, expected) => {
  expect(holds(beneath(nameKey('example.org')), nameKey(name))).toBe(expected);
});

test('a block holds just the addresses that share its prefix', () => {
  const addresses = fc.oneof(fc.ipV4(), fc.ipV6().map(readAddress));
  forAll(
    fc.tuple(addresses, addresses, fc.integer({ min: 0, max: 6 })),
    ([base, other, prefix]) => {
      const block = readBlock(`${base}/${prefix}`);
      expect(holds(within(block), addressKey(other))).toBe(
        readBlock(`${other}/${prefix}`).cidr === block.cidr,
      );
    },
  );
});

test('the parents of a name come nearest first', () => {
  expect(parentKeys(nameKey('a.b.example.org')).map(keyText)).toEqual([
    'b.example.org',
    'example.org',
    'org',
  ]);
  expect(parentKeys(nameKey('org'))).toEqual([]);
});

test('text is cut to a length, and mended so that a database returns it unchanged', () => {
  expect(keyText(textKey('a\0b'))).toBe('a\ufffdb');
  expect(keyText(textKey(`${'a'.repeat(1999)}😀`))).toBe('a'.repeat(1999));
});
