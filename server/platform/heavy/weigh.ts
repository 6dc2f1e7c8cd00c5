import { type SelectQueryBuilder, sql } from 'kysely';
import type { Call } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import type { Work } from './limits.ts';

/** Announces work on each row of a query. It counts no further than it needs to. */
export async function weighRows<Tables, From extends keyof Tables, Row>(
  services: Services,
  work: Work,
  query: SelectQueryBuilder<Tables, From, Row>,
): Promise<void> {
  await services.weigh?.(work, async (enough) => {
    const rows = query
      .clearSelect()
      .clearOrderBy()
      .select(sql`1`.as('found'));
    const last = rows.limit(1).offset(enough - 1);
    return (await last.executeTakeFirst()) ? enough : 0;
  });
}

/** Announces work on a number of rows that is already known. */
export async function weighCount(services: Services, work: Work, count: number): Promise<void> {
  await services.weigh?.(work, async () => count);
}

/** The same handlers, each announcing first the work that they all do. */
export function weighedBy<Group extends Record<string, (call: never) => Promise<unknown>>>(
  weigh: (call: Call<unknown>) => Promise<void>,
  handlers: Group,
): Group {
  const weighed = Object.entries(handlers).map(([route, handler]) => [
    route,
    (call: Call<unknown>) => weigh(call).then(() => handler(call as never)),
  ]);
  return Object.fromEntries(weighed) as Group;
}
