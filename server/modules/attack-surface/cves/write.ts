import { sql } from 'kysely';
import { namedProducts } from '#server/modules/attack-surface/matching/match.ts';
import { indexTerm } from '#server/modules/attack-surface/matching/products.ts';
import { digestOf, insertRows } from '#server/modules/attack-surface/write-rows.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb, ReferenceTables } from '#server/platform/db/tables.ts';
import type { ReferenceRecords } from '#server/records/sink.ts';
import type { CveRecord, EpssRecord, KevRecord } from '#server/records/vulnerabilities.ts';
import type { ReferenceWriter } from '#server/store/ingest/store-records.ts';
import { fromSources } from './read.ts';

const ROWS_AT_ONCE = 2000;

/** Sorts by time, then by content, so that the same record wins in any order of arrival. */
function editionOf(time: number | null, content: string | number): string {
  return `${String(time ?? 0).padStart(14, '0')} ${content}`;
}

/** Keeps the newest edition of each row, and counts the ids that the source did not hold. */
async function keepNewest<Table extends 'cves' | 'kev' | 'epss' | 'supportDates'>(
  db: ReferenceDb,
  table: Table,
  source: number,
  rows: ReferenceTables[Table][],
): Promise<{ added: number; merged: number }> {
  const identity = (row: { id: string; origin?: string }): string => row.id + (row.origin ?? '');
  let added = 0;
  for (const chunk of chunksOf(rows, ROWS_AT_ONCE)) {
    const stored = await db
      .selectFrom(table as 'cves')
      .select(table === 'cves' ? ['id', 'edition', 'origin'] : ['id', 'edition'])
      .where(
        oneOf(
          'id',
          chunk.map(({ id }) => id),
        ),
      )
      .where(fromSources([source]))
      .execute();
    const editions = new Map(stored.map((row) => [identity(row), row.edition]));
    const newer = chunk.filter((row) => {
      const known = editions.get(identity(row));
      if (known === undefined) added++;
      if (known !== undefined && known >= row.edition) return false;
      editions.set(identity(row), row.edition);
      return true;
    });
    await insertRows(db, table as 'cves', newer as ReferenceTables['cves'][], 'insert or replace');
  }
  return { added, merged: rows.length - added };
}

function cveRow(record: CveRecord, source: number): ReferenceTables['cves'] {
  const { configurations, affected, references, cwes, rejected, ...plain } = record;
  return {
    ...plain,
    source,
    // The tilde lets it replace the same record as 0.1.0 read it, with fewer ranges.
    edition: editionOf(record.modified, `~${digestOf(record)}`),
    rejected: bit(rejected),
    cwes: JSON.stringify(cwes),
    links: JSON.stringify(references),
    applicability: JSON.stringify({ configurations, affected }),
  };
}

export const writeCves: ReferenceWriter<CveRecord> = async (
  { reference },
  { id: source },
  records,
) => {
  const terms = records.flatMap((record) => {
    const names = namedProducts(record).map(({ vendor, product }) => indexTerm(vendor, product));
    return [...new Set(names)].map((term) => ({ term, source, id: record.id }));
  });
  await insertRows(reference, 'cveTerms', terms, 'insert or ignore');
  return keepNewest(
    reference,
    'cves',
    source,
    records.map((record) => cveRow(record, source)),
  );
};

export const writeKev: ReferenceWriter<KevRecord> = ({ reference }, { id: source }, records) => {
  const rows = records.map((record) => ({
    id: record.id,
    source,
    edition: editionOf(record.released, digestOf(record)),
    added: record.added,
    record: JSON.stringify(record),
  }));
  return keepNewest(reference, 'kev', source, rows);
};

export const writeEpss: ReferenceWriter<EpssRecord> = (
  { reference },
  { id: source },
  records,
  { now },
) => {
  const rows = records.map((record) => ({
    ...record,
    source,
    edition: editionOf(record.scored ?? now, record.probability.toFixed(9)),
  }));
  return keepNewest(reference, 'epss', source, rows);
};

export const writeSupportDates: ReferenceWriter<ReferenceRecords['support-dates']> = (
  { reference },
  { id: source },
  records,
  { now },
) => {
  const rows = records.map(({ published, ...dates }) => ({
    id: dates.id,
    source,
    edition: editionOf(published ?? now, digestOf(dates)),
    record: JSON.stringify(dates),
  }));
  return keepNewest(reference, 'supportDates', source, rows);
};

export async function dropCves(db: ReferenceDb, source: number): Promise<void> {
  for (const table of ['cves', 'cveTerms', 'kev', 'epss', 'supportDates'] as const) {
    await deleteInSteps(db, table, sql`source = ${source}`);
  }
}
