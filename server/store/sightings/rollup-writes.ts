import { type CompiledQuery, type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Fact, Kind } from '#server/records/fact.ts';
import type { Key } from '#server/records/keys.ts';
import { type Engine, type Rollups, rowsBy } from './engine.ts';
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
/** Every machine has thousands of contacts, and nothing charts them by machine. */
const mayBeBusy = (side: Side, { kind }: Fact): boolean => side === 'value' || kind !== 'contact';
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

/** Finds a row if its parameters, a key and a kind, are busy. Building it takes longer than a run. */
function busyCheck(db: SightingsDb, side: Side): CompiledQuery {
  return sql`
    select 1 from ${sql.table(rowsBy(db, side))} where ${sql.raw(side)} = ${''} and kind = ${''}
    limit 1 offset ${sql.lit(BUSY_ROWS)}`.compile(db);
}

function busyKeys(db: SightingsDb): Promise<BusyKey[]> {
  return db.selectFrom('rollups').select(['side', 'key', 'kind']).execute();
}

async function allSources(db: SightingsDb): Promise<number[]> {
  const totals = await db.selectFrom('sourceTotals').select('source').execute();
  return totals.map(({ source }) => source);
}

/** After rows of a source were deleted, which a tally cannot follow. */
export async function rebuildRollups(engine: Engine, source: number): Promise<void> {
  for (const busy of await busyKeys(engine.db)) {
    const parts = [...(await readRollup(engine.db, busy)).values()];
    if (!parts.some(({ seen }) => source in seen)) continue;
    await engine.write(async (db) => {
      await buildRollup(db, busy, await allSources(db));
      return 0;
    });
  }
}

async function readRollup(db: SightingsDb, busy: BusyKey): Promise<Tally> {
  const stored = db
    .selectFrom('rollups')
    .select('tally')
    .where((where) => where.and(busy));
  return parseTally((await stored.executeTakeFirst())?.tally ?? '[]');
}

/** Keeps the rollups current through one batch. */
export class RollupKeeper implements Rollups {
  /** Each busy key, with its tally if the batch changes it. */
  private readonly busy: Record<Side, Map<Kind, Map<Key, Tally | null>>> = {
    subject: new Map(),
    value: new Map(),
  };
  private readonly changed: { busy: BusyKey; tally: Tally }[] = [];
  private readonly suspects = new Map<string, BusyKey>();
  private untilCheck = 1 + Math.floor(Math.random() * CHECK_EVERY);

  private constructor(
    private readonly db: SightingsDb,
    private readonly source: number,
  ) {}

  static async open(db: SightingsDb, source: number): Promise<RollupKeeper> {
    const keeper = new RollupKeeper(db, source);
    for (const busy of await busyKeys(db)) keeper.noteBusy(busy, null);
    return keeper;
  }

  isBusy(side: Side, fact: Fact): boolean {
    return this.tallyOf(side, fact) !== undefined;
  }

  /** Loads the rollups that these facts will change. */
  async prepareFor(facts: readonly Fact[]): Promise<void> {
    for (const side of SIDES) {
      if (this.busy[side].size === 0) continue;
      for (const fact of facts) {
        if (this.tallyOf(side, fact) !== null) continue;
        const busy = keptKeyOf(side, fact);
        this.noteBusy(busy, await readRollup(this.db, busy));
      }
    }
  }

  recordChanged(row: Row, held: readonly HeldRow[]): void {
    for (const side of SIDES) {
      const tally = this.tallyOf(side, row);
      if (tally) countRow(tally, row.month === SPAN ? joinSpan(row, held) : row, held);
    }
  }

  rowInserted(fact: Fact): void {
    if (--this.untilCheck > 0) return;
    this.untilCheck = CHECK_EVERY;
    for (const side of SIDES) {
      if (!mayBeBusy(side, fact) || this.isBusy(side, fact)) continue;
      const suspect = keptKeyOf(side, fact);
      this.suspects.set(idOf(suspect), suspect);
    }
  }

  async finish(): Promise<void> {
    for (const { busy, tally } of this.changed) await saveRollup(this.db, busy, tally);

    const checks = { subject: busyCheck(this.db, 'subject'), value: busyCheck(this.db, 'value') };
    // In order, so that neighbours share the pages that are read for them.
    for (const [, suspect] of [...this.suspects].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const parameters = [suspect.key, suspect.kind];
      const { rows } = await this.db.executeQuery({ ...checks[suspect.side], parameters });
      if (rows.length > 0) await this.promote(suspect);
    }
  }

  private tallyOf(side: Side, fact: Fact): Tally | null | undefined {
    const byKind = this.busy[side];
    if (byKind.size === 0) return undefined;
    return byKind.get(fact.kind)?.get(side === 'subject' ? fact.subject : fact.value);
  }

  private noteBusy(busy: BusyKey, tally: Tally | null): void {
    const { side, key, kind } = busy;
    const keys = this.busy[side].get(kind) ?? new Map<Key, Tally | null>();
    this.busy[side].set(kind, keys.set(key, tally));
    if (tally) this.changed.push({ busy, tally });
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
