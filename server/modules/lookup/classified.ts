import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Contract, Output } from '#contract/routes.ts';
import type { Classification, CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { toIsoTime } from '#contract/time.ts';
import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Handlers, Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { loadJudgements, verdictFields } from './judgements.ts';

type Classified = (typeof CLASSIFICATIONS)[number];

const IS_HASH = sql<SqlBool>`(length(value) in (40, 64) and value not glob '*[^0-9a-f]*')`;

function classifiedRows(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('verdicts')
    .where('tenantId', '=', tenantId)
    .where('classification', '!=', '');
}

/** A subquery of the values with one of these classifications: a certificate under every hash. */
export async function valuesClassifiedAs(
  services: Services,
  tenantId: number,
  wanted: readonly Classification[],
): Promise<RawBuilder<string>> {
  const rows = classifiedRows(services.workspace, tenantId).select('value');
  const hashes = (await rows.where(IS_HASH).execute()).map(({ value }) => value);
  const sameAs = await loadSameHashes(services, tenantId, hashes);
  const judgementOf = await loadJudgements(services, tenantId, hashes);
  const chosen = hashes.filter((hash) => wanted.includes(judgementOf(hash).classification));
  return sql`(
    select value from ${rows.where('classification', 'in', wanted).where(sql<SqlBool>`not ${IS_HASH}`)}
    union all select value from json_each(${JSON.stringify(chosen.flatMap(sameAs))}))`;
}

async function classified(services: Services, tenantId: number, only: Classification | undefined) {
  const rows = classifiedRows(services.workspace, tenantId);
  if (only === undefined) return { rows };
  return { rows: rows.where('value', 'in', await valuesClassifiedAs(services, tenantId, [only])) };
}

async function classificationMap(
  services: Services,
  tenantId: number,
  { classification: only }: Parsed<'GET /pt/v2/account/classifications'>,
): Promise<Record<Classified, string[]>> {
  const map: Record<Classified, string[]> = { malicious: [], suspicious: [], non_malicious: [] };
  const { rows } = await classified(services, tenantId, only);
  const values = (await rows.select('value').orderBy('value').execute()).map(({ value }) => value);
  const judgementOf = await loadJudgements(services, tenantId, values);
  for (const value of values) {
    const { classification } = judgementOf(value);
    if (classification) map[classification].push(value);
  }
  return map;
}

async function pageOfClassified(
  services: Services,
  tenantId: number,
  { page, size, sort, order, filter, classification }: Parsed<'GET /api/v1/account/classified'>,
): Promise<Output<'GET /api/v1/account/classified'>> {
  let { rows: all } = await classified(services, tenantId, classification);
  if (filter) all = all.where(contains('value', filter));
  const total = await countRows(all);
  const rows = await all
    .selectAll()
    .$narrowType<{ classification: Classified }>()
    .orderBy(sort, order)
    .orderBy('value')
    .limit(size)
    .offset(page * size)
    .execute();
  const values = rows.map(({ value }) => value);
  const judgementOf = await loadJudgements(services, tenantId, values);
  const results = rows.map((row) => ({
    ...row,
    classification: judgementOf(row.value).classification || row.classification,
    tags: verdictFields(judgementOf(row.value)).tags,
    updatedAt: toIsoTime(row.updatedAt),
  }));
  return { total, results };
}

export const classifiedHandlers = {
  async 'GET /pt/v2/account/classifications'({ services, caller: { tenantId }, input }) {
    return classificationMap(services, tenantId, input);
  },

  async 'GET /api/v1/account/classified'({ services, caller: { tenantId }, input }) {
    return pageOfClassified(services, tenantId, input);
  },
} satisfies Partial<Handlers<Contract>>;
