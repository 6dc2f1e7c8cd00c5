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
const BLOCKS_A_STEP = 300;

const textOf = (block: Key[]): string => block.map(searchedText).join('\n');
const quoted = (trigram: string): string => `"${trigram.replaceAll('"', '""')}"`;

function indexTerms(connection: Connection, family: TermFamily, keys: Key[]): void {
  const addBlock = prepared(connection, 'insert into termBlocks (keys) values (?)');
  const index = prepared(connection, `insert into ${family}Terms (rowid, text) values (?, ?)`);
  for (const block of chunksOf(keys, TERMS_PER_BLOCK)) {
    const { lastInsertRowid } = addBlock.run(block.join('\0'));
    index.run(BigInt(lastInsertRowid), textOf(block));
  }
}

export function addTerms(connection: Connection, family: TermFamily, keys: Key[]): void {
  const insert = prepared<Key>(
    connection,
    'insert or ignore into terms select ?, value from json_each(?) returning key',
  );
  indexTerms(connection, family, insert.pluck().all(family, JSON.stringify(keys)));
}

/** The index that holds a block. A text of under three letters is in none. */
function familyOf(connection: Connection, id: number, text: string): TermFamily | undefined {
  const trigram = quoted(Array.from(text).slice(0, 3).join(''));
  return TERM_FAMILIES.find((family) => {
    const holds = `select 1 from ${family}Terms where ${family}Terms match ? and rowid = ?`;
    return prepared(connection, holds).get(trigram, BigInt(id));
  });
}

function pruneBlock(connection: Connection, id: number, block: Key[]): void {
  const isHeld = prepared<number>(
    connection,
    `select exists (select 1 from sightings where subject = :key)
      or exists (select 1 from valueIndex where value = :key)`,
  ).pluck();
  const kept = block.filter((key) => isHeld.get({ key }));
  if (kept.length === block.length) return;

  const family = familyOf(connection, id, textOf(block));
  const forget = prepared(connection, 'delete from terms where family = ? and key = ?');
  for (const key of block.filter((each) => !kept.includes(each))) {
    for (const each of family ? [family] : TERM_FAMILIES) forget.run(each, key);
  }
  prepared(connection, 'delete from termBlocks where id = ?').run(id);
  if (!family) return;
  // The index keeps no text, so it must be told what to take out.
  const unindex = `insert into ${family}Terms (${family}Terms, rowid, text) values ('delete', ?, ?)`;
  prepared(connection, unindex).run(BigInt(id), textOf(block));
  indexTerms(connection, family, kept);
}

export async function pruneTerms(connection: Connection, db: SightingsDb): Promise<void> {
  const blocksAfter = prepared<{ id: number; keys: string }>(
    connection,
    `select id, keys from termBlocks where id > ? order by id limit ${BLOCKS_A_STEP}`,
  );
  for (let after: number | undefined = 0; after !== undefined;) {
    after = await db.transaction().execute(async () => {
      const blocks = blocksAfter.all(after);
      for (const { id, keys } of blocks) pruneBlock(connection, id, keys.split('\0') as Key[]);
      return blocks.at(-1)?.id;
    });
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
  const match = trigrams.map(quoted).join(' AND ');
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
