import { sql } from 'kysely';
import { prepared } from '#server/platform/db/driver.ts';
import type { Connection } from '#server/platform/db/open.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Key } from '#server/records/keys.ts';
import {
  MOST_MATCHES,
  searchedText,
  TERM_FAMILIES,
  type TermFamily,
  type TermMatches,
} from '#server/store/sightings/keywords.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';

/** Neighbouring names share most of their trigrams, so indexing them together saves most of the work. */
const TERMS_PER_BLOCK = 16;
const MOST_BLOCKS = 2000;

function indexTerms(connection: Connection, family: TermFamily, keys: Key[]): void {
  const addBlock = prepared(connection, 'insert into termBlocks (keys) values (?)');
  const index = prepared(connection, `insert into ${family}Terms (rowid, text) values (?, ?)`);
  for (const block of chunksOf(keys, TERMS_PER_BLOCK)) {
    const { lastInsertRowid } = addBlock.run(block.join('\0'));
    index.run(BigInt(lastInsertRowid), block.map(searchedText).join('\n'));
  }
}

export function addTerms(connection: Connection, family: TermFamily, keys: Key[]): void {
  const insert = prepared<Key>(
    connection,
    'insert or ignore into terms select ?, value from json_each(?) returning key',
  );
  indexTerms(connection, family, insert.pluck().all(family, JSON.stringify(keys)));
}

export function reindexTerms(connection: Connection): void {
  const termsAfter = prepared<Key>(
    connection,
    'select key from terms where family = ? and key > ? order by key limit 10000',
  ).pluck();
  connection.exec('delete from termBlocks');
  for (const family of TERM_FAMILIES) {
    connection.exec(`insert into ${family}Terms (${family}Terms) values ('delete-all')`);
    let keys = termsAfter.all(family, '');
    while (keys.length > 0) {
      indexTerms(connection, family, keys);
      keys = termsAfter.all(family, keys.at(-1) ?? '');
    }
  }
}

/** The newest terms first. */
export async function findTerms(
  db: SightingsDb,
  family: TermFamily,
  keyword: string,
): Promise<TermMatches> {
  const letters = Array.from(keyword);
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
      if (!searchedText(key).includes(keyword)) continue;
      if (keys.length === MOST_MATCHES) return { keys, partial: true };
      keys.push(key);
    }
  }
  return { keys, partial: blocks.length > MOST_BLOCKS };
}
