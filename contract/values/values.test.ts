import fc from 'fast-check';
import { expect, test } from 'vitest';
import { awkwardText, dnsNames, forAll } from '#testing/property.ts';
import { defang, refang } from './defang.ts';
import { explainUnreadable, readValue } from './values.ts';

test.each([
  ['Example.COM.', 'domain', 'example.com'],
  ['login(.)example(.)com', 'domain', 'login.example.com'],
  ['login [dot] example{.}com', 'domain', 'login.example.com'],
  ['example\\.com', 'domain', 'example.com'],
  ['exam\u200bple.com', 'domain', 'example.com'],
  ['"example.com"', 'domain', 'example.com'],
  ['example.com:8443', 'domain', 'example.com'],
  ['_dmarc.example.com', 'domain', '_dmarc.example.com'],
  ['Bücher.example', 'domain', 'xn--bcher-kva.example'],
  ['bücher.example.', 'domain', 'xn--bcher-kva.example'],
  ['xn--e1afmkfd.xn--p1ai', 'domain', 'xn--e1afmkfd.xn--p1ai'],
  [' 192.0.2[.]10 ', 'ip', '192.0.2.10'],
  ['192.0.2.10:443', 'ip', '192.0.2.10'],
  ['192.0.2.10.', 'ip', '192.0.2.10'],
  ['１９２。０。２。１０', 'ip', '192.0.2.10'],
  ['::ffff:192.0.2.10', 'ip', '192.0.2.10'],
  ['2001:0DB8:0001:0000:0000:0000:0000:0190', 'ip', '2001:db8:1::190'],
  ['[2001:db8::1]:443', 'ip', '2001:db8::1'],
  ['2001[:]db8[:][:]1', 'ip', '2001:db8::1'],
  ['192.0.2.77/24', 'cidr', '192.0.2.0/24'],
  ['2001:DB8:2::/48', 'cidr', '2001:db8:2::/48'],
  ['hxxps://Login[.]example[.]com/a', 'url', 'https://login.example.com/a'],
  ['hxxp[://]example[.]com', 'url', 'http://example.com/'],
  ['hxxps[:]//example[.]com/A?b=C', 'url', 'https://example.com/A?b=C'],
  ['hxxp[s]://example[.]com/', 'url', 'https://example.com/'],
  ['example.com/login', 'url', 'http://example.com/login'],
  ['example.com/@someone.else', 'url', 'http://example.com/@someone.else'],
  ['http://[2001:db8::1]:8080/', 'url', 'http://[2001:db8::1]:8080/'],
  ['<Abuse[at]Example[.]com>', 'email', 'abuse@example.com'],
  ['mailto:abuse@bücher.example', 'email', 'abuse@xn--bcher-kva.example'],
  ['AB'.repeat(16), 'hash', 'ab'.repeat(16)],
  [Array(20).fill('AB').join(':'), 'hash', 'ab'.repeat(20)],
  ['as 64496', 'asn', 'AS64496'],
  ['cve\u20112021\u201140438', 'cve', 'CVE-2021-40438'],
])('%s is the %s %s', (input, type, text) => {
  expect(readValue(input)).toMatchObject({ type, text });
});

test.each([
  '',
  '.',
  'two words',
  'a..example',
  '192.0.2',
  '192.0.2.256',
  '192.0.2.0/33',
  '2001:db8::/129',
  '2001:db8:::1',
  'example.com:99999',
  `${'a'.repeat(64)}.example`,
  'javascript:alert(1)',
  'file:///etc/hosts',
  'http://',
  '@example.com',
])('%j is no value', (input) => {
  expect(readValue(input)).toBeNull();
});

test('the host of a URL is where it leads, not what stands before the @', () => {
  expect(readValue('https://bank.example@evil.test/')).toMatchObject({ host: 'evil.test' });
});

test('a normal spelling reads as itself, and nothing makes the reader throw', () => {
  forAll(fc.oneof(awkwardText, fc.ipV6(), fc.webUrl(), fc.emailAddress()), (input) => {
    const value = readValue(input);
    expect(value && readValue(value.text)).toEqual(value);
  });
});

test('a defanged value is no link, and reads as the same value', () => {
  const urls = dnsNames.map((name) => `https://${name}/a.html`);
  const mailboxes = dnsNames.map((name) => `abuse@${name}`);
  forAll(fc.oneof(dnsNames, fc.ipV4(), urls, mailboxes), (text) => {
    expect(defang(text)).not.toMatch(/^https|^[^/]*\w[.@]\w/);
    expect(readValue(defang(text))?.text).toBe(text);
  });
});

test.each([
  'https://a.example/go?to=http://x.example/y&cc=me@x.example',
  'https://a.example/web/2020/HTTPS://x.example/',
  'https://a.example/#www.x.example',
  'https://a.example/web/2020/http:/x.example/',
])('no link stays live inside %s', (url) => {
  expect(defang(url)).not.toMatch(/https?:\/\/|x\.example/i);
  expect(readValue(defang(url))?.text).toBe(url);
});

test.each(['https://a.example?to=http://x.example', 'see(https://x.example/y)'])(
  'no link stays live in the text %s',
  (text) => {
    expect(defang(text)).not.toMatch(/https?:\/\/|x\.example/i);
    expect(refang(defang(text))).toBe(text);
  },
);

test('a refusal names what was expected', () => {
  expect(explainUnreadable('x y', ['domain', 'ip'])).toBe(
    '"x y" is not a valid domain or IP address',
  );
});
