import type { Insertable, Selectable } from 'kysely';
import type { GraphSummary, SavedGraph } from '#contract/routes/lookup/graph.ts';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { toIsoTime } from '#contract/time.ts';
import { noteActivity } from '#server/modules/projects/activity.ts';
import { creditOf, type Project } from '#server/modules/projects/projects.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { conflict, notFound } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';

type Graphs = WorkspaceTables['graphs'];

interface Content {
  name: string;
  nodes: PlacedNode[];
  start?: number;
  end?: number;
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
    savedBy: caller.username,
    savedAt: Date.now(),
  };
}

export async function listGraphs(db: WorkspaceDb, project: Project): Promise<GraphSummary[]> {
  const graphs = db.selectFrom('graphs').selectAll().where('projectId', '=', project.id);
  const rows = await graphs.orderBy('savedAt', 'desc').execute();
  return rows
    .map((row) => toRecord(project, row))
    .map(({ nodes, ...graph }) => ({ ...graph, size: nodes.length }));
}

export async function findGraph(
  db: WorkspaceDb,
  project: Project,
  id: number,
): Promise<SavedGraph> {
  const row = await db
    .selectFrom('graphs')
    .selectAll()
    .where((where) => where.and({ id, projectId: project.id }))
    .executeTakeFirst();
  if (!row) throw notFound(`Graph ${id}`);
  return toRecord(project, row);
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
  if (stored.version !== version) {
    throw conflict(
      `${stored.savedBy} has saved this graph since you opened it. Save a copy to keep both.`,
    );
  }
  const row = { ...toRow(caller, project, content), version: version + 1 };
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
