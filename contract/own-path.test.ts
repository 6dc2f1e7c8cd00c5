import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '#testing/property.ts';
import { isOwnPath } from './own-path.ts';

test.each(['/', '/lookup/example.com?tab=dns', '/search?query=https://a.example/b c'])(
  '%s is our own',
  (text) => expect(isOwnPath(text)).toBe(true),
);

test.each([
  '',
  '//a.example',
  '/\\a.example',
  '/\t/a.example',
  '/\n/a.example',
  '/.//a.example',
  'https://a.example',
  'java\tscript:1',
])('%j is not', (text) => expect(isOwnPath(text)).toBe(false));

test('a browser resolves every own path to our origin', () => {
  const piece = fc.constantFrom('/', '\\', '\t', '\r', '\n', ' ', '.', '@', 'a.example');
  forAll(fc.array(piece, { maxLength: 4 }), (pieces) => {
    const text = `/${pieces.join('')}`;
    if (isOwnPath(text)) expect(new URL(text, 'https://spoor.example').host).toBe('spoor.example');
  });
});
