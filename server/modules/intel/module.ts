import { sql } from 'kysely';
import type { Value } from '#contract/values/values.ts';
import { intelFiles } from '#server/demo/intel-files.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { Module, ValueFacts } from '#server/platform/module.ts';
import { readsOf } from '#server/platform/pool/heavy-routes.ts';
import type { Services } from '#server/platform/services.ts';
import { articleHandlers } from './articles/article-handlers.ts';
import {
  deleteArticleJob,
  deletedArticlesMigration,
  holdsDeletions,
  unlessDeleted,
  writeDeletions,
} from './articles/delete-imported.ts';
import {
  recountDownloadsJob,
  recountDownloadsMigration,
  writeDownloadEnds,
} from './articles/downloads.ts';
import { holdsEditionsOf, sourceOfList, writeEditions } from './articles/editions.ts';
import { articleFilesMigration } from './articles/file-tables.ts';
import { ownMarkingsMigration } from './articles/marking-migration.ts';
import { previewer } from './articles/preview.ts';
import { writeArticles } from './articles/write-articles.ts';
import { effectsOf } from './import-effects.ts';
import { indicatorChangesMigrations } from './indicators/changes.ts';
import { roleMigrations } from './indicators/role-tables.ts';
import { versionsMigration } from './indicators/versions.ts';
import { findWarnings } from './indicators/warnings.ts';
import { writeIndicators } from './indicators/write-indicators.ts';
import { intelViewOf } from './intel-view.ts';
import { profileHandlers } from './profiles/profile-handlers.ts';
import { intelMigrations } from './tables.ts';
import {
  writeProfiles,
  writeRelations,
  writeWarningEntries,
  writeWarningLists,
} from './write-catalogues.ts';

const KNOWN_ROLES = ['benign', 'popular', 'resolver', 'platform'] as const;

async function describeValues(services: Services, tenantId: number, values: readonly Value[]) {
  const intel = await intelViewOf(services, { tenantId });
  const warnings = await findWarnings(
    intel,
    values.map(({ text }) => text),
  );
  const described = [...warnings].map(([text, lists]): [string, ValueFacts] => {
    const roles = new Set(lists.map(({ role }) => role));
    const isKnown = KNOWN_ROLES.some((role) => roles.has(role));
    const systemTags = [
      ...(isKnown ? ['known_infrastructure'] : []),
      ...(roles.has('parking') ? ['parking'] : []),
    ];
    return [
      text,
      { systemTags, sinkhole: roles.has('sinkhole'), dynamicDns: roles.has('dynamic-dns') },
    ];
  });
  return new Map(described);
}

export const intelModule: Module = {
  movable: true,
  heavy: [
    {
      routes: readsOf({ ...articleHandlers, ...profileHandlers }),
      reference: ['articles', 'articleProfiles', 'indicators'],
    },
  ],
  migrations: [
    ...intelMigrations,
    deletedArticlesMigration,
    ownMarkingsMigration,
    articleFilesMigration,
    ...roleMigrations,
    versionsMigration,
    ...indicatorChangesMigrations,
    recountDownloadsMigration,
  ],
  handlers: { ...articleHandlers, ...profileHandlers },
  // An article is stored before its indicators, and a list before its entries.
  referenceWriters: {
    profile: writeProfiles,
    relation: writeRelations,
    article: unlessDeleted(writeArticles),
    articleDeletion: writeDeletions,
    indicator: writeIndicators,
    edition: writeEditions,
    downloadEnd: writeDownloadEnds,
    warningList: writeWarningLists,
    warningEntry: writeWarningEntries,
  },
  effectsOf,
  demo: { files: intelFiles },
  describeValues,
  previewer,
  sourceOfList,
  holdsEditionsOf,
  jobs: [deleteArticleJob, recountDownloadsJob],
  holdsDeletions: ({ reference }, source) => holdsDeletions(reference, source.id),

  async countWritten({ reference }, source) {
    const { records } = await reference
      .selectFrom('articles')
      .leftJoin('indicators', 'indicators.article', 'articles.id')
      .select(sql<number>`count(distinct articles.id) + count(indicators.id)`.as('records'))
      .where('articles.source', '=', source.id)
      .executeTakeFirstOrThrow();
    return records;
  },

  async dropSource({ reference }, source) {
    const owned = (table: string) =>
      sql`select id from ${sql.table(table)} where source = ${source.id}`;
    await deleteInSteps(reference, 'indicators', sql`article in (${owned('articles')})`);
    await deleteInSteps(reference, 'warningEntries', sql`list in (${owned('warningLists')})`);
    for (const table of [
      'articles',
      'deletedArticles',
      'profiles',
      'profileRelations',
      'warningLists',
    ] as const) {
      await deleteInSteps(reference, table, sql`source = ${source.id}`);
    }
  },
};
