import { expect, test } from 'vitest';
import {
  defangTarget,
  pageOfSubject,
  pageOfTarget,
  readSearch,
  readSubject,
  toTarget,
} from './target.ts';

test.each([
  ['Login[.]Example[.]com', 'domain', '/lookup/login.example.com'],
  ['payroll', 'keyword', '/lookup/payroll'],
  ['wpad.', 'domain', '/lookup/wpad.'],
  ['two words', 'keyword', '/lookup/two%20words'],
  ['192.0.2.7/24', 'cidr', '/lookup/192.0.2.0%2F24'],
  ['as64496', 'asn', '/lookup/AS64496'],
])('a search for %s is a %s at %s', (text, type, page) => {
  const subject = readSubject(text);
  expect([subject.type, pageOfSubject(subject)]).toEqual([type, page]);
});

test.each([
  ['ise.example.org,', 'domain', 'ise.example.org'],
  ['•ise.example.org', 'domain', 'ise.example.org'],
  ['(192.0.2[.]7);', 'ip', '192.0.2.7'],
  ['«https://a.example/x»', 'url', 'https://a.example/x'],
  ["https://a.example/it's%2Fhere,", 'url', "https://a.example/it's%2Fhere,"],
  ['2001:db8::', 'ip', '2001:db8::'],
  ['wpad.', 'domain', 'wpad'],
  ['Heron, Inc.', 'keyword', 'Heron, Inc.'],
])('%s in the search box is the %s %s', (typed, type, text) => {
  expect(readSearch(typed)).toMatchObject({ type, text });
});

test('a cookie whose name looks like a domain is neither looked up nor defanged as one', () => {
  const cookie = toTarget('session.id', 'cookie');
  expect(pageOfTarget(cookie)).toBe('/pivot/cookie?value=session.id');
  expect(defangTarget(cookie)).toBe('session.id');
});
