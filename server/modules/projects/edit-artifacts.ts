import type { TagChange } from '#server/modules/lookup/judgements.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { describeTagChange } from './activity.ts';
import { type Tagging, writeArtifactTags } from './artifact-tags.ts';
import { type Artifact, loadArtifacts, spellingsOf } from './artifacts.ts';
import { projectAllowance } from './holdings.ts';
import { admitMonitor, saveMonitors } from './monitoring.ts';
import { attemptEach, noteArtifacts, type Outcome, successes } from './outcomes.ts';
import { checkOpen } from './projects.ts';

// Call each of these in a transaction.

type ArtifactChange = Parsed<'POST /pt/v2/artifact'>;

/** Clients may send a whole record back, so the query and type that it has already are let by. */
function checkIdentity(artifact: Artifact, { query, type }: ArtifactChange): void {
  const isOtherQuery = query !== undefined && !spellingsOf(query).includes(artifact.query);
  if (!isOtherQuery && (type ?? artifact.type) === artifact.type) return;
  const field = isOtherQuery ? 'query' : 'type';
  const advice = 'Delete the artifact and add a new one.';
  throw invalid(`The ${field} of "${artifact.query}" cannot be changed. ${advice}`, field);
}

/** Each change succeeds or fails by itself. */
export async function changeArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  changes: readonly Outcome<ArtifactChange>[],
): Promise<Outcome<Artifact>[]> {
  const guids = successes(changes).map(({ artifact }) => artifact);
  const artifactOf = await loadArtifacts(db, caller, guids);
  const allowance = await projectAllowance(db, caller);
  const switched = new Set<Artifact>();
  const taggings = new Map<Artifact, Tagging>();

  const outcomes = attemptEach(changes, (change) => {
    const artifact = artifactOf(change.artifact);
    checkOpen(caller, artifact.project);
    checkIdentity(artifact, change);
    if (change.monitor === (artifact.monitoredBy === null)) {
      if (change.monitor) admitMonitor(allowance, artifact);
      artifact.monitoredBy = change.monitor ? caller.userId : null;
      switched.add(artifact);
    }
    if (change.tags) taggings.set(artifact, { artifact, tags: change.tags });
    return artifact;
  });

  await saveMonitors(db, caller, switched);
  await writeArtifactTags(db, caller, 'replace', [...taggings.values()]);
  const summarise = (names: string): string => `Set the tags of ${names}`;
  await noteArtifacts(db, caller, [...taggings.keys()], 'artifact.tag', summarise);
  return outcomes;
}

/** All of the artifacts, or none. */
export async function tagArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  guids: readonly string[],
  change: TagChange,
  tags: readonly string[],
): Promise<Artifact[]> {
  const artifacts = [...new Set(guids)].map(await loadArtifacts(db, caller, guids));
  for (const { project } of artifacts) checkOpen(caller, project);
  const taggings = artifacts.map((artifact) => ({ artifact, tags }));
  await writeArtifactTags(db, caller, change, taggings);
  const summarise = (names: string): string => `${describeTagChange(change, tags)} on ${names}`;
  await noteArtifacts(db, caller, artifacts, 'artifact.tag', summarise);
  return artifacts;
}

/** Those of the artifacts that the caller may delete, and why not for each of the others. */
export async function deletableArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  guids: readonly string[],
): Promise<Outcome<Artifact>[]> {
  const artifactOf = await loadArtifacts(db, caller, guids);
  return attemptEach(guids, (guid) => {
    const artifact = artifactOf(guid);
    checkOpen(caller, artifact.project);
    return artifact;
  });
}

export async function deleteArtifacts(
  db: WorkspaceDb,
  caller: Caller,
  artifacts: readonly Artifact[],
): Promise<void> {
  const ids = artifacts.map(({ id }) => id);
  await db.deleteFrom('artifacts').where(oneOf('id', ids)).execute();
  const summarise = (names: string): string => `Removed ${names}`;
  await noteArtifacts(db, caller, [...new Set(artifacts)], 'artifact.delete', summarise);
}
