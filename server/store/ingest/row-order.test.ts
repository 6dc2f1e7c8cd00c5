import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textKey } from '#server/records/keys.ts';
import { unpackRows } from '#server/store/sightings/packed-rows.ts';
import { factId } from '#server/store/sightings/records.ts';
import { forAll } from '#testing/property.ts';
import { RowTable } from './row-table.ts';

const key = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀'), maxLength: 9 }).map(textKey);
const fact = fc.record({ subject: key, attribute: fc.constantFrom('', 'A'), value: key });

test('rows come out once each, in the order of their bytes', () => {
  forAll(fc.array(fact, { maxLength: 80, size: 'max' }), (given) => {
    const facts = given.map((each) => ({ ...each, kind: 'dns' }));
    const table = new RowTable();
    for (const each of facts) table.add(each, 1, 5, 5, 1, 1);
    const rows = [...unpackRows(table.take(), 1, 16)].flat();

    const expected = [...new Set(facts.map(factId))].sort((a, b) =>
      Buffer.compare(Buffer.from(a), Buffer.from(b)),
    );
    expect(rows.map(factId)).toEqual(expected);
    expect(rows.reduce((sum, { count }) => sum + count, 0)).toBe(facts.length);
  });
});
