// A download of a followed list updates its article in place, and ends by deleting what it no
// longer lists. A value that two downloads share is thus never missing, and keeps its id.
import { sql, type SqlBool } from 'kysely';
import { recountIndicators } from '#server/modules/intel/indicators/write-indicators.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { countRows } from '#server/platform/db/sql.ts';
import type { JobDefinition } from '#server/platform/jobs/job.ts';
import type { ReferenceRecords } from '#server/records/sink.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { countIndicators } from './write-articles.ts';

export const writeDownloadEnds: ReferenceWriter<ReferenceRecords['downloadEnd']> = async (
  { reference: db },
  { id: source },
  records,
) => {
  let removed = 0;
  for (const { guid: origin, version } of records) {
    const article = await db
      .selectFrom('articles')
      .select('id')
      .where((where) => where.and({ source, origin, version }))
      .executeTakeFirst();
    if (!article) continue;
    const { numDeletedRows } = await db
      .deleteFrom('indicators')
      .where('article', '=', article.id)
      .where('listedAt', 'is not', version)
      .executeTakeFirstOrThrow();
    removed += Number(numDeletedRows);
    await recountIndicators(db, article.id);
  }
  return { added: 0, merged: 0, removed };
};

/** Runs once after an upgrade from 0.1.0, which counted every download's values as new. */
export const recountDownloadsJob: JobDefinition<null> = {
  name: 'recount-downloads',
  lane: 'data',
  run: ({ config, reference: db, sightings }) =>
    withLock(config.dataDir, 'import', async () => {
      const isDownload = sql<SqlBool>`kind = 'list' and version = published`;
      const followed = db.selectFrom('articles').select('source').distinct().where(isDownload);
      for (const { source } of await followed.execute()) {
        let records = await countRows(db.selectFrom('profiles').where('source', '=', source));
        const articles = db.selectFrom('articles').select('id').where('source', '=', source);
        for (const { id } of await articles.execute()) {
          records += 1 + (await countIndicators(db, id));
        }
        await sightings.setTotal(source, records);
      }
    }),
};

export const recountDownloadsMigration: Migration = {
  database: 'workspace',
  name: '0811-recount-downloads',
  sql: `insert into jobs (name, payload, state, runAt)
    select 'recount-downloads', 'null', 'queued', 0 from sources where kind = 'feed' limit 1`,
};
