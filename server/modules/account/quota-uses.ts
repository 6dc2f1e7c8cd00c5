import { sql } from 'kysely';
import { dayNumber } from '#contract/time.ts';
import { holdingsOf } from '#server/modules/projects/holdings.ts';
import { quotaPeriod, type QuotaUse } from '#server/modules/quotas/quotas.ts';

export const searchesOf: QuotaUse = (tenantId) => sql`
  select 'search_' || source as name, userId, count from searchUsage
  where tenantId = ${tenantId} and day >= ${dayNumber(quotaPeriod().start)}`;

export const EVERY_USE = [searchesOf, holdingsOf];
