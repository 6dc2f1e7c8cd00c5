import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Fact } from '#server/records/fact.ts';
import { hashOfBody } from './documents.ts';
import type { StoredDocument } from './model.ts';
import { lowerTotal } from './revise.ts';
import type { SightingsDb } from './schema.ts';

/** CockroachDB infers no type for a parameter in `values`. */
const asText = (text: string): RawBuilder<string> => sql`cast(${text} as text)`;

/** Deletes distinct facts, in every month, and documents that a source holds. Call it inside a write. */
export async function removeFacts(
  db: SightingsDb,
  source: number,
  facts: readonly Fact[],
  documents: readonly StoredDocument[] = [],
): Promise<number> {
  for (const chunk of chunksOf(facts)) {
    const rows = chunk.map(
      ({ subject, kind, attribute, value }) =>
        sql`(${sql.join([subject, kind, attribute, value].map(asText))})`,
    );
    await db
      .deleteFrom('sightings')
      .where('source', '=', source)
      .where(sql<SqlBool>`(subject, kind, attribute, value) in (values ${sql.join(rows)})`)
      .execute();
  }
  for (const { kind, key, body } of documents) {
    const hash = hashOfBody(JSON.stringify(body));
    await db
      .deleteFrom('documents')
      .where((where) => where.and({ kind, key, source, hash }))
      .execute();
  }
  await lowerTotal(db, source, facts.length + documents.length);
  return facts.length + documents.length;
}
