import { pages } from '#contract/pages.ts';
import { LOOK_ALIKE_REASON_LABELS, LOOK_ALIKE_SIGN_LABELS } from '#contract/terms/look-alikes.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { type Notice, standingNotices } from '#server/modules/look-alikes/notices.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Module } from '#server/platform/module.ts';
import { capped, type NewAlert } from './raise.ts';

/** Whoever chose which mail to get could not choose this kind. Those who get matches get it too. */
export const lookAlikeMailMigration: Migration = {
  database: 'workspace',
  name: '0772-look-alike-mail',
  sql: `update mailPreferences set kinds = json_insert(kinds, '$[#]', 'look-alike')
    where userId in (select userId from mailPreferences, json_each(kinds) where value = 'match')`,
};

const occasionOf = (notice: number): string => `look-alike ${notice}`;

/** It names no machine, since it outlives their contacts. */
export function lookAlikeAlert(notice: Notice): NewAlert {
  const { id, tenantId, event, name, resembles, reasons, signs } = notice;
  const life = signs.find(({ sign }) => sign === 'resolves' || sign === 'takes-mail');
  const cameAlive = event === 'alive';
  return {
    tenantId,
    kind: 'look-alike',
    occasion: occasionOf(id),
    change: `look_alike_${event}`,
    subject: name,
    title: cameAlive
      ? `${name}, a look-alike of ${resembles}, has come alive`
      : `${name} looks like ${resembles}`,
    content: 'text',
    before: [],
    after: [
      reasons.map((reason) => LOOK_ALIKE_REASON_LABELS[reason]).join(', '),
      ...signs.map(({ sign }) => LOOK_ALIKE_SIGN_LABELS[sign]),
    ],
    sources: [],
    link: pages.lookAlikes({ tab: 'all', filter: notice.site }),
    seenAt: cameAlive && life ? life.at : notice.firstSeen,
  };
}

export function lookAlikeAlerts(notices: Notice[]): NewAlert[] {
  return [...groupBy(notices, ({ tenantId }) => tenantId).values()].flatMap((ofTenant) =>
    capped(ofTenant.map(lookAlikeAlert), (more) => ({
      title: `${more} look-alikes have appeared or come alive`,
      subject: '',
      link: pages.lookAlikes(),
    })),
  );
}

export async function groundlessLookAlikes<Alert extends { occasion: string | null }>(
  db: WorkspaceDb,
  alerts: Alert[],
): Promise<Alert[]> {
  const standing = new Set([...(await standingNotices(db))].map(occasionOf));
  return alerts.filter(({ occasion }) => !standing.has(occasion ?? ''));
}

/** Marking a look-alike deals with its alerts. Whoever takes a mark back reopens those that they closed. */
export const followMarks: Module['onLookAlikesMarked'] = async (db, actor, { names, state }) => {
  const { tenantId, username } = actor;
  const alerts = db
    .updateTable('alerts')
    .where((where) => where.and({ tenantId, kind: 'look-alike' }))
    .where(oneOf('subject', names));
  const decision = state === 'hostile' ? 'acknowledged' : 'dismissed';
  const change =
    state === 'new'
      ? alerts.set({ state, decidedBy: null }).where('decidedBy', '=', username)
      : alerts.set({ state: decision, decidedBy: username }).where('state', '=', 'new');
  await change.execute();
};
