import { chunksOf } from '#server/platform/db/sql.ts';
import { type Key, type KeyRange } from '#server/records/keys.ts';
import type { Row, Selection, Side } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import type { Claims } from './claims.ts';
import type { Territory } from './territory.ts';

/** One pass of discovery over one inventory: what it may read, and what it has found. */
export interface Survey extends View {
  territory: Territory;
  claims: Claims;
}

/** Lists of keys, or ranges of them. */
export type Area = readonly Selection['keys'][];

export function areaOf(keys: Iterable<Key>): Key[][] {
  return [...chunksOf([...keys].sort())];
}

/** Calls `visit` with every row of an area, in the order of the keys. */
export async function visitRows(
  { sightings, sources }: View,
  area: readonly (readonly Key[] | KeyRange)[],
  rows: Pick<Selection, 'kinds' | 'attributes' | 'exceptAttributes'> & { side: Side },
  visit: (row: Row) => void,
): Promise<void> {
  for (const keys of area) {
    for await (const page of sightings.scan({ ...rows, sources, keys })) page.forEach(visit);
  }
}
