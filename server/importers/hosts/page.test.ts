import { expect, test } from 'vitest';
import { productsInHeaders, storableBanner } from '#server/records/banners.ts';
import { productsInUrl } from './html.ts';
import { analysePage } from './page.ts';

const named = (products) => products.map(({ label, version }) => `${label} ${version}`);

test.each([
  ['Apache/2.4.7 (Ubuntu) PHP/5.5.9 OpenSSL/1.0.1f', 'Apache 2.4.7, PHP 5.5.9, OpenSSL 1.0.1f'],
  ['Microsoft-IIS/10.0', 'Microsoft IIS 10.0'],
  ['Jetty(9.4.8)', 'Jetty 9.4.8'],
  ['Example Web Server', 'Example Web Server null'],
  ['', ''],
])('the Server header "%s"', (header, expected) => {
  expect(named(productsInHeaders([['server', header]])).join(', ')).toBe(expected);
});

test.each([
  ['js/jquery-1.12.4.min.js', 'jQuery 1.12.4'],
  ['https://cdn.example/libs/jqueryui/1.12.1/all.js', 'jQuery UI 1.12.1'],
  ['/npm/bootstrap@5.3.2/dist/all.css', 'Bootstrap 5.3.2'],
  ['/wp-includes/js/jquery/jquery.min.js?ver=3.7.1', 'jQuery 3.7.1, WordPress null'],
  ['/js/jquery-migrate-1.4.1.js', ''],
])('the script %s', (url, expected) => {
  expect(named(productsInUrl(url)).join(', ')).toBe(expected);
});

test('a page gives its title, products, trackers, cookie names and other hosts', () => {
  const facts = analysePage({
    url: 'https://www.example.com/',
    headers: [['set-cookie', 'sid=secret; Domain=.Example.com\nlang=en']],
    html: `<title> Sign &amp;\n in </title><meta name="generator" content="WordPress 6.4.2">
      <script src="//cdn.example.net/app.js"></script><script>ga('create', 'UA-1234567-2')</script>
      <form action="https://drop.test/post"></form><img src="data:image/png;base64,AA">`,
  });
  expect(facts.title).toBe('Sign & in');
  expect(named(facts.products)).toEqual(['WordPress 6.4.2']);
  expect(facts.trackers.map(({ value }) => value)).toEqual(['UA-1234567-2', 'UA-1234567']);
  expect(facts.cookies).toEqual([
    { name: 'sid', domain: 'example.com' },
    { name: 'lang', domain: 'www.example.com' },
  ]);
  expect(facts.children).toEqual([
    { cause: 'script.src', host: 'cdn.example.net' },
    { cause: 'form.action', host: 'drop.test' },
  ]);
});

test('a stored banner has no cookie value and no date', () => {
  const banner = 'HTTP/1.1 200 OK\r\nDate: today\r\nSet-Cookie: sid=secret; Path=/\r\nServer: x';
  expect(storableBanner(banner)).toBe('HTTP/1.1 200 OK\r\nSet-Cookie: sid=\r\nServer: x');
});
