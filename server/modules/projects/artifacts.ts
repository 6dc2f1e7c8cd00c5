import { type RawBuilder, type Selectable, sql, type SqlBool } from 'kysely';
import { readArtifact } from '#contract/terms/artifacts.ts';
import { isRestricted, TLP_LEVELS } from '#contract/terms/intel.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { type Batched, loadInBatches } from '#server/platform/batches.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { AppError } from '#server/platform/errors.ts';
import { isWithheld } from './markings.ts';
import { creditOf, listProjects, type Project } from './projects.ts';

export type StoredArtifact = Selectable<WorkspaceTables['artifacts']>;

export interface Artifact extends StoredArtifact {
  project: Project;
}

/** The condition on `artifacts` for those of these projects that their reader may see. */
export function readableIn(projects: readonly Project[]): RawBuilder<SqlBool> {
  const inAny = (chosen: readonly Project[]) =>
    oneOf(
      'artifacts.projectId',
      chosen.map(({ id }) => id),
    );
  const foreign = projects.filter((project) => project.foreign);
  if (foreign.length === 0) return inAny(projects);
  const isMarked = oneOf('artifacts.tlp', TLP_LEVELS.filter(isRestricted));
  return sql`(${inAny(projects)} and (${inAny(foreign)} and ${isMarked}) is not true)`;
}

/** Joins artifacts to their projects, and leaves out those that the reader may not see. */
export function withProjects(
  rows: readonly StoredArtifact[],
  projects: readonly Project[],
): Artifact[] {
  const byId = new Map(projects.map((project) => [project.id, project]));
  return rows.flatMap((row) => {
    const project = byId.get(row.projectId);
    if (!project || isWithheld(project, row.tlp)) return [];
    // The page on which a value was found may be a restricted report, or another value's lookup.
    const foundOn = project.foreign ? { context: '', origin: '' } : {};
    return { ...row, ...foundOn, project, creator: creditOf(project, row.creator) };
  });
}

/** Reads many artifacts at once, and returns a way to get each. It throws for a hidden one. */
export async function loadArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  guids: readonly string[],
): Promise<(guid: string) => Artifact> {
  const rows = await db.selectFrom('artifacts').selectAll().where(oneOf('guid', guids)).execute();
  const ids = [...new Set(rows.map(({ projectId }) => projectId))];
  const visible = withProjects(rows, await listProjects(db, caller, { ids }));
  const byGuid = new Map(visible.map((artifact) => [artifact.guid, artifact]));
  return (guid) => {
    const artifact = byGuid.get(guid);
    if (!artifact) throw new AppError('not_found', `No artifact has the ID ${guid}.`);
    return artifact;
  };
}

/** How a text may be stored: as it is, or in the normal form of the value that it spells. */
export function spellingsOf(text: string): string[] {
  const read = readArtifact(text);
  return 'query' in read ? [text.trim(), read.query] : [text.trim()];
}

export interface ArtifactFilter {
  query?: string;
  type?: Artifact['type'];
  creator?: string;
  monitored?: true;
  page?: number;
  size?: number;
}

export function matchingArtifacts(
  db: WorkspaceDb,
  projects: readonly Project[],
  { query, type, creator, monitored }: ArtifactFilter = {},
) {
  const searched = creator ? projects.filter(({ foreign }) => !foreign) : projects;
  let rows = db.selectFrom('artifacts').selectAll().where(readableIn(searched));
  if (query !== undefined) rows = rows.where('query', 'in', spellingsOf(query));
  if (type) rows = rows.where('type', '=', type);
  if (creator) rows = rows.where('creator', '=', creator.toLowerCase());
  if (monitored) rows = rows.where('monitoredBy', 'is not', null);
  return rows;
}

/** The artifacts of these projects, oldest first. */
export async function listArtifacts(
  db: WorkspaceDb,
  projects: readonly Project[],
  { page = 0, size, ...filter }: ArtifactFilter = {},
): Promise<Artifact[]> {
  let rows = matchingArtifacts(db, projects, filter);
  if (size) {
    rows = rows
      .orderBy('id')
      .limit(size)
      .offset(page * size);
  }
  // Sorted here, or SQLite would pass over the index that finds a query for one that gives the order.
  return withProjects(await rows.execute(), projects).toSorted((a, b) => a.id - b.id);
}

/** As `listArtifacts`, for a list of any length. Only the ids are in memory together. */
export async function streamArtifacts(
  db: WorkspaceDb,
  projects: readonly Project[],
  filter: ArtifactFilter = {},
): Promise<Batched<Artifact>> {
  if (filter.size) return listArtifacts(db, projects, filter);
  const found = await matchingArtifacts(db, projects, filter).clearSelect().select('id').execute();
  return loadInBatches(
    found.map(({ id }) => id).sort((a, b) => a - b),
    async (ids) => {
      const rows = db.selectFrom('artifacts').selectAll().where(oneOf('id', ids)).orderBy('id');
      return withProjects(await rows.execute(), projects);
    },
  );
}
