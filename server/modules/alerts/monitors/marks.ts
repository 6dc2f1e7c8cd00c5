import { sql } from 'kysely';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Watched } from './monitor.ts';
import type { Observation } from './observe.ts';

/** It is known if any of its marks is. */
export type Marked = Pick<Observation, 'marks'>;

export type Mark = [artifactId: number, mark: string];

export function marksOf({ artifactId }: Watched, observations: Iterable<Marked>): Mark[] {
  return [...observations].flatMap(({ marks }) => marks.map((mark): Mark => [artifactId, mark]));
}

/** Skips those of an artifact that has been deleted meanwhile. */
export async function saveMarks(db: WorkspaceDb, marks: readonly Mark[]): Promise<void> {
  for (const chunk of chunksOf(marks, 2000)) {
    await sql`
      insert or ignore into monitorMarks (artifactId, mark)
      select artifacts.id, given.value ->> 1
      from json_each(${JSON.stringify(chunk)}) as given
      cross join artifacts on artifacts.id = given.value ->> 0`.execute(db);
  }
}

export async function loadMarks(
  db: WorkspaceDb,
  artifactIds: readonly number[],
): Promise<(artifactId: number, observation: Marked) => boolean> {
  const query = db.selectFrom('monitorMarks').selectAll().where(oneOf('artifactId', artifactIds));
  const known = new Set((await query.execute()).map((row) => `${row.artifactId} ${row.mark}`));
  return (artifactId, { marks }) => marks.some((mark) => known.has(`${artifactId} ${mark}`));
}
