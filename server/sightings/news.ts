import type { Connection } from '#server/db/open.ts';
import type { Key } from './keys.ts';
import type { Kind, News } from './model.ts';
import type { SightingsDb } from './schema.ts';

/** One row a batch, with its lists packed: a row for each fact would double an import's writes. */
interface PackedNews {
  facts: [Kind, Key, string, Key, number, number][];
  documents: [string, Key][];
  references: string[];
  revised: boolean;
}

export function logNews(connection: Connection, news: Partial<News> & { source: number }): void {
  const { source, facts = [], documents = [], references = [], revised = false } = news;
  if (facts.length + documents.length + references.length === 0 && !revised) return;
  const packed: PackedNews = {
    facts: facts.map((fact) => [
      fact.kind,
      fact.subject,
      fact.attribute,
      fact.value,
      fact.firstSeen,
      fact.lastSeen,
    ]),
    documents: documents.map(({ kind, key }) => [kind, key]),
    references,
    revised,
  };
  connection
    .prepare('insert into news (source, body) values (?, ?)')
    .run(source, JSON.stringify(packed));
}

/** The first entry after a cursor, or null if there is none yet. */
export async function nextNews(db: SightingsDb, cursor: number): Promise<News | null> {
  const row = await db
    .selectFrom('news')
    .selectAll()
    .where('id', '>', cursor)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  if (!row) return null;

  const { facts, documents, references, revised } = JSON.parse(row.body) as PackedNews;
  return {
    id: row.id,
    source: row.source,
    facts: facts.map(([kind, subject, attribute, value, firstSeen, lastSeen]) => ({
      kind,
      subject,
      attribute,
      value,
      firstSeen,
      lastSeen,
    })),
    documents: documents.map(([kind, key]) => ({ kind, key })),
    references,
    revised,
  };
}
