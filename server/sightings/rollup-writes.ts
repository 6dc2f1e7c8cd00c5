import type { Connection } from '#server/db/open.ts';
import type { Key } from './keys.ts';
import type { Fact, Kind, Row, Side } from './model.ts';
import { factId } from './records.ts';
import { countRecord, parseTally, type Tally, writeTally } from './tally.ts';

/** A key with more rows than this is busy: it gets a rollup, and its rows are indexed by time. */
const BUSY_ROWS = 500;

/**
 * Counting a key's rows after every insert would double the work, so one insert in this many is
 * checked. A busy key is then found almost surely, and one that is missed is only slower to read.
 */
const CHECK_EVERY = 53;

interface BusyKey {
  side: Side;
  key: Key;
  kind: Kind;
}

const idOf = ({ side, key, kind }: BusyKey): string => `${side}\0${kind}\0${key}`;

function saveRollup(connection: Connection, { side, key, kind }: BusyKey, tally: Tally): void {
  connection
    .prepare('insert or replace into rollups (side, key, kind, tally) values (?, ?, ?, ?)')
    .run(side, key, kind, writeTally(tally));
}

function buildRollup(connection: Connection, busy: BusyKey): void {
  const rows = connection.prepare<[Key, Kind], Row>(
    `select * from sightings where ${busy.side} = ? and kind = ?
     order by subject, attribute, value`,
  );
  const tally: Tally = new Map();
  let record: Row[] = [];
  for (const row of rows.iterate(busy.key, busy.kind)) {
    if (record[0] && factId(record[0]) !== factId(row)) {
      countRecord(tally, record);
      record = [];
    }
    record.push(row);
  }
  countRecord(tally, record);
  saveRollup(connection, busy, tally);
}

function busyKeys(connection: Connection): BusyKey[] {
  return connection.prepare<[], BusyKey>('select side, key, kind from rollups').all();
}

/** After rows were deleted, which a tally cannot follow. */
export function rebuildRollups(connection: Connection): void {
  for (const busy of busyKeys(connection)) buildRollup(connection, busy);
  connection.exec(`delete from rollups where tally = '[]'`);
}

/** Keeps the rollups current through one batch. */
export class RollupKeeper {
  private readonly busy = { subject: new Map<Key, Kind[]>(), value: new Map<Key, Kind[]>() };
  private readonly changed = new Map<string, { busy: BusyKey; tally: Tally }>();
  private readonly suspects = new Map<string, BusyKey>();
  private untilCheck = 1 + Math.floor(Math.random() * CHECK_EVERY);

  constructor(private readonly connection: Connection) {
    for (const { side, key, kind } of busyKeys(connection)) {
      this.busy[side].set(key, [...(this.busy[side].get(key) ?? []), kind]);
    }
  }

  isBusy(side: Side, fact: Fact): boolean {
    // Hashing a key costs more than it seems, and most sides have no busy key at all.
    if (this.busy[side].size === 0) return false;
    return this.busy[side].get(fact[side])?.includes(fact.kind) ?? false;
  }

  /** Takes all the rows of a record, as they were and as they are now. */
  recordChanged(fact: Fact, before: Row[], after: Row[]): void {
    for (const side of ['subject', 'value'] as const) {
      if (!this.isBusy(side, fact)) continue;
      const tally = this.tallyOf({ side, key: fact[side], kind: fact.kind });
      countRecord(tally, before, -1);
      countRecord(tally, after, 1);
    }
  }

  rowInserted(fact: Fact): void {
    if (--this.untilCheck > 0) return;
    this.untilCheck = CHECK_EVERY;
    for (const side of ['subject', 'value'] as const) {
      // Every machine has thousands of contacts, and nothing charts them by machine.
      if (this.isBusy(side, fact) || (side === 'subject' && fact.kind === 'contact')) continue;
      const suspect = { side, key: fact[side], kind: fact.kind };
      this.suspects.set(idOf(suspect), suspect);
    }
  }

  finish(): void {
    for (const { busy, tally } of this.changed.values()) saveRollup(this.connection, busy, tally);
    for (const side of ['subject', 'value'] as const) this.promoteSuspects(side);
  }

  private promoteSuspects(side: Side): void {
    const ofKey = `where ${side} = ? and kind = ?`;
    const flag = side === 'subject' ? 'busySubject' : 'busyValue';
    const mark = this.connection.prepare(`update sightings set ${flag} = 1 ${ofKey}`);
    const pastLimit = this.connection.prepare(
      `select 1 from sightings ${ofKey} limit 1 offset ${BUSY_ROWS}`,
    );
    for (const suspect of this.suspects.values()) {
      if (suspect.side !== side || !pastLimit.get(suspect.key, suspect.kind)) continue;
      mark.run(suspect.key, suspect.kind);
      buildRollup(this.connection, suspect);
    }
  }

  private tallyOf(busy: BusyKey): Tally {
    const known = this.changed.get(idOf(busy));
    if (known) return known.tally;
    const stored = this.connection
      .prepare<BusyKey, string>(
        'select tally from rollups where (side, key, kind) = (:side, :key, :kind)',
      )
      .pluck()
      .get(busy);
    const tally = parseTally(stored ?? '[]');
    this.changed.set(idOf(busy), { busy, tally });
    return tally;
  }
}
