import { type RawBuilder, sql } from 'kysely';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { valuesClassifiedAs } from '#server/modules/lookup/classified.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { contains, countRows, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { type Artifact, readableIn, spellingsOf, withProjects } from './artifacts.ts';
import type { Project } from './projects.ts';

type PageQuery = Omit<Parsed<'GET /api/v1/projects/:project/artifacts'>, 'project'>;

/** The name that the caller is shown, since even an order would tell of a hidden one. */
function shownCreator(projects: readonly Project[]): RawBuilder<unknown> {
  const theirs = projects.filter(({ foreign }) => foreign);
  const cases = [...groupBy(theirs, ({ organization }) => organization)].map(([name, held]) => {
    const ids = held.map(({ id }) => id);
    return sql`when ${oneOf('projectId', ids)} then ${name}`;
  });
  return cases.length === 0 ? sql`creator` : sql`case ${sql.join(cases, sql` `)} else creator end`;
}

/** Ids rise with time, and settle ties so that pages never overlap. */
function orderingOf(sort: PageQuery['sort'], projects: readonly Project[]): RawBuilder<unknown>[] {
  const terms = {
    created: [],
    query: [sql`query`, sql`type`],
    type: [sql`type`],
    creator: [shownCreator(projects)],
    monitor: [sql`(monitoredBy is not null)`],
  };
  return [...terms[sort], sql`id`];
}

export async function pageOfArtifacts(
  services: Services,
  caller: Caller,
  projects: readonly Project[],
  { page, size, sort, order, filter, type, classification, monitor, tag }: PageQuery,
): Promise<{ total: number; artifacts: Artifact[] }> {
  const db = services.workspace;
  const projectIds = projects.map(({ id }) => id);
  const inProjects = oneOf('projectId', projectIds);
  let all = db.selectFrom('artifacts').where(readableIn(projects));
  if (filter) {
    const spellings = new Set(spellingsOf(filter));
    all = all.where(({ or }) => or([...spellings].map((text) => contains('query', text))));
  }
  if (type?.length) all = all.where('type', 'in', type);
  if (monitor !== undefined) all = all.where('monitoredBy', monitor ? 'is not' : 'is', null);
  if (tag) {
    const tagged = db.selectFrom('artifactTags').select('artifactId').where(inProjects);
    all = all.where('id', 'in', tagged.where('tag', '=', tag));
  }
  if (classification) {
    const isNone = classification === 'none';
    const wanted = isNone ? CLASSIFICATIONS : [classification];
    const values = await valuesClassifiedAs(services, caller.tenantId, wanted);
    all = all.where('query', isNone ? 'not in' : 'in', values);
  }

  const total = await countRows(all);
  const ordering = orderingOf(sort, projects).map((term) => sql`${term} ${sql.raw(order)}`);
  // Sorting ids alone is several times quicker than sorting whole rows.
  const chosen = await all
    .select('id')
    .orderBy(sql.join(ordering))
    .limit(size)
    .offset(page * size)
    .execute();
  const ids = chosen.map(({ id }) => id);
  const rows = db.selectFrom('artifacts').selectAll().where(oneOf('id', ids));
  return {
    total,
    artifacts: withProjects(await rows.orderBy(sql.join(ordering)).execute(), projects),
  };
}

export async function artifactTagsOf(db: WorkspaceDb, project: Project): Promise<string[]> {
  let rows = db.selectFrom('artifactTags').select('tag').where('projectId', '=', project.id);
  if (project.foreign) {
    const readable = db
      .selectFrom('artifacts')
      .select('id')
      .where(readableIn([project]));
    rows = rows.where('artifactId', 'in', readable);
  }
  return (await rows.distinct().orderBy('tag').execute()).map(({ tag }) => tag);
}
