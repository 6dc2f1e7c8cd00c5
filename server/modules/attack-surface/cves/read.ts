import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { CveRating, Evidence } from '#server/modules/attack-surface/insights/evidence.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import {
  builtInSupportDates,
  type SupportDates,
} from '#server/records/support-dates/support-dates.ts';
import type { Applicability, CvssScores, KevRecord } from '#server/records/vulnerabilities.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { IS_OUTDATED } from './tables.ts';

const isOutdated = sql.raw<SqlBool>(IS_OUTDATED);
const LEFT_OUT = 'any that Spoor 0.1.0 left out; import the record again';

/** The CVE data of the sources that one tenant may read. */
export interface CveScope {
  db: ReferenceDb;
  sources: readonly number[];
}

export async function cveScope(services: Services, tenantId: number): Promise<CveScope> {
  return {
    db: services.reference,
    sources: (await visibleSources(services.workspace, tenantId)).ids,
  };
}

/** One CVE, merged from every record of it. */
export interface Cve extends CvssScores, CveRating {
  id: string;
  /** A record of the CVE itself is stored, and not only its KEV entry or EPSS score. */
  described: boolean;
  rejected: boolean;
  description: string;
  cwes: string[];
  reserved: number | null;
  modified: number | null;
  kev: KevRecord | null;
  epssPercentile: number | null;
  epssDate: number | null;
}

/** The plus keeps the planner from walking a whole source to find a few ids. */
export function fromSources(sources: readonly number[]): RawBuilder<SqlBool> {
  return sql`+source in (select value from json_each(${JSON.stringify(sources)}))`;
}

export function blankCve(id: string): Cve {
  return {
    id,
    described: false,
    rejected: false,
    description: '',
    cwes: [],
    cvss: null,
    cvss2: null,
    cvss3: null,
    cvss4: null,
    reserved: null,
    published: null,
    modified: null,
    exploitedSince: null,
    kev: null,
    epss: null,
    epssPercentile: null,
    epssDate: null,
  };
}

const FIRST_KNOWN = ['cvss2', 'cvss3', 'cvss4', 'reserved', 'published', 'exploitedSince'] as const;

/** Those of the CVEs of which anything is stored. Where records disagree, NVD's newest wins. */
export async function readCves(scope: CveScope, ids: readonly string[]): Promise<Map<string, Cve>> {
  const { db, sources } = scope;
  const wanted = sql<SqlBool>`${oneOf('id', ids)} and ${fromSources(sources)}`;
  const cves = new Map<string, Cve>();
  const entry = (id: string): Cve => cves.get(id) ?? (cves.set(id, blankCve(id)).get(id) as Cve);

  const records = db
    .selectFrom('cves')
    .select(['id', 'rejected', 'description', 'cwes', 'modified', ...FIRST_KNOWN])
    .where(wanted);
  for (const record of await records
    .orderBy('origin', 'desc')
    .orderBy('edition', 'desc')
    .execute()) {
    const cve = entry(record.id);
    for (const field of FIRST_KNOWN) cve[field] ??= record[field];
    if (!cve.described || (record.modified ?? 0) > (cve.modified ?? 0)) {
      Object.assign(cve, {
        described: true,
        modified: record.modified,
        rejected: !!record.rejected,
      });
    }
    cve.description ||= record.description;
    cve.cwes = [...new Set([...cve.cwes, ...(JSON.parse(record.cwes) as string[])])];
    cve.cvss = cve.cvss3 ?? cve.cvss4 ?? cve.cvss2;
  }

  for (const row of await db
    .selectFrom('kev')
    .selectAll()
    .where(wanted)
    .orderBy('edition')
    .execute()) {
    const cve = entry(row.id);
    cve.kev = JSON.parse(row.record) as KevRecord;
    cve.exploitedSince = row.added;
    cve.description ||= cve.kev.description;
    if (cve.cwes.length === 0) cve.cwes = cve.kev.cwes;
  }

  for (const row of await db
    .selectFrom('epss')
    .selectAll()
    .where(wanted)
    .orderBy('edition')
    .execute()) {
    const score = { epss: row.probability, epssPercentile: row.percentile, epssDate: row.scored };
    Object.assign(entry(row.id), score);
  }
  return cves;
}

