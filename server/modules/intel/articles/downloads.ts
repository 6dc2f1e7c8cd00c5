// A download of a followed list updates its article in place, and ends by expiring what it no
// longer lists. A value that two downloads share is thus never missing, and keeps its id.
import { sql, type SqlBool } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { recountIndicators } from '#server/modules/intel/indicators/write-indicators.ts';
import { matchedIndicatorIds } from '#server/modules/intel/matches/matches.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { countRows, oneOf } from '#server/platform/db/sql.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { Services } from '#server/platform/services.ts';
import type { ReferenceRecords } from '#server/records/sink.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import type { Source } from '#server/store/sources/sources.ts';
import { countIndicators } from './write-articles.ts';

const IS_DOWNLOAD = sql<SqlBool>`kind = 'list' and version = published`;
/** Logs that arrive late can still match a value that has just left its list. */
const KEPT_MS = DAY_MS;
const KEPT_IF_SHARED_MS = 30 * DAY_MS;

export const writeDownloadEnds: ReferenceWriter<ReferenceRecords['downloadEnd']> = async (
  { reference: db },
  { id: source },
  records,
  { now },
) => {
  for (const { guid: origin, version } of records) {
    const article = db
      .selectFrom('articles')
      .select('id')
      .where((where) => where.and({ source, origin, version }));
    await db
      .updateTable('indicators')
      .set({ validUntil: now })
      .where('article', '=', article)
      .where('listedAt', 'is not', version)
      .where(sql<SqlBool>`coalesce(validUntil > ${now}, true)`)
      .execute();
  }
  return { added: 0, merged: 0 };
};

/** Call it under the import lock. */
async function recountRecords({ reference: db, sightings }: Services, source: number) {
  let records = await countRows(db.selectFrom('profiles').where('source', '=', source));
  const articles = db.selectFrom('articles').select('id').where('source', '=', source);
  for (const { id } of await articles.execute()) records += 1 + (await countIndicators(db, id));
  await sightings.setTotal(source, records);
}

/**
 * Deletes the values that have left a feed's lists, unless a match rests on them. What stayed in a
 * shared source would show its readers what another tenant has seen, so there all stay equally long.
 */
export async function forgetDelisted(services: Services, source: Source, now: number) {
  const { config, reference, workspace } = services;
  const lists = reference
    .selectFrom('articles')
    .select(['id', 'version'])
    .where('source', '=', source.id)
    .where(IS_DOWNLOAD);

  for (const { id: article, version } of await lists.execute()) {
    const matched = source.shared ? [] : await matchedIndicatorIds(workspace, source.tenantId);
    const isDue = sql<SqlBool>`article = ${article} and listedAt is not ${version}
      and validUntil < ${now - (source.shared ? KEPT_IF_SHARED_MS : KEPT_MS)}
      and not ${oneOf('id', matched)}`;
    if ((await countRows(reference.selectFrom('indicators').where(isDue))) === 0) continue;

    await withLock(config.dataDir, 'import', async () => {
      await reference.transaction().execute(async (db) => {
        await db.deleteFrom('indicators').where(isDue).execute();
        await recountIndicators(db, article);
      });
      await recountRecords(services, source.id);
    });
  }
}

/** Runs once after an upgrade from 0.1.0, which counted every download's values as new. */
export const recountDownloadsJob: JobDefinition<null> = {
  name: 'recount-downloads',
  lane: 'data',
  run: (services) =>
    withLock(services.config.dataDir, 'import', async () => {
      const followed = services.reference.selectFrom('articles').where(IS_DOWNLOAD);
      for (const { source } of await followed.select('source').distinct().execute()) {
        await recountRecords(services, source);
      }
    }),
};

export const recountDownloadsMigration: Migration = {
  database: 'workspace',
  name: '0811-recount-downloads',
  sql: `insert into jobs (name, payload, state, runAt)
    select 'recount-downloads', 'null', 'queued', 0 from sources where kind = 'feed' limit 1`,
};
