import { sql } from 'kysely';
import { artifactsToMonitor } from '#server/modules/projects/monitoring.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Watched } from './monitor.ts';
import type { Observation } from './observe.ts';

/** A mark names one result that a monitor has seen. An observation is known if any of its marks is stored. */
export type Marked = Pick<Observation, 'marks'>;

export type Mark = [artifactId: number, mark: string];

export function marksOf({ artifactId }: Watched, observations: Iterable<Marked>): Mark[] {
  return [...observations].flatMap(({ marks }) => marks.map((mark): Mark => [artifactId, mark]));
}

/** Skips those of an artifact that was deleted or switched off meanwhile. */
export async function saveMarks(db: WorkspaceDb, marks: readonly Mark[]): Promise<void> {
  for (const chunk of chunksOf(marks, 2000)) {
    const artifactIds = [...new Set(chunk.map(([artifactId]) => artifactId))];
    const remaining = artifactsToMonitor(db)
      .select('artifacts.id')
      .where(oneOf('artifacts.id', artifactIds));
    await sql`
      insert or ignore into monitorMarks (artifactId, mark)
      select value ->> 0, value ->> 1 from json_each(${JSON.stringify(chunk)})
      where value ->> 0 in ${remaining}`.execute(db);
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
