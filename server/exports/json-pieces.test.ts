import { expect, test } from 'vitest';
import { jsonPieces, lazily } from './json-pieces.ts';

test('the pieces join to what JSON.stringify writes', () => {
  const documentWith = (list) => ({
    text: 'two\nlines',
    missing: undefined,
    nothing: null,
    empty: { list: list([]), object: {} },
    items: list([1, 'a', null, { tags: ['b'], note: undefined }, { refs: list(['c', 'd']) }]),
  });
  const lazy = documentWith((items) => lazily(items, (item) => item));
  const plain = documentWith((items) => items);
  expect([...jsonPieces(lazy)].join('')).toBe(JSON.stringify(plain, null, 2));
});

test('an item is converted only when it is due', () => {
  const converted = [];
  const items = lazily(['first', 'second'], (item) => converted.push(item) && item);
  for (const piece of jsonPieces({ items })) if (piece.includes('first')) break;
  expect(converted).toEqual(['first']);
});
