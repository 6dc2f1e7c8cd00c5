import { sql, type SqlBool } from 'kysely';
import { type IntelView, visibleValues } from '#server/modules/intel/intel-view.ts';
import type { Key } from '#server/records/keys.ts';
import { idStretches } from './write-indicators.ts';

const IDS_A_STEP = 50_000;

/** Pages of the names, and the hosts of URLs, among the indicators with ids in a range. */
export async function* namesListed(
  intel: IntelView,
  after: number,
  upTo: number,
): AsyncIterable<Key[]> {
  for await (const stretch of idStretches(intel.db, { after, upTo, size: IDS_A_STEP })) {
    const rows = await visibleValues(intel)
      .select('key')
      .where(stretch)
      .where(sql<SqlBool>`+key between 'n' and 'o'`)
      .execute();
    yield [...new Set(rows.map(({ key }) => key as Key))];
  }
}