export type CveDetails = Applicability & { references: string[] };

/** What the CVEs apply to, from the newest record of each origin. */
export async function readDetails(
  { db, sources }: CveScope,
  ids: readonly string[],
): Promise<Map<string, CveDetails>> {
  const rows = await db
    .selectFrom('cves')
    .select(['id', 'origin', 'applicability', 'links', isOutdated.as('outdated')])
    .where(oneOf('id', ids))
    .where(fromSources(sources))
    .orderBy('origin', 'desc')
    .orderBy('edition', 'desc')
    .execute();
  const details = new Map<string, CveDetails>();
  const taken = new Set<string>();
  for (const { id, origin, applicability, links, outdated } of rows) {
    if (taken.has(id + origin)) continue;
    taken.add(id + origin);
    const { configurations, affected } = JSON.parse(applicability) as Applicability;
    if (outdated) for (const entry of affected) entry.unreadable = [LEFT_OUT];
    const known = details.get(id);
    details.set(id, {
      configurations: [...(known?.configurations ?? []), ...configurations],
      affected: [...(known?.affected ?? []), ...affected],
      references: [...new Set([...(known?.references ?? []), ...(JSON.parse(links) as string[])])],
    });
  }
  return details;
}

export async function holdsOutdatedCves(db: ReferenceDb, source: number): Promise<boolean> {
  const outdated = db
    .selectFrom('cves')
    .select('source')
    .where('source', '=', source)
    .where(isOutdated);
  return (await outdated.limit(1).executeTakeFirst()) !== undefined;
}

export async function idsUnderTerms({ db, sources }: CveScope, terms: string[]): Promise<string[]> {
  const query = db.selectFrom('cveTerms').select('id').distinct().where(oneOf('term', terms));
  return (await query.where(fromSources(sources)).orderBy('id').execute()).map(({ id }) => id);
}

/** Of any source, since a term only leads to ids, and those are read from the caller's sources. */
export async function termsStartingWith({ db }: CveScope, start: string): Promise<string[]> {
  const terms = db.selectFrom('cveTerms').select('term').distinct();
  const rows = await terms
    .where('term', '>=', start)
    .where('term', '<', `${start}\uffff`)
    .execute();
  return rows.map(({ term }) => term);
}

export async function idsStartingWith(
  scope: CveScope,
  start: string,
  limit: number,
): Promise<string[]> {
  const ids = new Set<string>();
  for (const table of ['cves', 'kev'] as const) {
    const query = scope.db.selectFrom(table).select('id').where(fromSources(scope.sources));
    const inRange = query.where('id', '>=', start).where('id', '<', `${start}~`);
    for (const { id } of await inRange.orderBy('id').limit(limit).execute()) ids.add(id);
  }
  return [...ids].sort().slice(0, limit);
}

/** The built-in support dates, then those of feeds and files from the oldest to the newest. */
export async function readSupportDates({ db, sources }: CveScope): Promise<SupportDates[]> {
  const query = db.selectFrom('supportDates').select('record').where(fromSources(sources));
  const rows = await query.orderBy('edition').execute();
  const imported = rows.map(({ record }) => JSON.parse(record) as SupportDates);
  return [...(await builtInSupportDates()), ...imported];
}

export async function storedKinds({ db, sources }: CveScope): Promise<Evidence['published']> {
  const has = async (table: 'cves' | 'kev' | 'epss'): Promise<boolean> => {
    const query = db.selectFrom(table).select('source').where(oneOf('source', sources));
    return (await query.limit(1).executeTakeFirst()) !== undefined;
  };
  return { cves: await has('cves'), kev: await has('kev'), epss: await has('epss') };
}
