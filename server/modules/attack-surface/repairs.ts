import { DAY_MS } from '#contract/time.ts';
import type { Migration } from '#server/platform/db/migrate.ts';

const OF_SURFACE = ['surfaceAssets', 'surfaceTotals', 'triage'];
const deleteWhere = (condition: string): string =>
  OF_SURFACE.map((table) => `delete from ${table} where ${condition};`).join('\n');

/** A trigger, because a foreign key would refuse vendor 0, which is a tenant's own surface. */
export const vendorCascadeMigration: Migration = {
  database: 'workspace',
  name: '0223-vendor-cascade',
  sql: `
    ${deleteWhere('vendorId <> 0 and vendorId not in (select id from vendors)')}
    create trigger dropVendorSurface after delete on vendors begin
      ${deleteWhere('tenantId = old.tenantId and vendorId = old.id')}
    end;
  `,
};

/**
 * Version 0.1.0 took evidence dated years ahead. A finding that was marked fixed on such evidence
 * could never reopen, and one that such evidence closed kept its dates.
 */
export const futureFindingsMigration: Migration = {
  database: 'workspace',
  name: '0224-future-findings',
  sql: `
    update triage set seenUpTo = decidedAt where seenUpTo > decidedAt + ${DAY_MS};
    update findings set raisedAt = unixepoch() * 1000 where raisedAt > unixepoch() * 1000 + ${DAY_MS};
    update findings set closedAt = unixepoch() * 1000 where closedAt > unixepoch() * 1000 + ${DAY_MS};
  `,
};
