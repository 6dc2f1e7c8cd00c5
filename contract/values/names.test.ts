import { expect, test } from 'vitest';
import { readName, unicodeName } from './names.ts';

const LONGEST = `${'a.'.repeat(123)}example`;

test.each([
  ['WPAD', 'wpad'],
  ['*.Example.com.', '*.example.com'],
  ['*.bücher.example', '*.xn--bcher-kva.example'],
  ['_sip._tcp.bücher.example', '_sip._tcp.xn--bcher-kva.example'],
  ['bu\u0308cher。example', 'xn--bcher-kva.example'],
  ['straße.example', 'xn--strae-oqa.example'],
  ['1.2.0.192.in-addr.arpa', '1.2.0.192.in-addr.arpa'],
  [LONGEST, LONGEST],
  [`a${LONGEST}`, null],
  ['a.*.example', null],
  ['example.com..', null],
  ['example.com\n', null],
  ['example.123', null],
  ['bücher.example/path', null],
  ['*', null],
])('%j is spelt %s', (text, normal) => {
  expect(readName(text)).toBe(normal);
});

test.each([
  ['www.xn--bcher-kva.example', 'www.bücher.example'],
  ['example.com', null],
  ['xn--9.example', null],
  // This decodes to plain "example", which would pass for another name.
  ['xn--example-.com', null],
])('%s is shown as %s', (name, unicode) => {
  expect(unicodeName(name)).toBe(unicode);
});
