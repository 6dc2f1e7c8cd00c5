import { expect, test } from 'vitest';
import * as is from './shapes.ts';

test('a shape notices a missing field, a wrong type and an empty list', () => {
  const shape = { a: is.text, b: is.integer, c: [is.text] };
  expect(is.mismatches({ b: '1', c: [] }, shape)).toHaveLength(3);
});
