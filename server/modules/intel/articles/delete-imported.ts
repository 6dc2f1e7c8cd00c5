import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import { forbidden } from '#server/platform/errors.ts';
import { type JobDefinition, queueJob } from '#server/platform/jobs/job.ts';
import { waitForJob } from '#server/platform/jobs/wait.ts';
import type { ArticleRecord } from '#server/records/intel.ts';
import { catchUp } from '#server/store/followers.ts';
import { BatchBuilder } from '#server/store/ingest/batch-builder.ts';
import { type ReferenceWriter, storeRecords } from '#server/store/ingest/store-records.ts';
import { findSource } from '#server/store/sources/sources.ts';
import type { Delivery } from '#server/store/undo/references.ts';
// A deletion is stored like any record, so it keeps its place when an earlier import is undone.
import { countIndicators } from './write-articles.ts';

interface Deletion {
  source: number;
  origin: string;
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    articleDeletion: Pick<Deletion, 'origin'>;
  }
}

declare module '#server/platform/db/tables.ts' {
  interface ReferenceTables {
    deletedArticles: Deletion & { at: number };
  }
}

export const deletedArticlesMigration: Migration = {
  database: 'reference',
  name: '0206-deleted-articles',
  sql: `
    create table deletedArticles (
      source integer not null,
      origin text not null,
      at integer not null,
      primary key (source, origin)
    );
  `,
};

export const writeDeletions: ReferenceWriter<Pick<Deletion, 'origin'>> = async (
  { reference: db },
  { id: source },
  records,
  { now },
) => {
  let removed = 0;
  for (const { origin } of records) {
    const article = await db
      .selectFrom('articles')
      .select('id')
      .where((where) => where.and({ source, origin }))
      .executeTakeFirst();
    await db.replaceInto('deletedArticles').values({ source, origin, at: now }).execute();
    if (!article) continue;
    removed += 1 + (await countIndicators(db, article.id));
    await db.deleteFrom('articles').where('id', '=', article.id).execute();
  }
  return { added: 0, merged: 0, removed };
};

/** Whether an article may be stored. Only a person's later import brings a deleted one back. */
async function admitArticle(
  db: ReferenceDb,
  article: Deletion,
  { restores, now }: Delivery,
): Promise<boolean> {
  const deleted = await db
    .selectFrom('deletedArticles')
    .select('at')
    .where((where) => where.and(article))
    .executeTakeFirst();
  if (!deleted) return true;
  if (!restores || now < deleted.at) return false;
  await db
    .deleteFrom('deletedArticles')
    .where((where) => where.and(article))
    .execute();
  return true;
}

export function unlessDeleted(
  write: ReferenceWriter<ArticleRecord>,
): ReferenceWriter<ArticleRecord> {
  return async (transaction, source, records, delivery) => {
    const admitted: ArticleRecord[] = [];
    for (const record of records) {
      const article = { source: source.id, origin: record.guid };
      if (await admitArticle(transaction.reference, article, delivery)) admitted.push(record);
    }
    return write(transaction, source, admitted, delivery);
  };
}

export async function holdsDeletions(db: ReferenceDb, source: number): Promise<boolean> {
  const deleted = db.selectFrom('deletedArticles').select('at').where('source', '=', source);
  return (await deleted.limit(1).executeTakeFirst()) !== undefined;
}

export const deleteArticleJob: JobDefinition<Deletion[]> = {
  name: 'delete-article',
  lane: 'data',
  run: (services, copies) =>
    withLock(services.config.dataDir, 'import', async () => {
      for (const { source: id, origin } of copies) {
        const source = await findSource(services.workspace, id);
        const sink = new BatchBuilder({ contacts: false, now: Date.now() });
        sink.reference('articleDeletion', { origin });
        if (source) await storeRecords(services, source, sink.take());
        await services.sightings.announceRevision(id);
      }
      await catchUp(services);
    }),
};

/** Deletes the copies in the tenant's own sources. A feed's may be huge, so a job does it. */
export async function deleteImported(
  { db, services, sources }: IntelView,
  caller: Caller,
  { guid, title }: { guid: string; title: string },
): Promise<void> {
  const own = sources.only(({ tenantId }) => tenantId === caller.tenantId);
  const copies = await db
    .selectFrom('articles')
    .select(['source', 'origin'])
    .where('guid', '=', guid)
    .where(oneOf('source', own.ids))
    .execute();
  if (copies.length === 0) {
    throw forbidden('Another organization shares this article, so only it can delete it.');
  }

  await services.workspace.transaction().execute(async (workspace) => {
    await audit(workspace, caller, { action: 'article.delete', target: title });
    await queueJob(workspace, deleteArticleJob, copies);
  });
  await waitForJob(services.workspace, deleteArticleJob, copies);
}
