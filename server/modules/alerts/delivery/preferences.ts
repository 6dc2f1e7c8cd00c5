import { ALERT_KINDS, type AlertKind, type Frequency } from '#contract/terms/alerts.ts';
import { readList } from '#server/modules/alerts/tables.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';

export interface Preference {
  frequency: Frequency;
  kinds: AlertKind[];
}

/** Of each active user. Until they choose, admins get every kind and others those of their projects and fixes. */
export async function mailPreferences(
  db: WorkspaceDb,
  tenantId: number,
): Promise<Map<number, Preference>> {
  const users = await db
    .selectFrom(selectUsers(db).as('users'))
    .leftJoin('mailPreferences', 'userId', 'id')
    .select(['id', 'role', 'frequency', 'kinds'])
    .where((where) => where.and({ tenantId, active: 1 }))
    .execute();
  return new Map(
    users.map(({ id, role, frequency, kinds }) => {
      const usual: AlertKind[] = role === 'admin' ? [...ALERT_KINDS] : ['monitor', 'fix'];
      return [
        id,
        { frequency: frequency ?? 'immediate', kinds: kinds ? readList<AlertKind>(kinds) : usual },
      ];
    }),
  );
}

export async function savePreference(
  db: WorkspaceDb,
  userId: number,
  { frequency, kinds }: Preference,
): Promise<void> {
  const choice = { frequency, kinds: JSON.stringify(kinds) };
  await db
    .insertInto('mailPreferences')
    .values({ userId, ...choice })
    .onConflict((existing) => existing.doUpdateSet(choice))
    .execute();
}
