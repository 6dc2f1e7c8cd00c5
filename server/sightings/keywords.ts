import { sql } from 'kysely';
import type { Connection } from '#server/db/open.ts';
import { type Key, keyText, keyType } from './keys.ts';
import type { Fact, Kind } from './model.ts';
import type { SightingsDb } from './schema.ts';

/** Each has its own index, so that a flood of names never crowds out a registrant. */
export type TermFamily = 'name' | 'registration' | 'certificate';

const FAMILY_OF_KIND: Partial<Record<Kind, TermFamily>> = {
  dns: 'name',
  name: 'name',
  registration: 'registration',
  'certificate-field': 'certificate',
};

/** Uncapped, a keyword such as `com` takes seconds. */
const MOST_CANDIDATES = 2000;

/** Collects the terms of new facts, and indexes those not yet known. */
export class TermIndexer {
  private readonly terms = new Map<TermFamily, Set<Key>>();

  add({ kind, subject, value }: Fact): void {
    const family = FAMILY_OF_KIND[kind];
    if (!family) return;
    const terms = this.terms.get(family) ?? new Set();
    this.terms.set(family, terms);
    if (family === 'name' && keyType(subject) === 'domain') terms.add(subject);
    if (family !== 'name' || keyType(value) === 'domain') terms.add(value);
  }

  write(connection: Connection): void {
    const addTerm = connection.prepare('insert or ignore into terms (family, key) values (?, ?)');
    for (const [family, keys] of this.terms) {
      const index = connection.prepare(`insert into ${family}Terms (rowid, text) values (?, ?)`);
      for (const key of keys) {
        const { changes, lastInsertRowid } = addTerm.run(family, key);
        if (changes > 0) index.run(BigInt(lastInsertRowid), keyText(key));
      }
    }
  }
}

/** Forgets the terms that no sighting holds any more. */
export function pruneTerms(connection: Connection): void {
  const orphans = `
    select id from terms where family = ?
      and not exists (select 1 from sightings where subject = terms.key)
      and not exists (select 1 from sightings where value = terms.key)`;
  for (const family of new Set(Object.values(FAMILY_OF_KIND))) {
    connection.prepare(`delete from ${family}Terms where rowid in (${orphans})`).run(family);
    connection.prepare(`delete from terms where id in (${orphans})`).run(family);
  }
}

export interface TermMatches {
  keys: Key[];
  /** There were more candidates than were examined. */
  partial: boolean;
}

/**
 * Keys that contain a keyword of three characters or more, newest first. They come from every
 * source: read their rows to learn which of them a caller may see.
 */
export async function findTerms(
  db: SightingsDb,
  family: TermFamily,
  keyword: string,
): Promise<TermMatches> {
  const wanted = keyword.toLowerCase();
  const letters = Array.from(wanted.replaceAll('\0', ' '));
  const trigrams = letters.slice(2).map((_, start) => letters.slice(start, start + 3).join(''));
  if (trigrams.length === 0) return { keys: [], partial: false };

  // The index keeps no positions, so it finds terms with all the trigrams, in any order.
  const match = trigrams.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' AND ');
  const index = sql.table(`${family}Terms`);
  const { rows } = await sql<{ key: Key }>`
    select key from terms where id in (
      select rowid from ${index} where ${index} match ${match}
      order by rowid desc limit ${MOST_CANDIDATES + 1}
    )`.execute(db);

  const candidates = rows.slice(0, MOST_CANDIDATES).map(({ key }) => key);
  return {
    keys: candidates.filter((key) => keyText(key).toLowerCase().includes(wanted)),
    partial: rows.length > MOST_CANDIDATES,
  };
}
