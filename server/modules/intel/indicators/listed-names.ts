import { sql, type SqlBool } from 'kysely';
import { type IntelView, visibleValues } from '#server/modules/intel/intel-view.ts';
import type { Key } from '#server/records/keys.ts';

const IDS_A_STEP = 50_000;

/** Pages of the names, and the hosts of URLs, among the indicators with ids in a range. */
export async function* namesListed(
  intel: IntelView,
  after: number,
  upTo: number,
): AsyncIterable<Key[]> {
  for (let from = after; from < upTo; from += IDS_A_STEP) {
    const rows = await visibleValues(intel)
      .select('key')
      .where('indicators.id', '>', from)
      .where('indicators.id', '<=', Math.min(from + IDS_A_STEP, upTo))
      .where(sql<SqlBool>`+key between 'n' and 'o'`)
      .execute();
    yield [...new Set(rows.map(({ key }) => key as Key))];
  }
}
