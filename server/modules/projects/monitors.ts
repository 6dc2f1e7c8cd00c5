import { isMonitorable } from '#contract/terms/artifacts.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { addArtifacts } from './add-artifacts.ts';
import { loadArtifactTags } from './artifact-tags.ts';
import { listArtifacts } from './artifacts.ts';
import { changeArtifacts } from './edit-artifacts.ts';
import { createProject } from './edit-projects.ts';
import { subscribeToMonitors } from './monitoring.ts';
import { onlyOutcome } from './outcomes.ts';
import { listProjects, type Project } from './projects.ts';

const DEFAULT_PROJECT = 'Monitors';

/** Archived projects monitor nothing, and another organization's monitors are its own. */
async function watchingProjects(db: WorkspaceDb, caller: Caller): Promise<Project[]> {
  const projects = await listProjects(db, caller, { organization: caller.tenantName });
  return projects.filter(({ active }) => active);
}

export async function isMonitored(
  db: WorkspaceDb,
  caller: Caller,
  query: string,
): Promise<boolean> {
  const held = await listArtifacts(db, await watchingProjects(db, caller), { query });
  return held.some(({ monitoredBy }) => monitoredBy !== null);
}

export async function listMonitors(
  services: Services,
  caller: Caller,
): Promise<{ focus: string; tags: string[] }[]> {
  const db = services.workspace;
  const projects = await watchingProjects(db, caller);
  const artifacts = await listArtifacts(db, projects, { monitored: true });
  const tagsOf = await loadArtifactTags(db, artifacts);
  return [...groupBy(artifacts, ({ query }) => query)].map(([focus, alike]) => {
    const tags = alike.flatMap(({ id }) => tagsOf(id));
    return { focus, tags: [...new Set(tags.map(({ tag }) => tag))] };
  });
}

async function defaultProject(db: WorkspaceDb, caller: Caller, ours: Project[]): Promise<Project> {
  const known = ours.find((each) => each.name === DEFAULT_PROJECT && each.visibility === 'private');
  if (known) return known;
  return createProject(db, caller, {
    name: DEFAULT_PROJECT,
    description: 'Values that are monitored for their own sake, outside any investigation.',
    visibility: 'private',
    featured: false,
    tags: [],
  });
}

/** Switches the value in every project that holds it. Call it in a transaction. */
export async function setMonitored(
  db: WorkspaceDb,
  caller: Caller,
  query: string,
  monitor: boolean,
): Promise<void> {
  const projects = await watchingProjects(db, caller);
  const held = await listArtifacts(db, projects, { query });
  const switchable = held.filter(({ type }) => isMonitorable(type));
  if (switchable.length === 0 && monitor) {
    const { guid } = await defaultProject(db, caller, projects);
    const item = { project: guid, query, monitor, tags: [], context: '', origin: '' };
    onlyOutcome(await addArtifacts(db, caller, [item]));
    return;
  }
  const changes = switchable.map(({ guid }) => ({ artifact: guid, monitor }));
  for (const outcome of await changeArtifacts(db, caller, changes)) onlyOutcome([outcome]);
  // A colleague may be monitoring it already, and then nothing was switched.
  if (monitor) await subscribeToMonitors(db, caller, switchable);
}
