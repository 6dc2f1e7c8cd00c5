import type { Insertable, Selectable } from 'kysely';
import type { GraphSummary, SavedGraph } from '#contract/routes/lookup/graph.ts';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { toIsoTime } from '#contract/time.ts';
import { noteActivity } from '#server/modules/projects/activity.ts';
import { isWithheld, markingsOf } from '#server/modules/projects/markings.ts';
import { creditOf, type Project } from '#server/modules/projects/projects.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { checkUnchanged, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { Services } from '#server/platform/services.ts';

type Graphs = WorkspaceTables['graphs'];

interface Content {
  name: string;
  nodes: PlacedNode[];
  start?: number;
  end?: number;
  tlp?: Tlp | null;
}

function toRecord(project: Project, row: Selectable<Graphs>): SavedGraph {
  return {
    ...row,
    savedBy: creditOf(project, row.savedBy),
    nodes: JSON.parse(row.nodes) as PlacedNode[],
    start: isoOrNull(row.startAt),
    end: isoOrNull(row.endAt),
    saved: toIsoTime(row.savedAt),
  };
}

function toRow(caller: Caller, project: Project, content: Content): Insertable<Graphs> {
  return {
    projectId: project.id,
    name: content.name,
    nodes: JSON.stringify(content.nodes),
    startAt: content.start ?? null,
    endAt: content.end ?? null,
    tlp: content.tlp ?? null,
    savedBy: caller.username,
    savedAt: Date.now(),
  };
}

/** Raises a graph's marking to the strictest of its nodes'. Not in a transaction. */
export async function withMarking<Graph extends Pick<Content, 'nodes' | 'tlp'>>(
  services: Services,
  tenantId: number,
  graph: Graph,
): Promise<Graph & { tlp: Tlp | null }> {
  const values = graph.nodes.map(({ value }) => value);
  const markings = await markingsOf(services, tenantId, values);
  return { ...graph, tlp: strictestTlp([graph.tlp, ...markings.values()]) };
}

export async function listGraphs(services: Services, project: Project): Promise<GraphSummary[]> {
  const graphs = services.workspace
    .selectFrom('graphs')
    .selectAll()
    .where('projectId', '=', project.id);
  const listed: GraphSummary[] = [];
  for (const row of await graphs.orderBy('savedAt', 'desc').execute()) {
    const { nodes, ...graph } = await withMarking(
      services,
      project.tenantId,
      toRecord(project, row),
    );
    if (!isWithheld(project, graph.tlp)) listed.push({ ...graph, size: nodes.length });
  }
  return listed;
}

async function findGraph(db: WorkspaceDb, project: Project, id: number): Promise<SavedGraph> {
  const row = await db
    .selectFrom('graphs')
    .selectAll()
    .where((where) => where.and({ id, projectId: project.id }))
    .executeTakeFirst();
  if (!row) throw notFound(`Graph ${id}`);
  return toRecord(project, row);
}

export async function readGraph(
  services: Services,
  project: Project,
  id: number,
): Promise<SavedGraph> {
  const stored = await findGraph(services.workspace, project, id);
  const graph = await withMarking(services, project.tenantId, stored);
  if (isWithheld(project, graph.tlp)) throw notFound(`Graph ${id}`);
  return graph;
}

export async function createGraph(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  content: Content,
): Promise<SavedGraph> {
  const row = await db
    .insertInto('graphs')
    .values(toRow(caller, project, content))
    .returningAll()
    .executeTakeFirstOrThrow();
  await noteActivity(db, caller, project, 'graph.save', `Saved the graph ${content.name}`);
  return toRecord(project, row);
}

export async function replaceGraph(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  { id, version, ...content }: Content & { id: number; version: number },
): Promise<SavedGraph> {
  const stored = await findGraph(db, project, id);
  checkUnchanged('The graph', { version: stored.version }, { version });
  const tlp = strictestTlp([stored.tlp, content.tlp]);
  const row = { ...toRow(caller, project, content), tlp, version: version + 1 };
  await db.updateTable('graphs').set(row).where('id', '=', id).execute();
  await noteActivity(db, caller, project, 'graph.save', `Changed the graph ${content.name}`);
  return findGraph(db, project, id);
}

export async function deleteGraph(
  db: WorkspaceDb,
  caller: Caller,
  project: Project,
  id: number,
): Promise<void> {
  const { name } = await findGraph(db, project, id);
  await db.deleteFrom('graphs').where('id', '=', id).execute();
  await noteActivity(db, caller, project, 'graph.delete', `Deleted the graph ${name}`);
}
