import type { Output } from '#contract/routes.ts';
import { selectAudit } from '#server/platform/auth/audit.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { pageOfLog } from '#server/platform/http/paging.ts';
import type { Parsed } from '#server/platform/module.ts';

const SEARCHED = ['actor', 'action', 'target', 'detail'];

export async function pageOfAudit(
  db: WorkspaceDb,
  tenantId: number,
  { page, size, order, filter, start, end, actor }: Parsed<'GET /api/v1/audit'>,
): Promise<Output<'GET /api/v1/audit'>> {
  let all = selectAudit(db, tenantId);
  if (start !== undefined) all = all.where('at', '>=', start);
  if (end !== undefined) all = all.where('at', '<=', end);
  if (actor) all = all.where('actor', '=', actor);
  if (filter) all = all.where(({ or }) => or(SEARCHED.map((column) => contains(column, filter))));
  return pageOfLog(all, { page, size, order });
}
