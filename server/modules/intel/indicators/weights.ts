import type { IntelView } from '#server/modules/intel/intel-view.ts';
import type { MergedProfile } from '#server/modules/intel/profiles/merge-profiles.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Work } from '#server/platform/heavy/limits.ts';
import { weighRows } from '#server/platform/heavy/weigh.ts';

/** Announces work on each indicator of these articles. */
export async function weighArticles(
  { services, db }: IntelView,
  work: Work,
  articleIds: readonly number[],
): Promise<void> {
  await weighRows(services, work, db.selectFrom('indicators').where(oneOf('article', articleIds)));
}

/** Announces that the indicators of these profiles will be grouped or sorted. */
export async function weighProfiles(
  { services, db }: IntelView,
  profiles: readonly MergedProfile[],
): Promise<void> {
  const isTheirs = oneOf(
    'profile',
    profiles.flatMap(({ refs }) => refs),
  );
  const about = db.selectFrom('articleProfiles').where(isTheirs).where('isSubject', '=', 1);
  const inArticles = db.selectFrom('indicators').where('article', 'in', about.select('article'));
  await weighRows(services, 'sorted', inArticles);
  await weighRows(services, 'sorted', db.selectFrom('indicatorProfiles').where(isTheirs));
}
