import { sql } from 'kysely';
import { type MatchDecision, setMatchState } from '#server/modules/intel/matches/decisions.ts';
import { type LabelUse, listLabels } from '#server/modules/workspace/labels.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor, Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { visibleAlerts } from './read-alerts.ts';

/** Alerts that the caller may not see are as good as none. */
async function visibleIds(db: WorkspaceDb, caller: Caller, ids: number[]): Promise<number[]> {
  const query = visibleAlerts(db, caller).where(oneOf('alerts.id', ids));
  return (await query.select('alerts.id').execute()).map(({ id }) => id);
}

/** By number, since admins read the audit log but not every project. */
const describeAlerts = (ids: number[]): string => describeTargets(ids.map((id) => `Alert ${id}`));

/**
 * A match is new for as long as one of its alerts is. Dismissing an alert only acknowledges its
 * match, since a dismissed match would never report another machine.
 */
async function settleMatches(db: WorkspaceDb, actor: Actor, matchIds: number[]): Promise<void> {
  const waiting = await db
    .selectFrom('alerts')
    .select('matchId')
    .where(oneOf('matchId', matchIds))
    .where('state', '=', 'new')
    .execute();
  const open = new Set(waiting.flatMap(({ matchId }) => matchId ?? []));
  const closed = matchIds.filter((id) => !open.has(id));
  await setMatchState(db, actor, { ids: [...open], state: 'new' });
  await setMatchState(db, actor, { ids: closed, state: 'acknowledged', from: 'new' });
}

/** The decision on a match holds for its latest alert, and for any other that is still new. */
export async function followMatchDecision(
  db: WorkspaceDb,
  { username }: Actor,
  { ids, state }: MatchDecision,
): Promise<void> {
  const ofMatches = oneOf('matchId', ids);
  const latest = db
    .selectFrom('alerts')
    .select(({ fn }) => fn.max('id').as('id'))
    .where(ofMatches)
    .groupBy('matchId');
  await db
    .updateTable('alerts')
    .set({ state, decidedBy: state === 'new' ? null : username })
    .where(ofMatches)
    .where((where) => where.or([where('state', '=', 'new'), where('id', 'in', latest)]))
    .execute();
}

/** Returns how many changed. Call it in a transaction. */
export async function decideAlerts(
  db: WorkspaceDb,
  caller: Caller,
  { ids, state }: Parsed<'POST /api/v1/alerts/state'>,
): Promise<number> {
  const changed = await db
    .updateTable('alerts')
    .set({ state, decidedBy: state === 'new' ? null : caller.username })
    .where(oneOf('id', await visibleIds(db, caller, ids)))
    .where('state', '!=', state)
    .returning(['id', 'matchId'])
    .execute();
  if (changed.length === 0) return 0;
  await settleMatches(
    db,
    caller,
    changed.flatMap(({ matchId }) => matchId ?? []),
  );
  const target = describeAlerts(changed.map(({ id }) => id));
  await audit(db, caller, { action: 'alert.decide', target, detail: state });
  return changed.length;
}

export async function eventTagIds(
  db: WorkspaceDb,
  tenantId: number,
  names: readonly string[],
): Promise<number[]> {
  const tags = (await listLabels(db, tenantId, 'tag')).filter(({ type }) => type === 'EVENT');
  return names.map((name) => {
    const tag = tags.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!tag) throw invalid(`There is no event tag "${name}". Create it in the settings first.`);
    return tag.id;
  });
}

/** Call it in a transaction. */
export async function tagAlerts(
  db: WorkspaceDb,
  caller: Caller,
  { add, remove, ...input }: Parsed<'POST /api/v1/alerts/tags'>,
): Promise<void> {
  const ids = await visibleIds(db, caller, input.ids);
  const added = await eventTagIds(db, caller.tenantId, add);
  const removed = await eventTagIds(db, caller.tenantId, remove);
  if (ids.length === 0) return;

  await db
    .deleteFrom('alertTags')
    .where(oneOf('alertId', ids))
    .where(oneOf('labelId', removed))
    .execute();
  await sql`
    insert or ignore into alertTags (alertId, labelId)
    select alert.value, label.value
    from json_each(${JSON.stringify(ids)}) as alert, json_each(${JSON.stringify(added)}) as label
  `.execute(db);
  const detail = [...add.map((name) => `+${name}`), ...remove.map((name) => `-${name}`)].join(' ');
  await audit(db, caller, { action: 'alert.tag', target: describeAlerts(ids), detail });
}

export async function alertTagUses(
  db: WorkspaceDb,
  labelIds: readonly number[],
): Promise<LabelUse[]> {
  const rows = await db
    .selectFrom('alertTags')
    .select(({ fn }) => ['labelId', fn.countAll<number>().as('count')])
    .where(oneOf('labelId', labelIds))
    .groupBy('labelId')
    .execute();
  return rows.map((row) => ({ ...row, noun: 'alert' }));
}
