import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Fact, Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { type Rollups, rowsBy } from './engine.ts';
import { type HeldRow, type Row, type Side, SPAN } from './model.ts';
import { groupRows } from './records.ts';
import type { SightingsDb } from './schema.ts';
import { scanRows } from './select.ts';
import { countRecord, countRow, parseTally, type Tally, writeTally } from './tally.ts';

/** A key with more rows than this is busy: it gets a rollup, and its rows are indexed by time. */
const BUSY_ROWS = 500;

/**
 * Counting a key's rows after every insert would double the work, so one insert in this many is
 * checked. A busy key is then found almost surely, and one that is missed is only slower to read.
 */
const CHECK_EVERY = 53;

const SIDES = ['subject', 'value'] as const;

interface BusyKey {
  side: Side;
  key: Key;
  kind: Kind;
}

const idOf = ({ side, key, kind }: BusyKey): string => `${side}\0${kind}\0${key}`;
const keyOf = (side: Side, fact: Fact): BusyKey => ({ side, key: fact[side], kind: fact.kind });
/** A fact's texts are slices of its whole lot, which they would keep alive. */
const keptKeyOf = (side: Side, fact: Fact): BusyKey => structuredClone(keyOf(side, fact));

/** A source has one span for a record, which also covers the time between those that it gave. */
function joinSpan(row: Row, held: readonly HeldRow[]): Row {
  const same = held.find(({ source, month }) => source === row.source && month === SPAN) ?? row;
  const firstSeen = Math.min(row.firstSeen, same.firstSeen);
  return { ...row, firstSeen, lastSeen: Math.max(row.lastSeen, same.lastSeen) };
}

async function saveRollup(db: SightingsDb, busy: BusyKey, counted: Tally): Promise<void> {
  const tally = writeTally(counted);
  await db
    .insertInto('rollups')
    .values({ ...busy, tally })
    .onConflict((same) => same.columns(['side', 'key', 'kind']).doUpdateSet({ tally }))
    .execute();
}

async function buildRollup(db: SightingsDb, busy: BusyKey, sources: number[]): Promise<void> {
  const tally: Tally = new Map();
  // A record's rows may lie on two pages, so the last of each page waits for the next.
  let unfinished: Row[] = [];
  for await (const page of scanRows(db, {
    sources,
    side: busy.side,
    kinds: [busy.kind],
    keys: [busy.key],
  })) {
    const records = groupRows([...unfinished, ...page]);
    unfinished = records.pop() ?? [];
    for (const record of records) countRecord(tally, record);
  }
  countRecord(tally, unfinished);
  if (tally.size > 0) await saveRollup(db, busy, tally);
  else {
    await db
      .deleteFrom('rollups')
      .where((where) => where.and(busy))
      .execute();
  }
}

function isRowOf(db: SightingsDb, { side, key, kind }: BusyKey): RawBuilder<SqlBool> {
  const ofKey = sql<SqlBool>`${sql.ref(side)} = ${key} and kind = ${kind}`;
  const table = rowsBy(db, side);
  if (table === 'sightings') return ofKey;
  const columns = sql`subject, kind, attribute, value, source, month`;
  return sql`(${columns}) in (select ${columns} from ${sql.table(table)} where ${ofKey})`;
}

async function isBusyNow(db: SightingsDb, { side, key, kind }: BusyKey): Promise<boolean> {
  const { rows } = await sql`
    select 1 from ${sql.table(rowsBy(db, side))} where ${sql.raw(side)} = ${key} and kind = ${kind}
    limit 1 offset ${sql.lit(BUSY_ROWS)}`.execute(db);
  return rows.length > 0;
}

function busyKeys(db: SightingsDb): Promise<BusyKey[]> {
  return db.selectFrom('rollups').select(['side', 'key', 'kind']).execute();
}

async function allSources(db: SightingsDb): Promise<number[]> {
  const totals = await db.selectFrom('sourceTotals').select('source').execute();
  return totals.map(({ source }) => source);
}

/** After rows of a source were deleted, which a tally cannot follow. */
export async function rebuildRollups(db: SightingsDb, source: number): Promise<void> {
  const sources = await allSources(db);
  for (const busy of await busyKeys(db)) {
    const parts = [...(await readRollup(db, busy)).values()];
    if (parts.some(({ seen }) => source in seen)) await buildRollup(db, busy, sources);
  }
}

async function readRollup(db: SightingsDb, busy: BusyKey): Promise<Tally> {
  const stored = db
    .selectFrom('rollups')
    .select('tally')
    .where((where) => where.and(busy));
  return parseTally((await stored.executeTakeFirstOrThrow()).tally);
}

/** Keeps the rollups current through one batch. */
export class RollupKeeper implements Rollups {
  private readonly busy = { subject: new Map<Kind, Set<Key>>(), value: new Map<Kind, Set<Key>>() };
  private readonly changed = new Map<string, { busy: BusyKey; tally: Tally }>();
  private readonly suspects = new Map<string, BusyKey>();
  private untilCheck = 1 + Math.floor(Math.random() * CHECK_EVERY);

  private constructor(
    private readonly db: SightingsDb,
    private readonly source: number,
  ) {}

  static async open(db: SightingsDb, source: number): Promise<RollupKeeper> {
    const keeper = new RollupKeeper(db, source);
    for (const { side, key, kind } of await busyKeys(db)) {
      keeper.busy[side].set(kind, (keeper.busy[side].get(kind) ?? new Set<Key>()).add(key));
    }
    return keeper;
  }

  isBusy(side: Side, fact: Fact): boolean {
    return this.busy[side].get(fact.kind)?.has(fact[side]) ?? false;
  }

  /** Loads the rollups that these facts will change. */
  async prepareFor(facts: readonly Fact[]): Promise<void> {
    for (const side of SIDES) {
      for (const fact of facts.filter((each) => this.isBusy(side, each))) {
        if (this.changed.has(idOf(keyOf(side, fact)))) continue;
        const busy = keptKeyOf(side, fact);
        this.changed.set(idOf(busy), { busy, tally: await readRollup(this.db, busy) });
      }
    }
  }

  recordChanged(arriving: Row, held: readonly HeldRow[]): void {
    const row = arriving.month === SPAN ? joinSpan(arriving, held) : arriving;
    for (const side of SIDES) {
      const rollup = this.isBusy(side, row) && this.changed.get(idOf(keyOf(side, row)));
      if (rollup) countRow(rollup.tally, row, held);
    }
  }

  rowInserted(fact: Fact): void {
    if (--this.untilCheck > 0) return;
    this.untilCheck = CHECK_EVERY;
    for (const side of SIDES) {
      // Every machine has thousands of contacts, and nothing charts them by machine.
      if (this.isBusy(side, fact) || (side === 'subject' && fact.kind === 'contact')) continue;
      const suspect = keptKeyOf(side, fact);
      this.suspects.set(idOf(suspect), suspect);
    }
  }

  async finish(): Promise<void> {
    for (const { busy, tally } of this.changed.values()) await saveRollup(this.db, busy, tally);
    // In order, so that neighbours share the pages that are read for them.
    for (const [, suspect] of [...this.suspects].sort(([a], [b]) => (a < b ? -1 : 1))) {
      if (await isBusyNow(this.db, suspect)) await this.promote(suspect);
    }
  }

  private async promote(busy: BusyKey): Promise<void> {
    const { db } = this;
    await db
      .updateTable('sightings')
      .set(busy.side === 'subject' ? 'busySubject' : 'busyValue', 1)
      .where(isRowOf(db, busy))
      .execute();
    await buildRollup(db, busy, [this.source, ...(await allSources(db))]);
  }
}
