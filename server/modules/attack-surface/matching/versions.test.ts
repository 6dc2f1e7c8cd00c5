import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareVersions, isInRange, upstreamVersion } from './versions.ts';

const numbers = fc.array(fc.nat(12), { minLength: 1, maxLength: 4 });
const suffix = fc.constantFrom('', '', 'a', 'k', 'za', 'p1', 'p10', 'rc1', '-beta.2', 'a1', '-3');
const version = fc.tuple(numbers, suffix).map(([parts, end]) => parts.join('.') + end);
const SEEDED = { seed: 7, numRuns: 500 };

test('versions sort as their authors mean them', () => {
  const ordered = `1.0-dev 1.0a1 1.0beta2 1.0-rc1 1.0-rc10 1.0 1.0.2 1.0.2a 1.0.2z 1.0.2za 1.1.0g
    1.1.1 1.1.1k 1.1.1l 2.4.7 2.4.48 7.8 9.3 9.3p1 9.3p2 9.3p10 10.0`.split(/\s+/);
  expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
  expect(compareVersions('v2.4', '2.4.0')).toBe(0);
});

test('the order is antisymmetric and transitive', () => {
  const property = fc.property(version, version, version, (a, b, c) => {
    expect(compareVersions(a, b) + compareVersions(b, a)).toBe(0);
    const [first, second, third] = [a, b, c].sort(compareVersions);
    expect(compareVersions(first, second)).toBeLessThanOrEqual(0);
    expect(compareVersions(first, third)).toBeLessThanOrEqual(0);
  });
  fc.assert(property, SEEDED);
});

test('raising a number makes a version newer, whatever follows it', () => {
  const property = fc.property(numbers, fc.nat(99), version, version, (start, last, a, b) => {
    const older = [...start, last, a].join('.');
    expect(compareVersions(older, [...start, last + 1, b].join('.'))).toBeLessThan(0);
  });
  fc.assert(property, SEEDED);
});

test('a version is either before a bound or from it on', () => {
  const property = fc.property(version, version, (seen, bound) => {
    expect(isInRange(seen, { below: bound })).not.toBe(isInRange(seen, { atLeast: bound }));
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['9.6p1 Ubuntu 3ubuntu13.5', '9.6p1'],
  ['5.6.40-38+ubuntu20.04.1+deb.sury.org+1', '5.6.40'],
  ['1.0.2k-fips', '1.0.2k'],
  ['5.5.5-10.3.23-MariaDB', '10.3.23'],
  ['5.7.33-0ubuntu0.16.04.1', '5.7.33'],
  ['8.0.0-rc1', '8.0.0-rc1'],
  ['9.4.44.v20210927', '9.4.44'],
  ['3.X - 4.X', null],
  ['9.6.0 or later', null],
  ['unknown', null],
])('the banner version %s is %s', (text, expected) => {
  expect(upstreamVersion(text)).toBe(expected);
});
