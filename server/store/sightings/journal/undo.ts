import { sql, type SqlBool } from 'kysely';
import { DAY_MS } from '#contract/time.ts';
import { removeEvents } from '#server/store/events/write.ts';
import { observedDays, placeOf } from '#server/store/sightings/calendar.ts';
import { among, type Engine } from '#server/store/sightings/engine.ts';
import { type Part, SPAN, type State } from '#server/store/sightings/model.ts';
import { reviseSource } from '#server/store/sightings/revise.ts';
import type { SightingsDb } from '#server/store/sightings/schema.ts';
import type { Entry } from './entries.ts';
import { undoLines } from './lines.ts';
import { unpackRecords } from './records.ts';
import { entriesOf, type EntryQuery, readEntries, replay } from './replay.ts';
import { saveStates, scanStored, type Stored, type Table } from './stored.ts';

/** Whole days: from the first millisecond of one to the last of another. */
export interface Days {
  start: number;
  end: number;
}

/** What some imports brought to a source, or all that the source saw on some days. */
export type Undoing = { source: number } & ({ imports: number[] } | Days);

/** A step ends once it has this many rows to change. Engines with small batches take fewer. */
const ROWS_PER_STEP = { most: 100_000, inBatches: 10 };

function isWithin({ start, end }: Days, { firstSeen, lastSeen }: Part): boolean {
  return firstSeen >= start && lastSeen <= end;
}

function concerned(entries: EntryQuery, undoing: Undoing): EntryQuery {
  if ('imports' in undoing) return entries.where('importId', 'in', undoing.imports);
  return entries.where('firstSeen', '<=', undoing.end).where('lastSeen', '>=', undoing.start);
}

const inKeyOrder = (a: string, b: string): number => Buffer.from(a).compare(Buffer.from(b));

/** Undoes the newest entries below an id. Returns the lowest id that it came to, or 0 for none. */
async function undoStep(
  db: SightingsDb,
  table: Table,
  undoing: Undoing,
  { below, rows }: { below: number; rows: number },
): Promise<number> {
  const isUndone = (entry: Entry, part: Part): boolean =>
    entry.id < below &&
    ('imports' in undoing
      ? undoing.imports.includes(entry.importId ?? 0)
      : isWithin(undoing, part));
  const all = entriesOf(db, undoing.source, table);

  const [fingerprints, months, keys] = [new Set<bigint>(), new Set<number>(), [] as string[]];
  let lowest = 0;
  for await (const entry of readEntries(concerned(all, undoing).where('id', '<', below), 'desc')) {
    for (const { fingerprint, parts, isSpan } of unpackRecords(entry.body, entry.records)) {
      const part = parts.find((each) => isUndone(entry, each));
      if (!part) continue;
      fingerprints.add(fingerprint);
      months.add(isSpan ? SPAN : placeOf(part.firstSeen).month);
    }
    keys.push(entry.firstKey, entry.lastKey);
    lowest = entry.id;
    if (fingerprints.size >= rows) break;
  }
  if (fingerprints.size === 0) return 0;

  const [from = '', to = ''] = [keys.sort(inKeyOrder)[0], keys.at(-1)];
  const states = await replay(db, {
    entries: all.where('id', '>=', lowest).where('firstKey', '<=', to).where('lastKey', '>=', from),
    fingerprints,
    keeps: (entry, part) => !isUndone(entry, part),
  });

  const isNear = sql<SqlBool>`subject <= ${to} and ${among(db, 'month', [...months])}`;
  const pages =
    table === 'documents'
      ? scanStored(db, table, undoing.source, sql`true`)
      : scanStored(db, table, undoing.source, isNear, sql`subject >= ${from}`);
  for await (const page of pages) {
    const changes = page
      .filter(({ fingerprint }) => states.has(fingerprint))
      .map((stored): [Stored, State | null] => [stored, states.get(stored.fingerprint) ?? null]);
    await saveStates(db, table, undoing.source, changes);
  }
  return lowest;
}

