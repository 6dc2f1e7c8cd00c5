import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { directoryOf } from './directory.ts';
import type { MergedProfile } from './merge-profiles.ts';

// An indicator belongs to a profile by itself, or because its whole article does.

export function belongsTo({ refs }: MergedProfile): RawBuilder<SqlBool> {
  return sql`indicators.id in (
    select indicator from indicatorProfiles where ${oneOf('profile', refs)}
    union all
    select held.id from articleProfiles cross join indicators as held using (article)
    where ${oneOf('profile', refs)} and isSubject)`;
}

/** The profiles of each of these indicators, by its id. */
export async function profilesOfIndicators(
  intel: IntelView,
  ids: readonly number[],
): Promise<Map<number, MergedProfile[]>> {
  if (ids.length === 0) return new Map();
  const { rows } = await sql<{ indicator: number; profile: string }>`
    select indicator, profile from indicatorProfiles where ${oneOf('indicator', ids)}
    union
    select id, profile from indicators cross join articleProfiles using (article)
    where ${oneOf('id', ids)} and isSubject`.execute(intel.db);
  const directory = await directoryOf(intel);
  const links = [...groupBy(rows, ({ indicator }) => indicator)];
  return new Map(
    links.map(([id, of]) => [id, directory.withRefs(of.map(({ profile }) => profile))]),
  );
}
