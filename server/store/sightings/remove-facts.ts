import { sql, type SqlBool } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Engine } from './engine.ts';
import { lowerTotals, reviseSource } from './remove.ts';
import type { SightingsDb } from './schema.ts';

/** Deletes distinct facts that a source holds, in every month. Call it inside a write. */
export async function removeFacts(
  engine: Engine,
  db: SightingsDb,
  source: number,
  facts: readonly Fact[],
): Promise<number> {
  for (const chunk of chunksOf(facts)) {
    const rows = chunk.map(
      ({ subject, kind, attribute, value }) => sql`(${subject}, ${kind}, ${attribute}, ${value})`,
    );
    await db
      .deleteFrom('sightings')
      .where('source', '=', source)
      .where(sql<SqlBool>`(subject, kind, attribute, value) in (values ${sql.join(rows)})`)
      .execute();
  }
  await lowerTotals(db, source, facts.length);
  await reviseSource(engine, db, source);
  return facts.length;
}