/**
 * A state without some days, where no journal says what they brought. The days that are left are
 * exact; the count falls in proportion, and a time that went moves to the start of a day.
 */
function withoutDays(state: State, month: number, undone: Days): State | null {
  if (isWithin(undone, state)) return null;
  const seen = observedDays({ month, days: state.days }).map((day) => day * DAY_MS);
  const kept = seen.filter((start) => start < undone.start || start > undone.end);
  if (kept.length === seen.length) return state;

  const firstSeen = Math.max(state.firstSeen, Math.min(...kept));
  const keepsLast = kept.at(-1) === seen.at(-1);
  return {
    firstSeen,
    lastSeen: keepsLast ? state.lastSeen : Math.max(firstSeen, ...kept),
    count: Math.ceil((state.count * kept.length) / seen.length),
    days: kept.reduce((days, start) => days | placeOf(start).dayBit, 0),
  };
}

/** Takes days out of rows that are older than the journal. Returns how many got an estimate. */
async function undoUnjournalled(
  db: SightingsDb,
  table: Table,
  { source, ...days }: Days & { source: number },
): Promise<number> {
  let estimated = 0;
  const overlaps = sql<SqlBool>`"firstSeen" <= ${days.end} and "lastSeen" >= ${days.start}`;

  for await (const page of scanStored(db, table, source, overlaps)) {
    const due = page.filter((stored) => withoutDays(stored, stored.month, days) !== stored);
    if (due.length === 0) continue;
    const months = new Map(due.map(({ fingerprint, month }) => [fingerprint, month]));
    const mend = (fingerprint: bigint, state: State): State | null => {
      const mended = withoutDays(state, months.get(fingerprint) ?? SPAN, days);
      if (mended) estimated++;
      return mended;
    };

    const states = await replay(db, {
      entries: entriesOf(db, source, table),
      fingerprints: new Set(months.keys()),
      keeps: () => true,
      mendFirst: mend,
    });
    const changes = due.map((stored): [Stored, State | null] => {
      const replayed = states.get(stored.fingerprint);
      return [stored, replayed === undefined ? mend(stored.fingerprint, stored) : replayed];
    });
    await saveStates(db, table, source, changes);
  }
  return estimated;
}

/**
 * Undoes in steps, each a write that leaves rows and journal in agreement. If it is cut off, call
 * it again. Returns how many rows were older than the journal, and so have an estimated count.
 */
export async function undo(engine: Engine, undoing: Undoing): Promise<number> {
  const { source } = undoing;
  const rows = Math.min(ROWS_PER_STEP.most, engine.batchRows * ROWS_PER_STEP.inBatches);
  let estimated = 0;

  for (const table of ['sightings', 'documents'] as const) {
    for (let below = Number.MAX_SAFE_INTEGER; below > 0;) {
      const step = { below, rows };
      below = await engine.write((db) => undoStep(db, table, undoing, step));
    }
    if ('imports' in undoing) continue;
    estimated += await engine.write((db) => undoUnjournalled(db, table, undoing));
  }

  await engine.write(async (db) => {
    if ('imports' in undoing) {
      for (const importId of undoing.imports) await removeEvents(db, { source, importId });
      await undoLines(db, source, undoing.imports);
    } else await removeEvents(db, undoing);
    return 0;
  });
  await reviseSource(engine, source);
  return estimated;
}

/**
 * Takes undone reference records out of a source's totals. `all` counts every one that was ever
 * undone there, so that saying it twice takes none out twice. Call it inside a write.
 */
export async function countUndone(db: SightingsDb, source: number, all: number): Promise<number> {
  await db
    .updateTable('sourceTotals')
    .set({ records: sql`records + undone - ${all}`, undone: all })
    .where('source', '=', source)
    .execute();
  return 0;
}
