import { expect, test } from 'vitest';
import { readPasted } from './read-pasted.ts';

test('picks defanged values out of prose, once each, and names the lines that hold none', () => {
  const text = 'Seen at Evil[.]example and 203.0.113[.]9.\r\nNothing here\nevil.example';
  expect(readPasted(text, '')).toEqual({
    items: [
      { type: 'domain', query: 'evil.example' },
      { type: 'ip', query: '203.0.113.9' },
    ],
    skipped: ['Nothing here'],
  });
});

test('with a type, takes each line whole', () => {
  expect(readPasted(' Apache httpd \n\nnginx', 'component').items).toEqual([
    { type: 'component', query: 'Apache httpd' },
    { type: 'component', query: 'nginx' },
  ]);
  expect(readPasted('example.com', 'ip')).toEqual({ items: [], skipped: ['example.com'] });
});
