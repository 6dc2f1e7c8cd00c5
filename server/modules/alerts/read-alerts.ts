import { type Expression, type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { toIsoTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { isOwnedBy } from '#server/modules/attack-surface/owners/owners.ts';
import { hasMachineLike } from '#server/modules/intel/matches/machines.ts';
import {
  artifactIdOf,
  type ArtifactReference,
  describeArtifacts,
  describeProjects,
  projectIdOf,
  projectIdsNamedLike,
  readableProjectIds,
  subscribedProjectIds,
  unrestrictedProjectIds,
} from '#server/modules/projects/references.ts';
import { labelField } from '#server/modules/workspace/labels.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { detailsOfMatch } from './match-details.ts';
import { readList } from './tables.ts';

export type Reader = Pick<Caller, 'tenantId' | 'userId'>;
export type AlertListing = Parsed<'GET /api/v1/alerts'>;

/** The tallies have the columns that say who sees an alert, so they can stand in for the alerts. */
type Table = 'alerts' | 'alertTallies as alerts';

function alertsOf(db: WorkspaceDb, tenantId: number, table: Table = 'alerts') {
  return db.selectFrom(table as 'alerts').where('alerts.tenantId', '=', tenantId);
}
export type AlertQuery = ReturnType<typeof alertsOf>;

/** An alert of one of these projects, or of the whole workspace. */
function isWithin(projectIds: Expression<unknown>): RawBuilder<SqlBool> {
  return sql`(alerts.projectId is null or alerts.projectId in ${projectIds})`;
}

/** Every read for a person goes through it. Another tenant may read a public project, but not its alerts. */
export function visibleAlerts(db: WorkspaceDb, reader: Reader, table?: Table): AlertQuery {
  return alertsOf(db, reader.tenantId, table).where(isWithin(readableProjectIds(db, reader)));
}

/** Leaves out projects that the reader does not follow, and the fixes of other owners. */
export function subscribedAlerts(db: WorkspaceDb, reader: Reader, table?: Table): AlertQuery {
  const isTheirs = isOwnedBy(db, 'alerts.subject', reader.userId);
  return visibleAlerts(db, reader, table)
    .where(isWithin(subscribedProjectIds(db, reader.userId)))
    .where((where) => where('alerts.kind', '!=', 'fix').or(isTheirs));
}

/** Those that every member of the tenant may read. */
export function unrestrictedAlerts(db: WorkspaceDb, tenantId: number): AlertQuery {
  return alertsOf(db, tenantId).where(isWithin(unrestrictedProjectIds(db, tenantId)));
}

const TAG_NAME = labelField('name', 'alertTags.labelId');
const TAGGED = sql`from alertTags where alertId = alerts.id`;

export interface StoredAlert {
  alert: Alert;
  /** Its title as stored, which names no machine of ours. */
  headline: string;
  /** Of a monitor's alert. */
  artifact: ArtifactReference | null;
}

export async function loadAlerts(services: Services, query: AlertQuery): Promise<StoredAlert[]> {
  const db = services.workspace;
  const rows = await query
    .selectAll('alerts')
    .select(sql<string>`(select json_group_array(${TAG_NAME}) ${TAGGED})`.as('tags'))
    .execute();
  const projectIds = rows.flatMap(({ projectId }) => projectId ?? []);
  const artifactIds = rows.flatMap(({ artifactId }) => artifactId ?? []);
  const projects = await describeProjects(db, projectIds);
  const artifacts = await describeArtifacts(db, artifactIds);

  const stored = rows.map(async (row): Promise<StoredAlert> => {
    const { id, kind, change, subject, title, content, link, state, decidedBy } = row;
    const { removedArtifact: guid, removedArtifactType: type } = row;
    const removed = guid && type ? { guid, type, tags: [] } : null;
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
        project: projects.get(row.projectId) ?? null,
        seenAt: toIsoTime(row.seenAt),
        createdAt: toIsoTime(row.createdAt),
        ...(await detailsOfMatch(services, row)),
      },
      headline: title,
      artifact: artifacts.get(row.artifactId) ?? removed,
    };
  });
  return Promise.all(stored);
}

function narrow(db: WorkspaceDb, all: AlertQuery, listing: Partial<AlertListing>): AlertQuery {
  const { id, state, kind, tag, project, artifact, start, end, filter } = listing;
  let query = all;
  if (id !== undefined) query = query.where('alerts.id', '=', id);
  if (state) query = query.where('alerts.state', '=', state);
  if (listing.exceptKind) query = query.where('alerts.kind', '!=', listing.exceptKind);
  if (kind) query = query.where('alerts.kind', '=', kind);
  if (project) query = query.where('alerts.projectId', 'in', projectIdOf(db, project));
  if (artifact) {
    query = query.where((where) =>
      where('alerts.artifactId', 'in', artifactIdOf(db, artifact)).or(
        'alerts.removedArtifact',
        '=',
        artifact,
      ),
    );
  }
  if (start !== undefined) query = query.where('alerts.createdAt', '>=', start);
  if (end !== undefined) query = query.where('alerts.createdAt', '<=', end);
  if (tag) query = query.where(sql<SqlBool>`exists (select 1 ${TAGGED} and ${TAG_NAME} = ${tag})`);
  if (!filter) return query;
  const columns = ['alerts.title', 'alerts.subject', 'alerts.before', 'alerts.after'];
  const sought = refang(filter);
  const ofMachine = hasMachineLike('alerts.matchId', sought, 'alerts.matchRaise');
  return query.where((where) =>
    where.or([
      ...columns.map((column) => contains(column, sought)),
      where('alerts.projectId', 'in', projectIdsNamedLike(db, sought)),
      ofMachine,
    ]),
  );
}

function isTallied({ id, tag, artifact, start, end, filter }: Partial<AlertListing>): boolean {
  return [id, tag, artifact, start, end, filter].every((given) => given === undefined);
}

async function sumTallies(tallies: AlertQuery): Promise<number> {
  const sum = tallies.select(sql<number>`total(alerts.total)`.as('total'));
  return (await sum.executeTakeFirstOrThrow()).total;
}

export async function listAlerts(
  services: Services,
  reader: Reader,
  listing: Partial<AlertListing> & { size: number },
): Promise<{ total: number; found: StoredAlert[] }> {
  const { sort = 'createdAt', order = 'desc', page = 0, size, subscribed } = listing;
  const db = services.workspace;
  const alertsFor = subscribed ? subscribedAlerts : visibleAlerts;
  const query = narrow(db, alertsFor(db, reader), listing);
  const total = isTallied(listing)
    ? await sumTallies(narrow(db, alertsFor(db, reader, 'alertTallies as alerts'), listing))
    : await countRows(query);
  const sorted = query.orderBy(`alerts.${sort}`, order).orderBy('alerts.id', 'desc');
  return { total, found: await loadAlerts(services, sorted.limit(size).offset(page * size)) };
}
