import { sql } from 'kysely';
import { groupBy } from '#server/lib/group-by.ts';
import type { TagChange, ValueTag } from '#server/modules/lookup/judgements.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { bit, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { StoredArtifact } from './artifacts.ts';

export interface Tagging {
  artifact: StoredArtifact;
  tags: readonly string[];
}

export async function loadArtifactTags(
  db: WorkspaceDb,
  artifacts: readonly StoredArtifact[],
): Promise<(artifactId: number) => ValueTag[]> {
  const ids = artifacts.map(({ id }) => id);
  const rows = await db
    .selectFrom('artifactTags')
    .selectAll()
    .where(oneOf('artifactId', ids))
    .orderBy('artifactId')
    .orderBy('tag')
    .execute();
  const tags = groupBy(rows, ({ artifactId }) => artifactId);
  return (artifactId) => tags.get(artifactId) ?? [];
}

/** A row a tag, so that two people who add tags at once both keep theirs. */
export async function writeArtifactTags(
  db: WorkspaceDb,
  actor: Actor,
  change: TagChange,
  taggings: readonly Tagging[],
): Promise<void> {
  const ids = taggings.map(({ artifact }) => artifact.id);
  const given = JSON.stringify(
    taggings.flatMap(({ artifact, tags }) =>
      tags.map((tag) => [artifact.id, tag, artifact.projectId]),
    ),
  );
  if (change !== 'add') {
    const isGiven = sql`(artifactId, tag) in (select value ->> 0, value ->> 1 from json_each(${given}))`;
    await db
      .deleteFrom('artifactTags')
      .where(oneOf('artifactId', ids))
      .where(sql<boolean>`(${isGiven}) is ${bit(change === 'remove')}`)
      .execute();
  }
  if (change === 'remove') return;
  await sql`
    insert or ignore into artifactTags (artifactId, tag, projectId, creator, createdAt)
    select value ->> 0, value ->> 1, value ->> 2, ${actor.username}, ${Date.now()}
    from json_each(${given})`.execute(db);
}
