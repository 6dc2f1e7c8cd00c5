import type { CveRow } from '#contract/routes/attack-surface/attack-surface.ts';
import type { Certainty } from '#contract/terms/findings.ts';
import { toIsoTime } from '#contract/time.ts';
import { type Cve, type CveScope, readCves } from '#server/modules/attack-surface/cves/read.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { pageInMemory, type PageRequest } from '#server/platform/http/paging.ts';
import type { Paged } from './rows.ts';

export interface OpenCve {
  cve: string;
  vendorId: number;
  assets: number;
  score: number;
  certainty: Certainty;
}

/** On how many assets of each surface each CVE is open. */
export function countOpenCves(
  db: WorkspaceDb,
  filters: {
    tenantId: number;
    vendorId?: number;
    cve?: string;
    certainty?: Certainty;
    exploited?: 0 | 1;
  },
): Promise<OpenCve[]> {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  return (
    db
      .selectFrom('findings')
      .select(({ fn }) => [
        'cve',
        'vendorId',
        fn.countAll<number>().as('assets'),
        fn.max('score').as('score'),
        // "confirmed" sorts before "potential".
        fn.min('certainty').as('certainty'),
      ])
      .where((where) => where.and(Object.fromEntries(given)))
      .where('status', '=', 'open')
      .where('cve', '>', '')
      .groupBy(['cve', 'vendorId'])
      // Sorting by score keeps this order among equals, so a possible backport ranks below.
      .orderBy(({ fn }) => fn.max('urgency'), 'desc')
      .orderBy('cve')
      .$narrowType<{ cve: string; score: number }>()
      .execute()
  );
}

type Sort = 'priorityScore' | 'observationCount' | 'cvss' | 'epss' | 'cveId';
type Row = Omit<CveRow, 'cveLink'>;

export const toCwes = (cve: Cve | undefined): CveRow['cwes'] =>
  cve?.cwes.map((cweId) => ({ cweId })) ?? [];

function toRow(open: OpenCve, cve: Cve | undefined): Row {
  const exploitedSince = cve?.exploitedSince ?? null;
  return {
    cveId: open.cve,
    cwes: toCwes(cve),
    priorityScore: open.score,
    observationCount: open.assets,
    description: cve?.description ?? '',
    cvss: cve?.cvss ?? null,
    epss: cve?.epss ?? null,
    knownExploited: exploitedSince !== null,
    exploitedSince: exploitedSince === null ? null : toIsoTime(exploitedSince),
    certainty: open.certainty,
  };
}

export async function listOpenCves(
  db: WorkspaceDb,
  scope: CveScope,
  { tenantId, vendorId }: Surface,
  options: PageRequest<Sort> & { knownExploited?: boolean; certainty?: Certainty },
): Promise<Paged<Row>> {
  const { sort, filter, knownExploited, certainty } = options;
  const exploited = knownExploited === undefined ? undefined : (Number(knownExploited) as 0 | 1);
  const open = await countOpenCves(db, { tenantId, vendorId, certainty, exploited });
  const describe = async (some: OpenCve[]): Promise<Row[]> => {
    const cves = await readCves(
      scope,
      some.map(({ cve }) => cve),
    );
    return some.map((each) => toRow(each, cves.get(each.cve)));
  };

  if (!filter && sort === 'priorityScore') {
    const { total, results } = pageInMemory(open, { ...options, sort: 'score' }, () => []);
    return { total, results: await describe(results) };
  }
  return pageInMemory(await describe(open), options, (row) => [row.cveId, row.description]);
}
