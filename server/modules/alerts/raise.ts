import type { Insertable } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { addressAlerts } from './delivery/outbox.ts';

type Row = Insertable<WorkspaceTables['alerts']>;
type Lists = 'before' | 'after' | 'sources';

export type NewAlert = Omit<Row, Lists | 'createdAt'> &
  Record<Lists, readonly string[]> & { createdAt?: number };

/** One cause raises at most so many alerts at a time, and one more that counts the rest. */
const MOST_AT_ONCE = 50;

/** Keeps a flood out of the inbox without hiding that there was one. */
export function capped(
  alerts: NewAlert[],
  summarise: (more: string) => Pick<NewAlert, 'title'> & Partial<NewAlert>,
): NewAlert[] {
  const [next, ...others] = alerts.slice(MOST_AT_ONCE);
  if (!next || others.length === 0) return alerts;
  const summary = summarise(`${(others.length + 1).toLocaleString('en')} more`);
  const blank = { before: [], after: [], matchId: null, assetId: null };
  return [...alerts.slice(0, MOST_AT_ONCE), { ...next, ...blank, ...summary }];
}

/**
 * Stores alerts and queues their delivery. Call it in the transaction that records their cause as
 * dealt with: a crash then neither loses one nor repeats it.
 */
export async function raiseAlerts(db: WorkspaceDb, alerts: readonly NewAlert[]): Promise<void> {
  for (const chunk of chunksOf(alerts, 200)) {
    const rows = chunk.map(({ before, after, sources, ...alert }) => ({
      createdAt: Date.now(),
      ...alert,
      before: JSON.stringify(before),
      after: JSON.stringify(after),
      sources: JSON.stringify(sources),
      state: alert.state ?? 'new',
      demo: alert.demo ?? 0,
    }));
    const raised = await db
      .insertInto('alerts')
      .values(rows)
      .onConflict((existing) => existing.doNothing())
      .returning(['id', 'tenantId', 'kind', 'projectId', 'demo'])
      .execute();
    await addressAlerts(
      db,
      raised.filter(({ demo }) => !demo),
    );
  }
}
