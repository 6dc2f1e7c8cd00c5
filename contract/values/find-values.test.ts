import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dnsNames, forAll } from '#testing/property.ts';
import { findValues } from './find-values.ts';

const texts = (text) => findValues(text).map((value) => value.text);

test.each([
  ['It calls evil[.]example (192.0.2[.]1), then EVIL.example.', ['evil.example', '192.0.2.1']],
  ['See (hxxps://a.example/x?y=1,2).', ['https://a.example/x?y=1,2']],
  ['See https://a.example/wiki/Heron_(bird).', ['https://a.example/wiki/Heron_(bird)']],
  ['[a.example](https://b.example/x)', ['a.example', 'https://b.example/x']],
  ['https://a.example/,https://b.example/', ['https://a.example/', 'https://b.example/']],
  ['**a.example**; C2:b.example', ['a.example', 'b.example']],
  [
    'From 2001:db8::1, or 2001:db8:: and 2001:db8::/32.',
    ['2001:db8::1', '2001:db8::', '2001:db8::/32'],
  ],
  [
    'Mail abuse[@]a.example about CVE-2021-40438 in AS64496',
    ['abuse@a.example', 'CVE-2021-40438', 'AS64496'],
  ],
  [`sha1=${'A1'.repeat(20)}`, ['a1'.repeat(20)]],
  ['Run setup.exe, e.g. from run.sh and/or notes.md at 12:30:45, v1.2.3', []],
  ['The methods Add::Face and Feed::add are hooked', []],
  ['A lure on invoice[.]zip\nupdate.zip', ['invoice.zip', 'update.zip']],
  ['a\0 https://a.example/ \0 b.example', ['https://a.example/', 'b.example']],
])('finds the values in %j', (text, expected) => {
  expect(texts(text)).toEqual(expected);
});

test('finds each value of a list, however it is separated', () => {
  const values = fc.uniqueArray(fc.oneof(dnsNames, fc.ipV4()), { maxLength: 6 });
  forAll(
    fc.tuple(values, fc.constantFrom('\r\n', ', ', ';', '\t', ' | ', '","')),
    ([list, separator]) => {
      expect(texts(list.join(separator))).toEqual(list);
    },
  );
});
