import { sql } from 'kysely';
import { KEYWORD_TYPE } from '#contract/terms/artifacts.ts';
import {
  type Allowance,
  loadAllowance,
  type QuotaHolder,
  type QuotaUse,
} from '#server/modules/quotas/quotas.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

/** The projects and monitors that count against quotas. */
export const holdingsOf: QuotaUse = (tenantId) => sql`
  select iif(visibility = 'public', 'projects_public', 'projects_private') as name,
    creatorId as userId, 1 as count
  from projects where tenantId = ${tenantId} and not deleted
  union all
  select iif(type = ${KEYWORD_TYPE}, 'keyword_monitors', 'basic_monitors'), monitoredBy, 1
  from artifacts
  where monitoredBy is not null
    and projectId in (select id from projects where tenantId = ${tenantId} and not deleted)`;

/** Load it in the transaction that uses it. */
export function projectAllowance(db: WorkspaceDb, holder: QuotaHolder): Promise<Allowance> {
  return loadAllowance(db, holder, [holdingsOf]);
}
