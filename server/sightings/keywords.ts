import { sql } from 'kysely';
import type { Connection } from '#server/db/open.ts';
import { chunksOf } from '#server/db/sql.ts';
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
const MOST_MATCHES = 2000;
const MOST_BLOCKS = 2000;

/** Neighbouring names share most of their trigrams, so indexing them together saves most of the work. */
const TERMS_PER_BLOCK = 16;

function indexTerms(connection: Connection, family: TermFamily, keys: Key[]): void {
  const addBlock = connection.prepare('insert into termBlocks (keys) values (?)');
  const index = connection.prepare(`insert into ${family}Terms (rowid, text) values (?, ?)`);
  for (const block of chunksOf(keys, TERMS_PER_BLOCK)) {
    const { lastInsertRowid } = addBlock.run(block.join('\0'));
    index.run(BigInt(lastInsertRowid), block.map(keyText).join('\n'));
  }
}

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

  /** Writes and forgets what it has collected. */
  write(connection: Connection): void {
    const addTerms = connection.prepare<[string, string], Key>(
      'insert or ignore into terms select ?, value from json_each(?) returning key',
    );
    for (const [family, keys] of this.terms) {
      indexTerms(connection, family, addTerms.pluck().all(family, JSON.stringify([...keys])));
    }
    this.terms.clear();
  }
}

/** Forgets the terms that no sighting holds any more. */
export function pruneTerms(connection: Connection): void {
  const orphans = connection.prepare(`delete from terms
    where not exists (select 1 from sightings where subject = terms.key)
      and not exists (select 1 from sightings where value = terms.key)`);
  if (orphans.run().changes === 0) return;

  const termsAfter = connection
    .prepare<[string, string], Key>(
      'select key from terms where family = ? and key > ? order by key limit 10000',
    )
    .pluck();
  connection.exec('delete from termBlocks');
  for (const family of new Set(Object.values(FAMILY_OF_KIND))) {
    connection.exec(`insert into ${family}Terms (${family}Terms) values ('delete-all')`);
    for (
      let keys = termsAfter.all(family, '');
      keys.length > 0;
      keys = termsAfter.all(family, keys.at(-1) ?? '')
    ) {
      indexTerms(connection, family, keys);
    }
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

  // The index keeps no positions, so it finds blocks with all the trigrams, in any order.
  const match = trigrams.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' AND ');
  const index = sql.table(`${family}Terms`);
  const { rows: blocks } = await sql<{ keys: string }>`
    select keys from termBlocks where id in (
      select rowid from ${index} where ${index} match ${match}
      order by rowid desc limit ${MOST_BLOCKS + 1}
    ) order by id desc`.execute(db);

  const keys: Key[] = [];
  for (const block of blocks) {
    for (const key of block.keys.split('\0') as Key[]) {
      if (!keyText(key).toLowerCase().includes(wanted)) continue;
      if (keys.length === MOST_MATCHES) return { keys, partial: true };
      keys.push(key);
    }
  }
  return { keys, partial: blocks.length > MOST_BLOCKS };
}
