import { setImmediate as letOthersIn } from 'node:timers/promises';
import { isRestricted, strictestTlp, type Tlp, TLP_LEVELS } from '#contract/terms/intel.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { tlpOfValues } from '#server/modules/intel/indicators/mentions.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import type { Follower } from '#server/store/followers.ts';
import type { Project } from './projects.ts';

const VALUES_A_STEP = 1000;

export type Markings = ReadonlyMap<string, Tlp>;

/**
 * The strictest TLP marking of each value, in the tenant's intelligence or on its artifacts.
 * Unmarked values are left out. Do not call it in a transaction.
 */
export async function markingsOf(
  services: Services,
  tenantId: number,
  values: readonly string[],
): Promise<Markings> {
  const markings = new Map<string, Tlp>();
  for (const chunk of chunksOf([...new Set(values)], VALUES_A_STEP)) {
    const marked = await services.workspace
      .selectFrom('artifacts')
      .crossJoin('projects')
      .whereRef('projects.id', '=', 'artifacts.projectId')
      .select(['query', 'tlp'])
      .where('tenantId', '=', tenantId)
      .where('tlp', 'is not', null)
      .where(oneOf('query', chunk))
      .execute();
    for (const [value, tlp] of await tlpOfValues(services, tenantId, chunk)) {
      markings.set(value, tlp);
    }
    for (const { query, tlp } of marked) {
      const strictest = strictestTlp([tlp, markings.get(query)]);
      if (strictest) markings.set(query, strictest);
    }
    if (values.length > VALUES_A_STEP) await letOthersIn();
  }
  return markings;
}

/** A query of the tenant's artifacts whose marking is stricter than this. */
export function artifactsStricterThan(db: WorkspaceDb, tenantId: number, tlp: Tlp) {
  return db
    .selectFrom('artifacts')
    .crossJoin('projects')
    .whereRef('projects.id', '=', 'artifacts.projectId')
    .where('tenantId', '=', tenantId)
    .where('tlp', 'is not', null)
    .where(oneOf('tlp', TLP_LEVELS.slice(TLP_LEVELS.indexOf(tlp) + 1)));
}

/** Amber and red stay inside the organization, even in a public project. */
export function isWithheld(project: Pick<Project, 'foreign'>, tlp: Tlp | null): boolean {
  return project.foreign && isRestricted(tlp);
}

export async function saveMarkings(
  db: WorkspaceDb,
  artifacts: readonly { id: number; tlp: Tlp | null }[],
): Promise<void> {
  for (const [tlp, alike] of groupBy(artifacts, (artifact) => artifact.tlp)) {
    const ids = alike.map(({ id }) => id);
    await db.updateTable('artifacts').set({ tlp }).where(oneOf('id', ids)).execute();
  }
}

/** Stores markings that arrived after the artifacts did: other organizations' reads filter by them. */
export async function updateMarkings(
  services: Services,
  project: Pick<Project, 'id' | 'tenantId'>,
): Promise<void> {
  const artifacts = await services.workspace
    .selectFrom('artifacts')
    .select(['id', 'query', 'tlp'])
    .where('projectId', '=', project.id)
    .execute();
  const queries = artifacts.map(({ query }) => query);
  const markings = await markingsOf(services, project.tenantId, queries);
  const raised = artifacts.flatMap(({ id, query, tlp: stored }) => {
    const tlp = markings.get(query) ?? null;
    return tlp === stored ? [] : { id, tlp };
  });
  await saveMarkings(services.workspace, raised);
}

export async function updatePublicMarkings(services: Services): Promise<void> {
  const projects = await services.workspace
    .selectFrom('projects')
    .select(['id', 'tenantId'])
    .where((where) => where.and({ visibility: 'public', deleted: 0 }))
    .execute();
  for (const project of projects) await updateMarkings(services, project);
}

export const markingsFollower: Follower = {
  name: 'artifact-markings',
  async follow(services, changes) {
    // Sightings carry no markings, but the change log is kept until every follower has read it.
    for await (const _ of changes);
    await updatePublicMarkings(services);
  },
};
