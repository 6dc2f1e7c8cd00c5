import type { Contract, Output } from '#contract/routes.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { toIsoTime } from '#contract/time.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Handlers, Parsed } from '#server/platform/module.ts';
import { loadVerdicts, verdictFields } from './verdicts.ts';

type Verdict = (typeof CLASSIFICATIONS)[number];

function classified(db: WorkspaceDb, tenantId: number, only: Verdict | '' | undefined) {
  const wanted =
    only === undefined ? CLASSIFICATIONS : CLASSIFICATIONS.filter((each) => each === only);
  return db
    .selectFrom('verdicts')
    .where('tenantId', '=', tenantId)
    .where('classification', 'in', wanted);
}

async function classificationMap(
  db: WorkspaceDb,
  tenantId: number,
  { classification: only }: Parsed<'GET /pt/v2/account/classifications'>,
): Promise<Record<Verdict, string[]>> {
  const map: Record<Verdict, string[]> = { malicious: [], suspicious: [], non_malicious: [] };
  const rows = classified(db, tenantId, only).select(['value', 'classification']).orderBy('value');
  for (const { value, classification } of await rows.execute()) {
    if (classification) map[classification].push(value);
  }
  return map;
}

async function pageOfClassified(
  db: WorkspaceDb,
  tenantId: number,
  { page, size, sort, order, filter, classification }: Parsed<'GET /api/v1/account/classified'>,
): Promise<Output<'GET /api/v1/account/classified'>> {
  let all = classified(db, tenantId, classification);
  if (filter) all = all.where(contains('value', filter));
  const total = await countRows(all);
  const rows = await all
    .selectAll()
    .$narrowType<{ classification: Verdict }>()
    .orderBy(sort, order)
    .orderBy('value')
    .limit(size)
    .offset(page * size)
    .execute();
  const values = rows.map(({ value }) => value);
  const verdictOf = await loadVerdicts(db, tenantId, values);
  const results = rows.map((row) => ({
    ...row,
    tags: verdictFields(verdictOf(row.value)).tags,
    updatedAt: toIsoTime(row.updatedAt),
  }));
  return { total, results };
}

export const classifiedHandlers = {
  async 'GET /pt/v2/account/classifications'({ services, caller: { tenantId }, input }) {
    const db = services.workspace;
    return classificationMap(db, tenantId, input);
  },

  async 'GET /api/v1/account/classified'({ services, caller: { tenantId }, input }) {
    const db = services.workspace;
    return pageOfClassified(db, tenantId, input);
  },
} satisfies Partial<Handlers<Contract>>;
