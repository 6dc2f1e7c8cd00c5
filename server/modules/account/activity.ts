import { type RawBuilder, sql } from 'kysely';
import type { DayOfUse, HistoryEntry, TeamEntry } from '#contract/routes/workspace/account.ts';
import { DAY_MS, dayNumber, toDay, toPlainTime } from '#contract/time.ts';
import { selectAudit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { selectUsers } from '#server/platform/auth/users.ts';
import { contains } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import { normalFocus } from './web-lookup.ts';

type ActivityFilter = Parsed<'GET /pt/v2/account/organization/teamstream'>;

interface Event {
  at: number;
  username: string;
  type: string;
  source: string;
  focus: string;
  context: string;
  size: number;
}

function searchesWhere(db: WorkspaceDb, condition: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`
    select at, searchHistory.id as serial, (select email from ${selectUsers(db)} where id = userId) as username,
      'search' as type, source, focus, context, size
    from searchHistory where ${condition}`;
}

/** Classifications, flags and tags are in the audit log already. */
function verdictsOf(db: WorkspaceDb, tenantId: number): RawBuilder<unknown> {
  return sql`
    select at, id, actor, iif(action glob '*-tags', 'tag', substr(action, 7)), '', target,
      case action when 'value.remove-tags' then 'removed ' else '' end || detail, 1
    from ${selectAudit(db, tenantId)} where action glob 'value.*'`;
}

async function pageOfEvents(
  db: WorkspaceDb,
  events: RawBuilder<unknown>,
  { page, size, order, filter, source, focus, dt, type }: ActivityFilter,
): Promise<{ totalRecords: number; rows: Event[] }> {
  const conditions: RawBuilder<unknown>[] = [sql`true`];
  if (source) conditions.push(sql`source = ${source}`);
  if (type) conditions.push(sql`type = ${type}`);
  if (focus) conditions.push(sql`focus in (${focus}, ${normalFocus(focus)})`);
  if (filter) {
    conditions.push(sql`(${contains('focus', filter)} or ${contains('username', filter)})`);
  }
  if (dt !== undefined) {
    const midnight = dayNumber(dt) * DAY_MS;
    conditions.push(sql`at >= ${midnight} and at < ${midnight + DAY_MS}`);
  }
  const matching = sql`from (${events}) where ${sql.join(conditions, sql` and `)}`;
  const direction = sql.raw(order);
  const counted = await sql<{ total: number }>`select count(*) as total ${matching}`.execute(db);
  const { rows } = await sql<Event>`
    select * ${matching} order by at ${direction}, serial ${direction}
    limit ${size} offset ${page * size}`.execute(db);
  return { totalRecords: counted.rows[0]?.total ?? 0, rows };
}

const toEntry = (event: Event): HistoryEntry => ({
  ...event,
  dt: toPlainTime(event.at),
  guid: null,
});

export async function loadHistory(
  db: WorkspaceDb,
  caller: Caller,
  filter: ActivityFilter,
): Promise<{ history: HistoryEntry[]; totalRecords: number }> {
  const own = searchesWhere(db, sql`userId = ${caller.userId}`);
  const { rows, totalRecords } = await pageOfEvents(db, own, filter);
  return { history: rows.map(toEntry), totalRecords };
}

export async function loadTeamstream(
  db: WorkspaceDb,
  { tenantId }: Caller,
  filter: ActivityFilter,
): Promise<{ teamstream: TeamEntry[]; totalRecords: number }> {
  const searches = searchesWhere(db, sql`tenantId = ${tenantId}`);
  const all = sql`${searches} union all ${verdictsOf(db, tenantId)}`;
  const { rows, totalRecords } = await pageOfEvents(db, all, filter);
  const teamstream = rows.map((event) => ({
    ...toEntry(event),
    context: event.size,
    additional: { message: event.context },
  }));
  return { teamstream, totalRecords };
}

/** Every day up to today, with zero for a day without lookups. */
export async function loadDailyUse(
  db: WorkspaceDb,
  holder: { tenantId: number; userId?: number },
  days: number,
): Promise<DayOfUse[]> {
  const first = dayNumber(Date.now()) - days + 1;
  const rows = await db
    .selectFrom('searchUsage')
    .select(({ fn }) => ['day', 'source', fn.sum<number>('count').as('count')])
    .where((where) => where.and(holder))
    .where('day', '>=', first)
    .groupBy(['day', 'source'])
    .execute();
  const counts = new Map(rows.map(({ day, source, count }) => [`${source} ${day}`, count]));
  return Array.from({ length: days }, (_, index) => first + index).map((day) => ({
    day: toDay(day * DAY_MS),
    search_web: counts.get(`web ${day}`) ?? 0,
    search_api: counts.get(`api ${day}`) ?? 0,
  }));
}
