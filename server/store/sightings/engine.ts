import { type RawBuilder, sql, type SqlBool, SqliteAdapter } from 'kysely';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Fact } from '#server/records/fact.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import type { TermFamily, TermMatches } from './keywords.ts';
import type { ArrivingRow, HeldRow, Row, Side } from './model.ts';
import type { SightingsDb } from './schema.ts';

/** What an engine asks of the rollups, and tells them, as it stores rows. */
export interface Rollups {
  isBusy(side: Side, fact: Fact): boolean;
  /** Takes an arriving row, and all the rows that its record had before. */
  recordChanged(row: Row, held: readonly HeldRow[]): void;
  rowInserted(fact: Fact): void;
}

/** What differs between SQLite and PostgreSQL. Every other query of the store is shared. */
export interface Engine {
  db: SightingsDb;
  /** The most rows that one transaction should hold. */
  batchRows: number;
  /** Runs one write at a time, wholly or not at all, and exactly once. */
  write(work: (db: SightingsDb) => Promise<number>): Promise<number>;
  /** Call it inside a write that deleted much. */
  giveBackSpace(): Promise<void>;
  /** For a read that an import depends on: waits for a store that is away. */
  patiently<Result>(read: () => Promise<Result>): Promise<Result>;
  /** Stores rows of one source, and returns those whose fact is new to it. */
  mergeRows(db: SightingsDb, rows: ArrivingRow[], rollups: Rollups): Promise<Row[]>;
  /** Called after the last rows of a batch. Until then, they may not be found by their value. */
  indexValues(db: SightingsDb): Promise<void>;
  /** Indexes those of the keys that are not yet known. */
  addTerms(db: SightingsDb, family: TermFamily, keys: Key[]): Promise<void>;
  /** Forgets the terms that no sighting holds any more, in short writes of its own. */
  pruneTerms(): Promise<void>;
  findTerms(family: TermFamily, keyword: string): Promise<TermMatches>;
  /** The positions of the ranges that hold a row which meets the condition. */
  occupied(
    side: Side,
    ranges: readonly KeyRange[],
    condition: RawBuilder<SqlBool>,
  ): Promise<number[]>;
  close(): Promise<void>;
}

type Values = readonly (string | number)[];

const isEmbedded = (db: SightingsDb): boolean => db.getExecutor().adapter instanceof SqliteAdapter;

/** Where to read rows that are found by one side. */
export function rowsBy(db: SightingsDb, side: Side): 'sightings' {
  // The view has the table's columns.
  return (side === 'value' && isEmbedded(db) ? 'sightingsByValue' : 'sightings') as 'sightings';
}

/** A column as a mere filter, which SQLite's planner must not take for a way into an index. */
export function unindexed(db: SightingsDb, column: string): RawBuilder<unknown> {
  return isEmbedded(db) ? sql`+${sql.ref(column)}` : sql.ref(column);
}

/** Keep the regular expression to what both JavaScript and POSIX read alike. */
export function matchesPattern(
  db: SightingsDb,
  column: string,
  pattern: string,
): RawBuilder<SqlBool> {
  return sql`${sql.ref(column)} ${sql.raw(isEmbedded(db) ? 'regexp' : '~')} ${pattern}`;
}

/** A filter on a short list. */
export function among(db: SightingsDb, column: string, values: Values): RawBuilder<SqlBool> {
  return values.length === 0 ? sql`false` : sql`${unindexed(db, column)} in (${sql.join(values)})`;
}

/** A way into an index, by a list of any length. */
export function anyOf(db: SightingsDb, column: string, values: Values): RawBuilder<SqlBool> {
  if (isEmbedded(db) || values.length === 1) return oneOf(column, values);
  return sql`${sql.ref(column)} = any(${sql.val(values)})`;
}

/** The one parameter that `anyOf` binds. */
export function boundList(db: SightingsDb, values: Values): unknown {
  if (values.length === 1) return values[0];
  return isEmbedded(db) ? JSON.stringify(values) : values;
}
