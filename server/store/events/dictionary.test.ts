import { expect, test } from 'vitest';
import { Dictionary } from './dictionary.ts';

test('numbers each distinct text once as it grows, and starts again when cleared', () => {
  const texts = Array.from(
    { length: 5000 },
    (_, index) => `${['a', 'é', '語', '😀'][index % 4]}${index}`,
  );
  const places = texts.map((_, index) => index + 1);
  const dictionary = new Dictionary();

  expect(texts.map((text) => dictionary.placeOf(text))).toEqual(places);
  expect(texts.map((text) => dictionary.placeOf(text))).toEqual(places);
  expect(dictionary.texts()).toEqual(texts);

  dictionary.clear();
  expect(dictionary.placeOf(texts[7])).toBe(1);
  expect(dictionary.texts()).toEqual([texts[7]]);
});

test('tells apart texts with the same hash', () => {
  const dictionary = new Dictionary();
  const texts = new Set(
    Array.from({ length: 200_000 }, (_, index) =>
      (Math.imul(index, 0x9e3779b1) >>> 0).toString(36),
    ),
  );
  for (const text of texts) dictionary.placeOf(text);
  expect(dictionary.texts()).toHaveLength(texts.size);
});
