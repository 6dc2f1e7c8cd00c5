import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dnsNames, forAll } from '#testing/property.ts';
import { findValues, locateValues } from './find-values.ts';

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
  ['Posts to a.example/gate.php?a=1&b=2.', ['http://a.example/gate.php?a=1&b=2']],
  ['C2:a.example/x?u=http://b.example', ['http://a.example/x?u=http://b.example']],
  ['•b.example ●c.example -d.example', ['b.example', 'c.example', 'd.example']],
  ['•b.example', ['b.example']],
  ['Open: 192.0.2.9:80/tcp, tcp://a.example:53', ['192.0.2.9', 'a.example']],
  ['«a.example» b.example… c.example—d.example', [...'abcd'].map((name) => `${name}.example`)],
  ['_a.example_ and __www.b.example__ or c.example_', ['a.example', 'www.b.example', 'c.example']],
  ['_https://a.example/x_ _dmarc.a.example', ['https://a.example/x', '_dmarc.a.example']],
  ['【a.example】访问b.example和192.0.2.1。', ['a.example', 'b.example', '192.0.2.1']],
  ['_b.example is bad_, unlike _dmarc.a.example', ['b.example', '_dmarc.a.example']],
  ['`+a[.]example+` https://b.example/x[Our report]', ['a.example', 'https://b.example/x']],
  ['Unpack setup-1.2.zip from files.heron.zip', ['files.heron.zip']],
  ['«https://a.example/x»…', ['https://a.example/x']],
  ['At bücher.example/x and then...b.example', ['http://xn--bcher-kva.example/x', 'b.example']],
  ["Get https://a.example/it's/here.", ["https://a.example/it's/here"]],
  ["['https://a.example/it's','b.example']", ["https://a.example/it's", 'b.example']],
  ["https://a.example's owner", ['https://a.example/']],
  ['192.0.2[.]203/1 192.0.2.9/85', ['http://192.0.2.203/1', 'http://192.0.2.9/85']],
  ['192.0.2.77/24 (ours), 10.1.2.3/8', ['192.0.2.0/24', '10.0.0.0/8']],
  ['203.0.113.64 - 203.0.113.127', ['203.0.113.64/26']],
  ['From 192.0.2[.]7–192.0.2[.]12.', ['192.0.2.7', '192.0.2.8/30', '192.0.2.12']],
  ['192.0.2.8-11 2001:db8::-2001:db8::ff', ['192.0.2.8/30', '2001:db8::/120']],
  ['192.0.2.7 - 203.0.113.9', ['192.0.2.7', '203.0.113.9']],
  ['192.0.2.9-192.0.2.7 192.0.2.5-443', ['192.0.2.9', '192.0.2.7', '192.0.2.5']],
  ['Version 1.2.3.4 fixes CVE\u20112021\u201140438', ['CVE-2021-40438']],
  ['files.corp\nloader.exe\nsee files.lan', ['files.corp']],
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

test('says where each mention stands, and whether it was defanged', () => {
  const text =
    'Go\u200b to hxxps[://]a [dot] example/x,\r\nb[.]example (b.example) or 192.0.2[.]0-3.';
  const mentions = locateValues(text).map(({ start, end, defanged }) => [
    text.slice(start, end),
    defanged,
  ]);
  expect(mentions).toEqual([
    ['hxxps[://]a [dot] example/x', true],
    ['b[.]example', true],
    ['b.example', false],
    ['192.0.2[.]0-3', true],
  ]);
});
