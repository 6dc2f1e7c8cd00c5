import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { toIsoTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { hasMachineLike } from '#server/modules/intel/matches/machines.ts';
import { visibleTo } from '#server/modules/projects/projects.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import { detailsOfMatch } from './match-details.ts';
import { readList } from './tables.ts';

export type Reader = Pick<Caller, 'tenantId' | 'userId'>;
export type AlertListing = Parsed<'GET /api/v1/alerts'>;

export function alertsOf(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('alerts')
    .leftJoin('projects', 'projects.id', 'alerts.projectId')
    .leftJoin('artifacts', 'artifacts.id', 'alerts.artifactId')
    .where('alerts.tenantId', '=', tenantId);
}
export type AlertQuery = ReturnType<typeof alertsOf>;

/** Every read for a person goes through it. Another tenant may read a public project, but not its alerts. */
export function visibleAlerts(db: WorkspaceDb, reader: Reader): AlertQuery {
  const isVisible = sql<SqlBool>`(alerts.projectId is null or ${visibleTo(reader)})`;
  return alertsOf(db, reader.tenantId).where(isVisible);
}

export function isSubscribed({ userId }: Reader): RawBuilder<SqlBool> {
  return sql`(alerts.projectId is null or alerts.projectId in (
    select projectId from projectMembers where part = 'subscriber' and userId = ${userId}
  ))`;
}

const TAGGED = sql`from alertTags join labels on labels.id = labelId where alertId = alerts.id`;

export interface StoredAlert {
  alert: Alert;
  /** Its title as stored, which names no machine of ours. */
  headline: string;
  /** Of a monitor's alert. */
  artifact: { guid: string; type: string; tags: string[] } | null;
}

export async function loadAlerts(db: WorkspaceDb, query: AlertQuery): Promise<StoredAlert[]> {
  const rows = await query
    .selectAll('alerts')
    .select(['projects.guid as projectGuid', 'projects.name as projectName'])
    .select(['artifacts.guid as artifactGuid', 'artifacts.type as artifactType'])
    .select(sql<string>`(select json_group_array(labels.name) ${TAGGED})`.as('tags'))
    .select(
      sql<string>`(select json_group_array(tag) from artifactTags
        where artifactTags.artifactId = alerts.artifactId)`.as('artifactTags'),
    )
    .execute();

  const stored = rows.map(async (row): Promise<StoredAlert> => {
    const { id, kind, change, subject, title, content, link, state, decidedBy } = row;
    const { projectGuid, projectName, artifactGuid, artifactType } = row;
    return {
      alert: {
        id,
        kind,
        change,
        subject,
        title,
        content,
        link,
        state,
        decidedBy,
        before: readList(row.before),
        after: readList(row.after),
        sources: readList(row.sources),
        tags: readList(row.tags).sort(),
        project: projectGuid ? { guid: projectGuid, name: projectName ?? '' } : null,
        seenAt: toIsoTime(row.seenAt),
        createdAt: toIsoTime(row.createdAt),
        ...(await detailsOfMatch(db, row)),
      },
      headline: title,
      artifact: artifactGuid
        ? { guid: artifactGuid, type: artifactType ?? '', tags: readList(row.artifactTags) }
        : null,
    };
  });
  return Promise.all(stored);
}

function narrow(all: AlertQuery, listing: Partial<AlertListing>): AlertQuery {
  const { id, state, kind, tag, project, artifact, start, end, filter } = listing;
  let query = all;
  if (id !== undefined) query = query.where('alerts.id', '=', id);
  if (state) query = query.where('alerts.state', '=', state);
  if (kind) query = query.where('alerts.kind', '=', kind);
  if (project) query = query.where('projects.guid', '=', project);
  if (artifact) query = query.where('artifacts.guid', '=', artifact);
  if (start !== undefined) query = query.where('alerts.createdAt', '>=', start);
  if (end !== undefined) query = query.where('alerts.createdAt', '<=', end);
  if (tag) query = query.where(sql<SqlBool>`exists (select 1 ${TAGGED} and labels.name = ${tag})`);
  if (!filter) return query;
  const columns = [
    'alerts.title',
    'alerts.subject',
    'alerts.before',
    'alerts.after',
    'projects.name',
  ];
  const sought = refang(filter);
  const ofMachine = hasMachineLike('alerts.matchId', sought.toLowerCase(), 'alerts.matchRaise');
  return query.where(({ or }) =>
    or([...columns.map((column) => contains(column, sought)), ofMachine]),
  );
}

export async function listAlerts(
  db: WorkspaceDb,
  reader: Reader,
  listing: Partial<AlertListing> & { size: number },
): Promise<{ total: number; found: StoredAlert[] }> {
  const { sort = 'createdAt', order = 'desc', page = 0, size, subscribed } = listing;
  const visible = visibleAlerts(db, reader);
  const query = narrow(subscribed ? visible.where(isSubscribed(reader)) : visible, listing);
  const total = await countRows(query);
  const sorted = query.orderBy(`alerts.${sort}`, order).orderBy('alerts.id', 'desc');
  return { total, found: await loadAlerts(db, sorted.limit(size).offset(page * size)) };
}
