import { sql } from 'kysely';
import { type IntelView, visibleIndicators } from '#server/modules/intel/intel-view.ts';
import { standingsStamp } from '#server/modules/intel/standing/standing.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { type Cursor, readCursor } from '#server/platform/jobs/cursors.ts';
import { ownSensors } from './sensors.ts';

/** What a tenant's matches are worked out from, apart from the sightings themselves. */
export interface Basis {
  sources: number[];
  sensors: number[];
  articles: string;
}

export async function storedBasis({ services, tenantId }: IntelView): Promise<Basis> {
  const stored = services.workspace.selectFrom('matchBases').where('tenantId', '=', tenantId);
  const row = await stored.selectAll().executeTakeFirst();
  return {
    sources: JSON.parse(row?.sources ?? '[]') as number[],
    sensors: JSON.parse(row?.sensors ?? '[]') as number[],
    articles: row?.articles ?? '',
  };
}

export async function currentBasis(intel: IntelView): Promise<Basis> {
  // Edits of articles are not in the change log. Ids only rise, so any edit moves one of these.
  const { articles } = await intel.db
    .selectFrom('articles')
    .select(
      sql<string>`concat_ws(' ', count(*), max(id), ${intel.lastRoleDecision})`.as('articles'),
    )
    .where(oneOf('source', intel.sourceIds))
    .executeTakeFirstOrThrow();
  const stamp = `${articles} ${await standingsStamp(intel)}`;
  return { sources: intel.sourceIds, sensors: ownSensors(intel).ids, articles: stamp };
}

export async function saveBasis({ services, tenantId }: IntelView, basis: Basis): Promise<void> {
  const [sources, sensors] = [JSON.stringify(basis.sources), JSON.stringify(basis.sensors)];
  const row = { ...basis, tenantId, sources, sensors };
  await services.workspace.replaceInto('matchBases').values(row).execute();
}

/** The id of the last indicator that was looked for in a tenant's sightings. */
export function matchedIndicators({ tenantId }: IntelView): Cursor {
  return { name: 'matched-indicators', tenantId };
}

/** How far matches have followed the log of indicators' changes. */
export const REVIEWED_CHANGES: Cursor = { name: 'reviewed-indicator-changes' };

/** Until matching has reached every indicator, "none seen" would be a guess. */
export async function isMatchingBehind(intel: IntelView): Promise<boolean> {
  if (ownSensors(intel).ids.length === 0) return false;
  const lastIndicator = await readCursor(intel.services.workspace, matchedIndicators(intel));
  const unmatched = visibleIndicators(intel).where('indicators.id', '>', lastIndicator);
  return (await unmatched.select('indicators.id').limit(1).executeTakeFirst()) !== undefined;
}
