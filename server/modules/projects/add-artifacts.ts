import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { isOwnPath } from '#contract/own-path.ts';
import { readArtifact, type TypedQuery } from '#contract/terms/artifacts.ts';
import { strictestTlp } from '#contract/terms/intel.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { writeArtifactTags } from './artifact-tags.ts';
import { type Artifact, withProjects } from './artifacts.ts';
import { projectAllowance } from './holdings.ts';
import { markingsOf, saveMarkings } from './markings.ts';
import { admitMonitor, saveMonitors, subscribeToMonitors } from './monitoring.ts';
import { attemptEach, noteArtifacts, type Outcome, successes } from './outcomes.ts';
import { checkOpen, listProjects, type Project } from './projects.ts';

export type NewArtifact = Parsed<'PUT /pt/v2/artifact'>;
type Checked = Omit<NewArtifact, 'project' | 'type'> & TypedQuery & { project: Project };

const keyOf = ({ project, type, query }: TypedQuery & { project: Project }): string =>
  `${project.id} ${type} ${query}`;

async function check(
  db: WorkspaceDb,
  caller: Caller,
  items: readonly Outcome<NewArtifact>[],
): Promise<Outcome<Checked>[]> {
  const guids = [...new Set(successes(items).map(({ project }) => project))];
  const visible = await listProjects(db, caller, { guids });
  const projects = new Map(visible.map((project) => [project.guid, project]));
  return attemptEach(items, (item) => {
    const project = projects.get(item.project);
    if (!project) throw notFound(`The project ${item.project}`);
    checkOpen(caller, project);
    const read = readArtifact(item.query, item.type);
    if ('problem' in read) throw invalid(`${read.problem}.`, 'query');
    return { ...item, ...read, project, origin: isOwnPath(item.origin) ? item.origin : '' };
  });
}

async function loadExisting(db: WorkspaceDb, items: Checked[]): Promise<Map<string, Artifact>> {
  const projects = [...new Set(items.map(({ project }) => project))];
  const [ids, queries] = [projects.map(({ id }) => id), items.map(({ query }) => query)];
  const rows = await db
    .selectFrom('artifacts')
    .selectAll()
    .where(oneOf('projectId', ids))
    .where(oneOf('query', queries))
    .execute();
  return new Map(withProjects(rows, projects).map((artifact) => [keyOf(artifact), artifact]));
}

/** Fills in each artifact's id. */
async function insert(db: WorkspaceDb, caller: Caller, fresh: readonly Artifact[]): Promise<void> {
  const given = fresh.map(({ guid, projectId, type, query, context, origin, createdAt }) => [
    guid,
    projectId,
    type,
    query,
    context,
    origin,
    createdAt,
  ]);
  await sql`
    insert into artifacts (guid, projectId, type, query, context, origin, createdAt, creator)
    select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5,
      value ->> 6, ${caller.username}
    from json_each(${JSON.stringify(given)})`.execute(db);
  const guids = fresh.map(({ guid }) => guid);
  const rows = db.selectFrom('artifacts').select(['guid', 'id']).where(oneOf('guid', guids));
  const ids = new Map((await rows.execute()).map(({ guid, id }) => [guid, id]));
  for (const artifact of fresh) artifact.id = ids.get(artifact.guid) ?? 0;
}

function draft(caller: Caller, { project, type, query, context, origin }: Checked): Artifact {
  return {
    id: 0,
    guid: randomUUID(),
    project,
    projectId: project.id,
    type,
    query,
    context,
    origin,
    tlp: null,
    monitoredBy: null,
    creator: caller.username,
    createdAt: Date.now(),
  };
}

/** Raises each item's marking to the one that its value is known by. Not in a transaction. */
export async function withKnownMarkings(
  services: Services,
  { tenantId }: Caller,
  items: readonly Outcome<NewArtifact>[],
): Promise<Outcome<NewArtifact>[]> {
  const named = attemptEach(items, (item) => {
    const read = readArtifact(item.query, item.type);
    return { item, query: 'query' in read ? read.query : item.query };
  });
  const queries = successes(named).map(({ query }) => query);
  const markings = await markingsOf(services, tenantId, queries);
  return attemptEach(named, ({ item, query }) => ({
    ...item,
    tlp: strictestTlp([item.tlp, markings.get(query)]) ?? undefined,
  }));
}

/**
 * Each item succeeds or fails by itself. An artifact that its project holds already keeps its
 * guid and its history, and gains the tags and a stricter marking. Call it in a transaction.
 */
export async function addArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  items: readonly Outcome<NewArtifact>[],
): Promise<Outcome<Artifact & { isNew: boolean }>[]> {
  const checked = await check(db, caller, items);
  const known = await loadExisting(db, successes(checked));
  const allowance = await projectAllowance(db, caller);
  const fresh: Artifact[] = [];
  const switched: Artifact[] = [];
  const marked: Artifact[] = [];
  const monitored: Artifact[] = [];

  const taggings = attemptEach(checked, (item) => {
    const artifact = known.get(keyOf(item)) ?? draft(caller, item);
    if (item.monitor && artifact.monitoredBy === null) {
      admitMonitor(allowance, artifact);
      artifact.monitoredBy = caller.userId;
      switched.push(artifact);
    }
    const tlp = strictestTlp([artifact.tlp, item.tlp]);
    if (tlp !== artifact.tlp) marked.push(Object.assign(artifact, { tlp }));
    if (item.monitor) monitored.push(artifact);
    if (!known.has(keyOf(item))) fresh.push(artifact);
    known.set(keyOf(item), artifact);
    return { artifact, tags: item.tags };
  });

  await insert(db, caller, fresh);
  await saveMarkings(db, marked);
  await writeArtifactTags(db, caller, 'add', successes(taggings));
  await noteArtifacts(db, caller, fresh, 'artifact.add', (names) => `Added ${names}`);
  const added = new Set(fresh);
  const retagged = successes(taggings).flatMap(({ artifact, tags }) =>
    tags.length > 0 && !added.has(artifact) ? artifact : [],
  );
  await noteArtifacts(db, caller, retagged, 'artifact.tag', (names) => `Added tags to ${names}`);
  await saveMonitors(db, caller, switched);
  await subscribeToMonitors(db, caller, monitored);
  return attemptEach(taggings, ({ artifact }) =>
    Object.assign(artifact, { isNew: added.has(artifact) }),
  );
}
